package com.example.lookupagent.model.openai;

import com.example.lookupagent.text.Json;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.openai.core.JsonField;
import com.openai.core.JsonObject;
import com.openai.core.JsonValue;
import com.openai.core.ObjectMappers;
import com.openai.models.responses.Response;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * Reads fields of the SDK's types, and converts between those types (Jackson 2) and the service's JSON (Jackson 3).
 *
 * <p>An SDK accessor such as {@code id()} throws if a server omits the field or gives it another type, as compatible
 * servers often do. Pass the raw accessor, such as {@code _id()}, to these methods instead.
 */
public final class SdkJson {
    /** A response repeats its request. The SDK parses these unions by trying each variant, which is most of a reply's cost. */
    @JsonIgnoreProperties({"instructions", "tools", "tool_choice", "text", "reasoning"})
    private interface WithoutEchoedRequest {}

    static final JsonMapper MAPPER = createMapper();

    private SdkJson() {}

    /** Returns the field's value, or "" if it is not a string. */
    public static String getString(JsonField<?> field) {
        return field.asString().orElse("");
    }

    /** Returns the field's value, or 0 if it is not an integer. */
    public static long getCount(JsonField<Long> field) {
        return field.asKnown().orElse(0L);
    }

    /** Returns the field's non-null elements, or an empty list if it is not an array. */
    public static <T> List<T> getList(JsonField<List<T>> field) {
        return field.asKnown().orElse(List.of()).stream()
                .filter(Objects::nonNull)
                .toList();
    }

    /** Returns whether the field exists and is not null. */
    public static boolean isPresent(JsonField<?> field) {
        return !field.isMissing() && !field.isNull();
    }

    /** Converts an SDK object to a tree, with its nulls and unknown fields. */
    public static JsonNode toTree(Object sdkValue) {
        try {
            return Json.MAPPER.readTree(MAPPER.writeValueAsBytes(sdkValue));
        } catch (IOException | JacksonException | NumberFormatException e) {
            throw OpenAiErrors.createInvalidResponseFailure();
        }
    }

    /** Converts a tree or a JSON Schema map to an SDK type, which keeps its nulls and unknown fields. */
    public static <T> T toSdkType(Object json, Class<T> type) {
        try {
            return MAPPER.readValue(Json.MAPPER.writeValueAsBytes(json), type);
        } catch (IOException e) {
            throw OpenAiErrors.createInvalidResponseFailure();
        }
    }

    /** Binds a value that the SDK left untyped. Returns empty if it is not a JSON object. */
    public static <T> Optional<T> bindObject(JsonValue value, Class<T> type) {
        return value instanceof JsonObject ? Optional.of(MAPPER.convertValue(value, type)) : Optional.empty();
    }

    private static JsonMapper createMapper() {
        JsonMapper mapper = ObjectMappers.jsonMapper().copy();
        // Jackson 2 keeps buffers per thread by default, which with virtual threads means per request.
        mapper.getFactory().setRecyclerPool(JsonRecyclerPools.newConcurrentDequePool());
        mapper.addMixIn(Response.class, WithoutEchoedRequest.class);
        return mapper;
    }
}
