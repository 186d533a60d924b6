package com.example.lookupagent.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.model.ModelFailure.Kind;
import com.example.lookupagent.model.ModelFailure.Reach;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilience4j.retry.RetryConfig;
import io.github.resilience4j.retry.RetryRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.MissingNode;

/** Tests retries, circuit breakers and usage accounting with a provider-independent stub model. */
class ResilienceTest {
    private static final Reply HELLO =
            new Reply("Hello", List.of(), "m", null, MissingNode.getInstance(), Receipt.NONE);

    private final ModelFailure timeout = new ModelFailure(ErrorCode.MODEL_TIMEOUT, Kind.FAULT);
    private final CircuitBreakerRegistry breakers = CircuitBreakerRegistry.of(CircuitBreakerConfig.custom()
            .slidingWindowSize(50)
            .minimumNumberOfCalls(20)
            .permittedNumberOfCallsInHalfOpenState(3)
            .build());
    private final CircuitBreaker breaker = breakers.circuitBreaker("model");
    private final ResilientModelFactory modelFactory = new ResilientModelFactory(
            RetryRegistry.of(RetryConfig.custom()
                    .maxAttempts(2)
                    .waitDuration(Duration.ZERO)
                    .build()),
            breakers,
            ObservationRegistry.NOOP,
            new SimpleMeterRegistry(),
            new PriceProperties(null, null, null, null, List.of()));

    private final Model resilientModel = modelFactory.resilientModel(createStubModel("messages"));

    /** The stub model's behaviour on its next request. */
    private Function<Consumer<String>, Reply> nextBehavior;

    private Model createStubModel(String api) {
        return new Model() {
            @Override
            public Endpoint endpoint() {
                return new Endpoint("other", api, "chat", "m");
            }

            @Override
            public Reply send(Prompt prompt, Deadline deadline, Consumer<String> deltaConsumer) {
                return nextBehavior.apply(deltaConsumer);
            }
        };
    }

    private Reply sendRequest(Model model, String caller, Function<Consumer<String>, Reply> request) {
        nextBehavior = request;
        try (var deadline = new Deadline(Duration.ofMinutes(1))) {
            return model.send(
                    new Prompt("", List.of(), caller, List.of(), null, "?", null, true, List.of()),
                    deadline,
                    text -> {});
        }
    }

    private void sendFailingRequests(int failureCount, IntFunction<String> caller, ModelFailure failure) {
        IntStream.range(0, failureCount)
                .forEach(n -> assertThatThrownBy(() -> sendRequest(resilientModel, caller.apply(n), deltaConsumer -> {
                            throw failure;
                        }))
                        .isInstanceOf(ModelFailure.class));
    }

    @Test
    void accumulatesUsageOfAllAttemptsInReplyOrFailure() {
        var receipt = new Receipt(new Usage(0, 7, 0, 1, 0), 0, List.of("resp_1"), List.of("resp_1"), List.of());
        ModelFailure transientFailure =
                ModelFailure.of(new ModelFailure(ErrorCode.MODEL_UNAVAILABLE, Kind.TRANSIENT), receipt);

        Reply reply = sendRequest(resilientModel, "one", deltaConsumer -> {
            nextBehavior = retryConsumer -> HELLO;
            throw transientFailure;
        });

        assertThat(reply.receipt().usage()).isEqualTo(new Usage(2, 7, 0, 1, 0));
        assertThat(reply.receipt().storedIds()).containsExactly("resp_1");
        assertThatThrownBy(() -> sendRequest(resilientModel, "one", deltaConsumer -> {
                    throw transientFailure;
                }))
                .isInstanceOfSatisfying(
                        ModelFailure.class,
                        failure -> assertThat(failure.receipt().usage()).isEqualTo(new Usage(2, 14, 0, 2, 0)));
    }

    @Test
    void opensBreakerPerApiWhenManyCallersFail() {
        sendFailingRequests(20, n -> "caller " + n, timeout);

        assertThatThrownBy(() -> sendRequest(resilientModel, "next", deltaConsumer -> HELLO))
                .hasMessage(ErrorCode.MODEL_UNAVAILABLE.detail());
        assertThat(sendRequest(modelFactory.decorate(createStubModel("older")), "next", deltaConsumer -> HELLO)
                        .text())
                .isEqualTo("Hello");
    }

    @Test
    void recordsAtMostTwoFailuresPerCallerInSlidingWindow() {
        sendFailingRequests(500, n -> "one", timeout);
        assertThat(breaker.getMetrics().getNumberOfFailedCalls()).isEqualTo(2);

        IntStream.range(0, 50).forEach(n -> sendRequest(resilientModel, "other", deltaConsumer -> HELLO));
        sendFailingRequests(1, n -> "one", timeout);

        assertThat(breaker.getMetrics().getNumberOfFailedCalls()).isEqualTo(1);
    }

    @Test
    void keepsBreakerClosedWhenOneConnectionFailureAffectsManyCallers() {
        sendFailingRequests(
                30,
                n -> "caller " + n,
                new ModelFailure(ErrorCode.RESPONSE_FAILED, Kind.FAULT, null, Reach.CONNECTION));

        assertThat(breaker.getState()).isEqualTo(CircuitBreaker.State.CLOSED);
        assertThat(breaker.getMetrics().getNumberOfFailedCalls()).isBetween(1, 9);
    }

    @Test
    void recordsHalfOpenCallAsSuccessWhenStreamStarts() {
        breaker.transitionToOpenState();
        breaker.transitionToHalfOpenState();

        runWithOpenStreams(3, () -> assertThat(breaker.getState()).isEqualTo(CircuitBreaker.State.CLOSED));
    }

    private void runWithOpenStreams(int streamCount, Runnable assertion) {
        sendRequest(resilientModel, "caller " + streamCount, deltaConsumer -> {
            deltaConsumer.accept("");
            if (streamCount > 1) {
                runWithOpenStreams(streamCount - 1, assertion);
            } else {
                assertion.run();
            }
            return HELLO;
        });
    }
}
