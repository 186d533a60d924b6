package com.example.lookupagent.extension.rollback;

import com.example.lookupagent.model.openai.SdkJson;
import com.example.lookupagent.text.Json;
import com.openai.core.JsonString;
import com.openai.core.JsonValue;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Merges the fields of stream deltas that OpenAI's schema does not define, so that the next request can replay them. */
final class VendorFieldAccumulator {
    /** The strings that are split across deltas. Some servers repeat any other string in every delta. */
    private static final Set<String> STREAMED_FIELD_NAMES = Set.of("reasoning_content", "reasoning");

    private final Map<String, StringBuilder> streamedFields = new LinkedHashMap<>();
    private final ObjectNode otherFields = Json.createObject();

    void add(Map<String, JsonValue> deltaFields) {
        deltaFields.forEach((name, value) -> {
            if (STREAMED_FIELD_NAMES.contains(name) && value instanceof JsonString) {
                streamedFields.computeIfAbsent(name, _ -> new StringBuilder()).append(SdkJson.getString(value));
            } else {
                mergeField(otherFields, name, SdkJson.toTree(value));
            }
        });
    }

    Map<String, JsonValue> toProperties() {
        Map<String, JsonValue> properties = new LinkedHashMap<>();
        otherFields.forEachEntry((name, value) -> properties.put(name, SdkJson.toSdkType(value, JsonValue.class)));
        streamedFields.forEach((name, text) -> properties.put(name, JsonString.of(text.toString())));
        return properties;
    }

    /** Merges objects, concatenates arrays, and keeps the first non-empty scalar. */
    private static void mergeField(ObjectNode target, String name, JsonNode value) {
        JsonNode existing = target.path(name);
        if (existing instanceof ObjectNode existingObject && value.isObject()) {
            value.forEachEntry((childName, child) -> mergeField(existingObject, childName, child));
        } else if (existing instanceof ArrayNode existingArray && value instanceof ArrayNode elements) {
            existingArray.addAll(elements);
        } else if (existing.isMissingNode()
                || existing.isNull()
                || (existing.isString() && existing.stringValue().isEmpty())) {
            target.set(name, value);
        }
    }
}
