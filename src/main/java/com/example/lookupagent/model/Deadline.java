package com.example.lookupagent.model;

import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.time.Timeouts;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The time limit of a request. It is cancelled early if the client disconnects. */
public final class Deadline implements AutoCloseable {
    private enum EndReason {
        EXPIRED_OR_CLOSED,
        CANCELLED
    }

    private final CompletableFuture<EndReason> end = new CompletableFuture<>();
    private final long endNanos;

    public Deadline(Duration timeout) {
        endNanos = System.nanoTime() + timeout.toNanos();
        Timeouts.schedule(timeout, end, this::close);
    }

    /** Returns the remaining time, which is negative after expiry. */
    public Duration remaining() {
        return Duration.ofNanos(endNanos - System.nanoTime());
    }

    /** Throws {@code model_timeout} if the deadline has expired or was cancelled. */
    public void check() {
        if (hasEnded()) {
            throw new ProblemException(ErrorCode.MODEL_TIMEOUT);
        }
    }

    /** Signals that the client has disconnected. May be called from any thread. */
    public void cancel() {
        end.complete(EndReason.CANCELLED);
    }

    /** Returns whether the deadline has expired or was cancelled. */
    public boolean hasEnded() {
        return end.isDone();
    }

    public boolean isCancelled() {
        return end.getNow(EndReason.EXPIRED_OR_CLOSED) == EndReason.CANCELLED;
    }

    /** Registers a non-blocking action that aborts an operation when the deadline ends. Throws if it has already ended. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public void onEnd(Runnable action) {
        check();
        end.thenRun(action);
    }

    /** Waits for the future, and throws if the deadline ends first. */
    public <T> T await(CompletableFuture<T> future) {
        CompletableFuture.anyOf(future, end).exceptionally(_ -> false).join();
        check();
        return future.join();
    }

    /** Waits until the future completes, the timeout expires or the deadline ends. It does not throw. */
    public void awaitAtMost(CompletableFuture<?> future, Duration timeout) {
        CompletableFuture<Object> wait = CompletableFuture.anyOf(future, end).exceptionally(_ -> false);
        Timeouts.schedule(timeout, wait, () -> wait.complete(false));
        wait.join();
    }

    /** Sleeps for the duration, or until the deadline ends. */
    public void sleep(Duration duration) {
        end.copy()
                .completeOnTimeout(EndReason.EXPIRED_OR_CLOSED, duration.toNanos(), TimeUnit.NANOSECONDS)
                .join();
    }

    @Override
    public void close() {
        end.complete(EndReason.EXPIRED_OR_CLOSED);
    }
}
