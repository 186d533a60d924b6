package com.example.lookupagent.extension.store;

import com.example.lookupagent.limits.CounterStore;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Counts both in the store and in this replica's memory. The store's value is used unless the store is down or its value is
 * below the local one, so each replica still enforces its own limits after an outage or a data loss.
 */
class RedisCounterStore extends CounterStore {
    private static final Executor RETRY_EXECUTOR =
            CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS, Runnable::run);

    /** The increments that have not been sent because the store is down, summed by key. */
    private final Map<String, Increment> pendingIncrements = new ConcurrentHashMap<>();

    private final AtomicBoolean isRetryScheduled = new AtomicBoolean();
    private final RedisStore store;

    RedisCounterStore(RedisStore store, Clock clock) {
        super(clock);
        this.store = store;
    }

    @Override
    public List<CounterValue> add(List<Increment> increments) {
        // Concurrent requests update the two counters in any order, so only the prior local value shows data loss.
        List<CounterValue> priorValues = super.add(increments.stream()
                .map(increment -> Increment.read(increment.key()))
                .toList());
        // Sends every command before it waits for the first reply.
        var replies = increments.stream().map(store::incrementCounter).toList();
        List<CounterValue> values = new ArrayList<>();
        for (int i = 0; i < increments.size(); i++) {
            values.add(reconcileCounter(
                    increments.get(i), priorValues.get(i), replies.get(i).join()));
        }
        return values;
    }

    /** Applies the increment locally, and returns the shared value if it is plausible, or else the local one. */
    private CounterValue reconcileCounter(
            Increment increment, CounterValue priorValue, Optional<CounterValue> sharedValue) {
        // The local counter expires with the shared one. Otherwise the store's next window would look like a data loss.
        Duration ttl = sharedValue
                .map(shared -> Duration.between(Instant.now(), shared.expiresAt()))
                .orElse(increment.ttl());
        CounterValue localValue = super.add(List.of(new Increment(increment.key(), increment.amount(), ttl)))
                .getFirst();
        long minExpected = priorValue.value() + increment.amount();
        return sharedValue.filter(shared -> shared.value() >= minExpected).orElse(localValue);
    }

    @Override
    public void addAsync(Increment increment) {
        super.addAsync(increment);
        pendingIncrements.merge(
                increment.key(),
                increment,
                (pending, added) -> new Increment(pending.key(), pending.amount() + added.amount(), pending.ttl()));
        flushPendingIncrements();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failed write may have been applied, so it is not retried.
    private void flushPendingIncrements() {
        if (store.isUp()) {
            for (String key : List.copyOf(pendingIncrements.keySet())) {
                Increment increment = pendingIncrements.remove(key);
                if (increment != null) {
                    store.incrementCounter(increment);
                }
            }
        } else if (isRetryScheduled.compareAndSet(false, true)) {
            RETRY_EXECUTOR.execute(() -> {
                isRetryScheduled.set(false);
                flushPendingIncrements();
            });
        }
    }
}
