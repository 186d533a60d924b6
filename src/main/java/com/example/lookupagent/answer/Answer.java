package com.example.lookupagent.answer;

import com.example.lookupagent.model.Usage;
import com.example.lookupagent.text.LowerCaseEnum;
import com.example.lookupagent.tool.Lookup;
import com.fasterxml.jackson.annotation.JsonInclude;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The response body of an answered question. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@Schema(requiredProperties = {"outcome", "answer", "lookups", "conversation", "model", "api", "usage"})
public record Answer(
        Outcome outcome,

        @Schema(description = "Plain text: never render it as markup.")
        String answer,

        @Schema(description = "Only with `format: structured`.") @Nullable
        Status status,

        @Schema(description = "Each distinct lookup once, in the order of the calls.")
        List<Lookup> lookups,

        @Schema(description = "Only with `dry_run`: the indexes of the prefetched `lookups`.") @Nullable
        List<Integer> prefetched,

        @Schema(description = "Opaque. Send it with a follow-up, or to forget the conversation.")
        String conversation,

        String model,
        String api,
        Usage usage,
        @Nullable String traceId) {

    /** How a question ended, if it did not fail. */
    public enum Outcome implements LowerCaseEnum {
        ANSWERED,
        HOLD,
        ESCALATE
    }

    /** The model's classification of a structured answer. */
    public enum Status implements LowerCaseEnum {
        FOUND,
        NOT_FOUND,
        NEEDS_DETAIL,
        OUT_OF_SCOPE
    }

    /** Omits all fields, so that they cannot reach a log. */
    @Override
    public String toString() {
        return "Answer";
    }
}
