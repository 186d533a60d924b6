package com.example.lookupagent.model;

import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.error.ProblemException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A language model that can request tool calls. It never runs them. To use another provider, declare a {@code @Primary} bean
 * of this type: {@link ResilientModelFactory} adds the retry, the circuit breaker and the metrics.
 */
public interface Model {
    /**
     * Identifies where requests go, in the terms of OpenTelemetry's GenAI conventions.
     *
     * @param api the value of an answer's {@code api} field. Each API has its own circuit breaker
     */
    record Endpoint(String provider, String api, String operation, String model) {}

    /**
     * Describes this model for metrics and answers.
     *
     * @return the same endpoint on every call
     */
    Endpoint endpoint();

    /**
     * Makes one request.
     *
     * @param prompt the conversation and the current question's steps so far
     * @param deadline ends the request when it expires or is cancelled
     * @param reader null for a non-streaming request. Otherwise it receives "" when the reply starts, then each text delta
     * @return complete text or tool calls, with a receipt for the tokens used
     * @throws ModelFailure for any other outcome, including a refusal and truncated text
     */
    Reply send(Prompt prompt, Deadline deadline, @Nullable Consumer<String> reader);

    /**
     * Deletes a response that a receipt listed as stored.
     *
     * @param responseId one of {@link Receipt#storedIds}
     * @param deadline ends the request when it expires
     * @return false if the provider reports that the response does not exist
     * @throws ProblemException if the response may still be stored
     */
    default boolean delete(String responseId, Deadline deadline) {
        throw new ProblemException(ErrorCode.MODEL_REJECTED);
    }

    /** A model that wraps another one. */
    abstract class Decorator implements Model {
        protected final Model inner;

        protected Decorator(Model inner) {
            this.inner = inner;
        }

        @Override
        public Endpoint endpoint() {
            return inner.endpoint();
        }

        @Override
        public boolean delete(String responseId, Deadline deadline) {
            return inner.delete(responseId, deadline);
        }
    }
}
