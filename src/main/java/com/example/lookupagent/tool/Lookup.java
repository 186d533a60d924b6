package com.example.lookupagent.tool;

import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.text.Folding;
import com.example.lookupagent.text.Json;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** The outcome of one tool call. */
@JsonPropertyOrder({"tool", "arguments", "result"})
public sealed interface Lookup {
    @JsonProperty
    String tool();

    @JsonProperty
    JsonNode arguments();

    @JsonProperty
    JsonNode result();

    /** The tool returned a record, or a list with at least one row. */
    record Found(String tool, JsonNode arguments, JsonNode result) implements Lookup {}

    /** The record does not exist or is not the caller's, or the list is empty. */
    record NotFound(String tool, JsonNode arguments, JsonNode result) implements Lookup {}

    /** The tool threw or timed out. Its result has no field {@code found}, so that it cannot be mistaken for "not found". */
    record Failed(String tool, JsonNode arguments) implements Lookup {
        @Override
        public JsonNode result() {
            return Json.createObject().put("error", ErrorCode.LOOKUP_UNAVAILABLE.label());
        }
    }

    /** Creates the lookup that a result in its JSON form represents. */
    static Lookup fromJson(String tool, JsonNode arguments, JsonNode result) {
        if (!result.has("found")) {
            return new Failed(tool, arguments);
        }
        return result.path("found").booleanValue()
                ? new Found(tool, arguments, result)
                : new NotFound(tool, arguments, result);
    }

    /** Returns a record's name: the first value of its row, or of the arguments that it was looked up by. */
    static String getRecordName(JsonNode object) {
        return object.valueStream().findFirst().orElse(object).asString("");
    }

    /** Returns the outcome's name in audit lines and metrics. */
    @JsonIgnore
    default String getOutcomeLabel() {
        return switch (this) {
            case Found _ -> "found";
            case NotFound _ -> "not_found";
            case Failed _ -> "failed";
        };
    }

    /** Returns whether the result is a list of records. */
    default boolean hasRows() {
        return result().path("rows").isArray();
    }

    /** Returns a key that is equal for two spellings of the same arguments, unless their results differ. */
    @JsonIgnore
    default Object getDeduplicationKey() {
        return List.of(tool(), Folding.key(Json.write(arguments())), result());
    }
}
