package com.example.lookupagent.model;

import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.model.ModelFailure.Kind;
import com.example.lookupagent.model.ModelFailure.Reach;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreaker.State;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The circuit breaker of one API. It must open only when the API fails for everyone, so it counts only provider errors, and
 * limits how many of them one caller or one broken connection can contribute.
 */
final class CircuitBreakerModel extends Model.Decorator {
    private static final int MAX_FAILURES_PER_CALLER = 2;

    /** The origin of a call in the breaker's sliding window. */
    private sealed interface Origin {
        /** A success, or a failure that affects everyone. */
        record Provider() implements Origin {}

        record SingleCaller(String pseudonym) implements Origin {}

        /** The streams of an HTTP/2 connection break together, so all that break in the same second count once. */
        record BrokenConnection(long second) implements Origin {}
    }

    private final Deque<Origin> window = new ArrayDeque<>();
    private final CircuitBreaker breaker;

    CircuitBreakerModel(Model inner, CircuitBreaker breaker) {
        super(inner);
        this.breaker = breaker;
        breaker.getEventPublisher().onStateTransition(_ -> clearWindow()).onReset(_ -> clearWindow());
    }

    @Override
    public Reply send(Prompt prompt, Deadline deadline, @Nullable Consumer<String> reader) {
        if (!breaker.tryAcquirePermission()) {
            long openMillis = breaker.getCircuitBreakerConfig()
                    .getWaitIntervalFunctionInOpenState()
                    .apply(1);
            throw new ModelFailure(
                    ErrorCode.MODEL_UNAVAILABLE, Kind.OTHER, Duration.ofMillis(openMillis), Reach.REQUEST);
        }
        boolean isHalfOpen = breaker.getState() == State.HALF_OPEN;
        long startNanos = System.nanoTime();
        var isRecorded = new AtomicBoolean();
        Runnable recordSuccess = () -> {
            if (!isRecorded.getAndSet(true) && tryAddToWindow(new Origin.Provider(), Integer.MAX_VALUE)) {
                breaker.onSuccess(System.nanoTime() - startNanos, TimeUnit.NANOSECONDS);
            }
        };
        try {
            // A half-open breaker rejects other calls until its trials end, so a stream succeeds when it starts.
            Reply reply = inner.send(
                    prompt, deadline, isHalfOpen && reader != null ? reader.andThen(_ -> recordSuccess.run()) : reader);
            recordSuccess.run();
            return reply;
        } catch (ModelFailure failure) {
            if (!isRecorded.get() && tryCountFailure(failure, prompt.pseudonym(), isHalfOpen)) {
                breaker.onError(System.nanoTime() - startNanos, TimeUnit.NANOSECONDS, failure);
            } else if (!isRecorded.get()) {
                breaker.releasePermission();
            }
            throw failure;
        }
    }

    private boolean tryCountFailure(ModelFailure failure, String pseudonym, boolean isHalfOpen) {
        if (failure.kind() != Kind.TRANSIENT && failure.kind() != Kind.FAULT) {
            return false;
        }
        if (failure.reach == Reach.EVERYONE) {
            return tryAddToWindow(new Origin.Provider(), Integer.MAX_VALUE);
        }
        if (failure.reach == Reach.CONNECTION && !isHalfOpen) {
            return tryAddToWindow(new Origin.BrokenConnection(TimeUnit.NANOSECONDS.toSeconds(System.nanoTime())), 1);
        }
        return tryAddToWindow(new Origin.SingleCaller(pseudonym), isHalfOpen ? 1 : MAX_FAILURES_PER_CALLER);
    }

    /** Returns false if the window already has {@code maxCount} calls from this origin. */
    private synchronized boolean tryAddToWindow(Origin origin, int maxCount) {
        if (maxCount <= window.size() && Collections.frequency(window, origin) >= maxCount) {
            return false;
        }
        window.add(origin);
        if (window.size() > breaker.getCircuitBreakerConfig().getSlidingWindowSize()) {
            window.remove();
        }
        return true;
    }

    private synchronized void clearWindow() {
        window.clear();
    }
}
