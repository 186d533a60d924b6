package com.example.lookupagent.grounding;

import com.example.lookupagent.text.Json;
import com.example.lookupagent.text.LowerCaseEnum;
import org.springframework.util.StringUtils;

/**
 * A claim in an answer that the evidence does not support.
 *
 * @param advice tells the model what to change. It contains text from the answer, so it is never logged
 */
public record Violation(Kind kind, String advice) {
    /** The rule that was violated. Its label is used in metrics and audit lines. */
    public enum Kind implements LowerCaseEnum {
        /** An unsupported literal: a date, an id, a link, an e-mail address or a number. */
        FIGURE,
        /** An unsupported status. */
        STATUS,
        /** A record is mentioned without the values of its {@code quote} columns. */
        QUOTE,
        /** A missing record is mentioned without a negation. */
        DENIAL,
        /** A structured answer's {@code status} matches no lookup's outcome. */
        VERDICT
    }

    private static final int MAX_SUBJECT_LENGTH = 80;

    /** Replaces %s with {@code subject} as a JSON string, so that user input cannot be mistaken for an instruction. */
    static Violation of(Kind kind, String advice, String subject) {
        return new Violation(kind, advice.replace("%s", Json.write(StringUtils.truncate(subject, MAX_SUBJECT_LENGTH))));
    }

    @Override
    public String toString() {
        return "Violation[" + kind + "]";
    }
}
