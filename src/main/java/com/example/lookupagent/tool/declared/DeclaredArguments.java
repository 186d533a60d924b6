package com.example.lookupagent.tool.declared;

import com.example.lookupagent.text.ArgumentSchema;
import com.example.lookupagent.text.Folding;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The argument schema of a declared tool. An argument that is omitted or blank is null. */
final class DeclaredArguments implements ArgumentSchema<Map<String, ?>> {
    private final List<ToolParameter> parameters;
    private final Map<String, Object> properties = new LinkedHashMap<>();

    /** Sorted, so that all replicas send the same bytes and share the prompt cache. */
    private final Map<String, Object> schema = new TreeMap<>();

    DeclaredArguments(List<ToolParameter> parameters) {
        this.parameters = parameters;
        parameters.forEach(parameter -> properties.put(parameter.name(), parameter.getSchema()));
        schema.put("type", "object");
        schema.put("properties", properties);
        schema.put("required", properties.keySet());
        schema.put("additionalProperties", false);
    }

    @Override
    public Map<String, Object> getJsonSchema() {
        return schema;
    }

    @Override
    public Set<String> getFieldNames() {
        return properties.keySet();
    }

    @Override
    public Map<String, ?> parse(JsonNode json) {
        requireKnownFields(json);
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        for (ToolParameter parameter : parameters) {
            values.put(parameter.name(), parseValue(parameter, json.path(parameter.name())));
        }
        return values;
    }

    private static @Nullable Object parseValue(ToolParameter parameter, JsonNode value) {
        boolean isAbsent =
                value.isMissingNode() || value.isNull() || (value.isString() && Folding.isBlank(value.stringValue()));
        if (isAbsent) {
            ViolationException.require(!parameter.required(), parameter.name());
            return null;
        }
        boolean isDeclaredChoice = parameter instanceof ToolParameter.Choice
                && parameter.parse(value).isPresent();
        if (!parameter.required() && ArgumentSchema.isNullString(value) && !isDeclaredChoice) {
            return null;
        }
        return parameter.parse(value).orElseThrow(() -> new ViolationException(parameter.name()));
    }
}
