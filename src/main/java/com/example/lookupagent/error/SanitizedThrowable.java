package com.example.lookupagent.error;

/**
 * A copy of an exception that is safe to log. It has the class names and stack frames of the exception and its causes, but
 * not their messages, which can contain a question, a row or a key.
 */
public final class SanitizedThrowable extends Throwable {
    /** Also ends a cycle of causes. */
    private static final int MAX_CAUSES = 16;

    private SanitizedThrowable(Throwable original, int depth) {
        super(original.getClass().getName());
        setStackTrace(original.getStackTrace());
        if (original.getCause() != null && depth < MAX_CAUSES) {
            initCause(new SanitizedThrowable(original.getCause(), depth + 1));
        }
    }

    public static SanitizedThrowable of(Throwable original) {
        return new SanitizedThrowable(original, 0);
    }
}
