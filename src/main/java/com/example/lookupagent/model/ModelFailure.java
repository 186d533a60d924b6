package com.example.lookupagent.model;

import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.error.ProblemException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A failed model request, with its classification and the tokens that it used. */
public final class ModelFailure extends ProblemException {
    /** Decides the retry, the circuit breaker and the loop's recovery. */
    public enum Kind {
        /** A provider error that a retry may avoid. */
        TRANSIENT,
        /** A provider error that is not retried. */
        FAULT,
        /** The provider rejected the input items. */
        INPUT_REJECTED,
        /** The provider does not have the response that the request chains from. */
        CHAIN_LOST,
        /** The request, with the history that it chains from, exceeds the model's context window. */
        CONTEXT_LENGTH_EXCEEDED,
        /** The provider is healthy: it rejected the request, or the service cancelled it. */
        OTHER
    }

    /** The scope of a failure, which decides its weight in the circuit breaker. */
    public enum Reach {
        /** One request. A caller can cause it, for example with a question that times out. */
        REQUEST,
        /** One connection, which other requests may have shared. */
        CONNECTION,
        /** All requests: no connection could be made, or the provider reported an internal error. */
        EVERYONE
    }

    private final Kind kind;
    final Reach reach;
    private final transient Receipt receipt;

    public ModelFailure(ErrorCode code, Kind kind) {
        this(code, kind, null, Reach.REQUEST);
    }

    public ModelFailure(ErrorCode code, Kind kind, @Nullable Duration retryAfter, Reach reach) {
        this(ProblemException.retryAfter(code, retryAfter), kind, reach, Receipt.NONE);
    }

    private ModelFailure(ProblemException problem, Kind kind, Reach reach, Receipt receipt) {
        super(problem);
        this.kind = kind;
        this.reach = reach;
        this.receipt = receipt;
    }

    /** Converts any exception to a model failure, and adds to its receipt. */
    public static ModelFailure of(Throwable failure, Receipt additional) {
        return failure instanceof ModelFailure original
                ? new ModelFailure(original, original.kind, original.reach, additional.plus(original.receipt))
                : new ModelFailure(ProblemException.from(failure), Kind.OTHER, Reach.REQUEST, additional);
    }

    public Kind kind() {
        return kind;
    }

    public Receipt receipt() {
        return receipt;
    }
}
