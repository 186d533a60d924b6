package com.example.lookupagent.answer;

import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.text.Folding;
import com.example.lookupagent.text.LowerCaseEnum;
import com.fasterxml.jackson.annotation.JsonCreator;
import io.swagger.v3.oas.annotations.media.Schema;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The request body of a question. The caller's identity comes only from their JWT. */
@Schema(requiredProperties = "question", example = "{\"question\": \"Where is my order?\"}")
public record Question(
        @Schema(description = "In Chinese or English; at most 2,000 characters by default.")
        String question,

        @Schema(description = "From the previous answer, to follow up on it.") @Nullable
        String conversation,

        @Schema(description = "`structured` adds `status` to the answer.", defaultValue = "text") @Nullable
        Format format,

        @Schema(description = "What the page shows, such as `Order A-1043`; at most 200 characters.") @Nullable
        String context,

        @Schema(description = "`true` answers a handoff as usual, but does not notify the help desk. For tests.")
        @Nullable
        Boolean dryRun) {
    private static final int MAX_CONTEXT_LENGTH = 200;

    /** The format of the answer. */
    public enum Format implements LowerCaseEnum {
        TEXT,
        STRUCTURED;

        @JsonCreator
        static Format of(String name) {
            return Folding.isBlank(name) ? TEXT : valueOf(Folding.key(name));
        }
    }

    public Question {
        question = Objects.requireNonNullElse(question, "");
        conversation = conversation == null || Folding.isBlank(conversation) ? null : conversation;
        context = context == null || Folding.isBlank(context) ? null : context;
    }

    /** Returns the question as the model receives it, with the page's context. */
    String formatUserMessage() {
        return context == null
                ? question
                : question + "\n\n[The page shows: " + Folding.normalizeWhitespace(context) + "]";
    }

    /** Returns a copy with the function applied to each field that contains the user's text. */
    Question mapText(UnaryOperator<String> function) {
        return new Question(
                function.apply(question),
                conversation,
                format,
                context == null ? null : function.apply(context),
                dryRun);
    }

    boolean requiresStructuredAnswer() {
        return format == Format.STRUCTURED;
    }

    /** Estimates the size in memory, where a character outside Latin-1 needs two bytes. */
    int estimateBytes() {
        return 2 * question.length() + (conversation == null ? 0 : conversation.length());
    }

    void validate(int maxLength) {
        if (Folding.isBlank(question)) {
            throw ProblemException.invalid("`question` is missing or blank.");
        }
        validateText("question", question, maxLength);
        if (context != null) {
            validateText("context", context, MAX_CONTEXT_LENGTH);
        }
    }

    private static void validateText(String field, String text, int maxLength) {
        if (text.codePointCount(0, text.length()) > maxLength) {
            throw ProblemException.invalid("`" + field + "` is longer than " + maxLength + " characters.");
        }
        if (!StandardCharsets.UTF_8.newEncoder().canEncode(text)) {
            throw ProblemException.invalid("`" + field + "` contains an unpaired UTF-16 surrogate.");
        }
    }

    /** Omits all fields, so that they cannot reach a log. */
    @Override
    public String toString() {
        return "Question";
    }
}
