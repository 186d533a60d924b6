package com.example.lookupagent.answer;

import com.example.lookupagent.answer.Answer.Outcome;
import com.example.lookupagent.answer.Answer.Status;
import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.model.Reply;
import com.example.lookupagent.model.Reply.PreviousResponse;
import com.example.lookupagent.text.ArgumentSchema;
import com.example.lookupagent.text.Folding;
import com.example.lookupagent.text.Json;
import com.example.lookupagent.text.StrictSchema;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/**
 * The text of an answer and its origin.
 *
 * @param stored the response that a follow-up can chain from; null if the provider has not stored this text
 */
public record AnswerText(
        Outcome outcome,
        String text,
        @Nullable Status status,
        String model,
        @Nullable PreviousResponse stored) {
    /** The value of {@code model} and {@code api} in an answer that needed no model. */
    public static final String NO_MODEL = "none";

    record Structured(
            @JsonPropertyDescription("The answer, in the user's language")
            String answer,

            @JsonPropertyDescription(
                    "found if a lookup found what was asked for, not_found if none did, needs_detail if you"
                            + " ask the user something, out_of_scope if no tool can help")
            Status status) {}

    static final StrictSchema<Structured> STRUCTURED = new StrictSchema<>(Structured.class);

    static AnswerText of(Reply reply, boolean structured) {
        String text = reply.text();
        Status status = null;
        if (structured && !Folding.isBlank(text)) {
            Structured parsed = parse(text);
            text = parsed.answer();
            status = parsed.status();
        }
        if (Folding.isBlank(text)) {
            throw new ProblemException(ErrorCode.EMPTY_ANSWER);
        }
        return new AnswerText(Outcome.ANSWERED, text.strip(), status, reply.model(), reply.stored());
    }

    /** Creates an escalation whose text the {@link HandoffHandler} will supply. */
    static AnswerText requestHandoff(String model) {
        return new AnswerText(Outcome.ESCALATE, "", Status.OUT_OF_SCOPE, model, null);
    }

    /** No stored response contains the new text, so a follow-up starts a new chain. */
    AnswerText withText(String newText) {
        return new AnswerText(outcome, newText, status, model, null);
    }

    /** Returns the same answer with no response to chain from, so that a follow-up starts a new chain. */
    AnswerText withoutChain() {
        return new AnswerText(outcome, text, status, model, null);
    }

    private static Structured parse(String json) {
        try {
            return STRUCTURED.parse(Json.parse(json));
        } catch (ArgumentSchema.ViolationException e) {
            throw new ProblemException(ErrorCode.RESPONSE_FAILED);
        }
    }
}
