package com.example.lookupagent.tool;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The timeout and cancellation state of one running lookup. Code on the lookup's thread gets it from {@link #current}. */
public final class LookupExecution {
    private static final ScopedValue<LookupExecution> CURRENT = ScopedValue.newInstance();

    private final Duration timeout;
    private final long deadlineNanos;
    private final CompletableFuture<JsonNode> result = new CompletableFuture<>();

    private volatile boolean queued;
    private volatile boolean delayedByQueue;
    private @Nullable Thread thread;
    private @Nullable Runnable cancelAction;

    LookupExecution(Duration timeout) {
        this.timeout = timeout;
        this.deadlineNanos = System.nanoTime() + timeout.toNanos();
    }

    /** Returns the lookup that this thread runs. Other threads, as at start-up, get a new one with a minute's timeout. */
    public static LookupExecution current() {
        return CURRENT.isBound() ? CURRENT.get() : new LookupExecution(Duration.ofMinutes(1));
    }

    /** Returns the time until the lookup's timeout, which is negative once it has expired. */
    public Duration getRemainingTime() {
        return Duration.ofNanos(deadlineNanos - System.nanoTime());
    }

    /**
     * Returns how much longer the lookup may wait for a connection. A quarter of the timeout is reserved for the query:
     * otherwise, under sustained overload, every query would start too late to finish.
     */
    public Duration getRemainingQueueTime() {
        return getRemainingTime().minus(timeout.dividedBy(4));
    }

    /** Records the start of a wait for a connection. */
    public void markQueued() {
        queued = true;
    }

    /** Records the end of that wait. After a wait of over a tenth of the timeout, a timeout counts as overload. */
    public void recordQueueTime(Duration queueTime) {
        if (queueTime.compareTo(timeout.dividedBy(10)) > 0) {
            delayedByQueue = true;
        }
        queued = false;
    }

    /**
     * Replaces the default way to cancel the lookup, which is to interrupt its thread. An interrupt closes a socket but
     * leaves the work running on the server.
     *
     * @param action cancels the work on the server, and may block
     * @return restores the previous action when closed, after waiting for a cancellation that is in progress
     * @throws CancellationException if the lookup has already ended
     */
    public synchronized Registration registerCancelAction(Runnable action) {
        if (result.isDone()) {
            throw new CancellationException();
        }
        Runnable previousAction = cancelAction;
        cancelAction = action;
        return () -> setCancelAction(previousAction);
    }

    /** A cancel action that is registered until it is closed. */
    public interface Registration extends AutoCloseable {
        @Override
        void close();
    }

    CompletableFuture<JsonNode> getResult() {
        return result;
    }

    boolean isDelayedByQueue() {
        return queued || delayedByQueue;
    }

    boolean hasTimedOutAfterQueueing() {
        return delayedByQueue && !getRemainingTime().isPositive();
    }

    /** Runs the tool on this thread and completes the result. */
    void run(Supplier<JsonNode> tool) {
        try {
            setThread(Thread.currentThread());
            if (!result.isDone()) {
                JsonNode json = ScopedValue.where(CURRENT, this).call(tool::get);
                result.complete(json);
            }
        } catch (RuntimeException | Error e) {
            result.completeExceptionally(e);
        } finally {
            setThread(null);
        }
    }

    /** Fails the result and stops the tool, on a new thread, because both steps can block. */
    void abort(Exception reason) {
        Thread.startVirtualThread(() -> {
            if (result.completeExceptionally(reason)) {
                stopTool();
            }
        });
    }

    private synchronized void stopTool() {
        if (cancelAction != null) {
            cancelAction.run();
        } else if (thread != null) {
            thread.interrupt();
        }
    }

    private synchronized void setThread(@Nullable Thread thread) {
        this.thread = thread;
    }

    private synchronized void setCancelAction(@Nullable Runnable action) {
        cancelAction = action;
    }
}
