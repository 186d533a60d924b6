package com.example.lookupagent.tool;

import com.example.lookupagent.text.Json;
import java.util.Map;
import org.springframework.util.Assert;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a tool returns. The model and the caller receive all of it, so omit what they must not see.
 *
 * @param fields a record or a map, whose fields are serialized next to {@code found}
 */
public record Result(boolean found, Object fields) {
    public static final Result NOT_FOUND = new Result(false, Map.of());

    /** The maximum size as JSON. A result fills the model's context, and is billed again with every later request. */
    public static final int MAX_BYTES = 32 * 1024;

    /** The maximum nesting depth. Responses and logs add levels, and JSON libraries have their own limits. */
    private static final int MAX_DEPTH = 64;

    /** Thrown for a result that exceeds these limits. */
    public static final class TooLarge extends RuntimeException {}

    ObjectNode toJson() {
        JsonNode tree = fields instanceof ObjectNode node ? node : Json.MAPPER.valueToTree(fields);
        var toolFields = (ObjectNode) Json.toJavaScriptSafe(tree);
        Assert.state(!toolFields.has("found") && !toolFields.has("error"), "fields must not contain found or error");
        ObjectNode json = Json.createObject().put("found", found).setAll(toolFields);
        if (Json.countBytes(json) > MAX_BYTES || getDepth(json) > MAX_DEPTH) {
            throw new TooLarge();
        }
        return json;
    }

    private static int getDepth(JsonNode json) {
        return json.isContainer()
                ? 1 + json.valueStream().mapToInt(Result::getDepth).max().orElse(0)
                : 0;
    }
}
