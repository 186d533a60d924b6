package com.example.lookupagent.text;

import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.cfg.CoercionAction;
import tools.jackson.databind.cfg.CoercionInputShape;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.type.LogicalType;

/**
 * The JSON mapper for tools, models and conversation tokens: snake_case names, exact numbers and no type coercion. No
 * property changes it. The HTTP API uses Spring Boot's mapper, which {@code spring.jackson} configures.
 */
public final class Json {
    public static final JsonMapper MAPPER = disableStringCoercion(JsonMapper.builder())
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .enable(EnumFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    private static final ObjectReader STRICT_READER =
            MAPPER.reader().with(StreamReadFeature.STRICT_DUPLICATE_DETECTION);

    /** JavaScript rounds integers from 2^53 on. */
    private static final double MIN_UNSAFE_INTEGER = 0x1p53;

    private Json() {}

    /** By default Jackson accepts 7 or true for a string. */
    public static JsonMapper.Builder disableStringCoercion(JsonMapper.Builder mapper) {
        return mapper.withCoercionConfig(
                LogicalType.Textual,
                config -> config.setCoercion(CoercionInputShape.Integer, CoercionAction.Fail)
                        .setCoercion(CoercionInputShape.Float, CoercionAction.Fail)
                        .setCoercion(CoercionInputShape.Boolean, CoercionAction.Fail));
    }

    public static String write(Object value) {
        return MAPPER.writeValueAsString(value);
    }

    /** Converts a value to maps, lists and scalars, which any other JSON library can serialize. */
    public static Object toJavaObject(Object value) {
        return MAPPER.convertValue(value, Object.class);
    }

    /** Returns the size of the value's JSON in UTF-8. */
    public static int countBytes(Object value) {
        return MAPPER.writeValueAsBytes(value).length;
    }

    public static ObjectNode createObject() {
        return MAPPER.createObjectNode();
    }

    /** Parses untrusted JSON. Returns a missing node unless the string is one JSON value without duplicate keys. */
    public static JsonNode parse(String text) {
        try {
            return STRICT_READER.readTree(text);
        } catch (JacksonException | NumberFormatException e) {
            return MissingNode.getInstance();
        }
    }

    /** Returns a copy in which each integer that JavaScript would round is a string. */
    public static JsonNode toJavaScriptSafe(JsonNode json) {
        if (json.isObject()) {
            ObjectNode copy = createObject();
            json.forEachEntry((name, value) -> copy.set(name, toJavaScriptSafe(value)));
            return copy;
        }
        if (json.isArray()) {
            return MAPPER.createArrayNode()
                    .addAll(json.valueStream().map(Json::toJavaScriptSafe).toList());
        }
        boolean isLarge = json.isNumber() && Math.abs(json.doubleValue(Double.MAX_VALUE)) >= MIN_UNSAFE_INTEGER;
        return isLarge && json.asString().matches("-?\\d+") ? MAPPER.stringNode(json.asString()) : json;
    }
}
