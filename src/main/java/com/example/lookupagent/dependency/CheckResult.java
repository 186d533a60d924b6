package com.example.lookupagent.dependency;

/**
 * The result of checking one assumption.
 *
 * @param detail what was observed and, unless the check passed, the setting to change. It is printed, so it must not
 *     contain a credential or another server's message
 */
public record CheckResult(Status status, String detail) {
    /** Only {@code FAIL} changes the exit status. */
    public enum Status {
        PASS,
        WARN,
        FAIL,
        SKIP
    }

    public static CheckResult pass(String detail) {
        return new CheckResult(Status.PASS, detail);
    }

    public static CheckResult warn(String detail) {
        return new CheckResult(Status.WARN, detail);
    }

    public static CheckResult fail(String detail) {
        return new CheckResult(Status.FAIL, detail);
    }

    public static CheckResult skip(String detail) {
        return new CheckResult(Status.SKIP, detail);
    }
}
