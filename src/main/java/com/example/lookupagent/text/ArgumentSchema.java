package com.example.lookupagent.text;

import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * The schema of a JSON object, together with its parser. The model receives the schema, and the parser enforces it.
 *
 * @param <T> the parsed type
 */
public interface ArgumentSchema<T> {
    /** JSON that does not match the schema. The message names a field, and never contains a value. */
    final class ViolationException extends RuntimeException {
        public ViolationException(String field) {
            super("Check " + field + ".", null, /* enableSuppression= */ false, /* writableStackTrace= */ false);
        }

        public static void require(boolean isValid, String field) {
            if (!isValid) {
                throw new ViolationException(field);
            }
        }
    }

    /** Returns a JSON Schema that is valid in OpenAI's strict mode. */
    Map<String, Object> getJsonSchema();

    Set<String> getFieldNames();

    /**
     * Validates and parses an object. It must not assume that the model has followed the schema.
     *
     * @param json untrusted JSON
     * @return the parsed value
     * @throws ViolationException if the JSON does not match the schema
     */
    T parse(JsonNode json);

    /** Some models and gateways send the string "null" for an optional argument that has no value. */
    static boolean isNullString(JsonNode value) {
        return value.isString() && Folding.trim(value.stringValue()).equalsIgnoreCase("null");
    }

    default void requireKnownFields(JsonNode json) {
        if (!json.isObject() || !getFieldNames().containsAll(json.propertyNames())) {
            throw new ViolationException("that they are an object with no fields other than " + getFieldNames());
        }
    }
}
