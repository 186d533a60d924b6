package com.example.lookupagent.extension.http;

import java.time.Duration;

/** A failed request to a source. It has no cause and no text from the request or the response, so it is safe to log. */
final class SourceException extends RuntimeException {
    /** Decides the retry and the circuit breaker. */
    enum Kind {
        /** No connection, a 429 or a 503. It is retried once, and counts for the circuit breaker. */
        TRANSIENT,
        /** A timeout or another 5xx. It counts for the circuit breaker. */
        OUTAGE,
        /** The source works, but did not give usable data. */
        UNUSABLE_RESPONSE
    }

    private final Kind kind;
    private final Duration retryAfter;

    SourceException(Kind kind, String description) {
        this(kind, description, Duration.ZERO);
    }

    SourceException(Kind kind, String description, Duration retryAfter) {
        super(description);
        this.kind = kind;
        this.retryAfter = retryAfter;
    }

    static SourceException unusable(int status, String problem) {
        return new SourceException(Kind.UNUSABLE_RESPONSE, "status " + status + ", " + problem);
    }

    Kind getKind() {
        return kind;
    }

    Duration getRetryAfter() {
        return retryAfter;
    }
}
