package com.example.lookupagent.error;

import com.example.lookupagent.text.Folding;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.diagnostics.FailureAnalyzedException;

/** Stops start-up with a message that names a property. It never includes the value, which may be a secret. */
public class InvalidPropertyException extends FailureAnalyzedException {
    public InvalidPropertyException(String property, String problem) {
        super(property + " " + problem, "Change " + property + ". See docs/settings.md.");
    }

    /** Returns the value, or throws if it is null or blank. */
    public static String requireValue(String property, @Nullable String value) {
        check(value != null && !value.isBlank(), property, "is required.");
        return String.valueOf(value);
    }

    public static void check(boolean condition, String property, String problem) {
        if (!condition) {
            throw new InvalidPropertyException(property, problem);
        }
    }

    /** Returns the trimmed value, or throws if it is quoted. Docker and Kubernetes keep the quotes of an env file. */
    public static String requireUnquoted(String property, String value) {
        String trimmed = Folding.trim(value);
        boolean isQuoted = trimmed.matches("(?s)[\"'“‘].*|.*[\"'”’]");
        check(!isQuoted, property, "has quotes around it. Remove them, because an env file keeps them in the value.");
        return trimmed;
    }
}
