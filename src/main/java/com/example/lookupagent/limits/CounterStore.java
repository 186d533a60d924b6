package com.example.lookupagent.limits;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import com.github.benmanes.caffeine.cache.Scheduler;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.springframework.stereotype.Component;

/** Expiring counters in this replica's memory. A {@code @Primary} subclass can share them between replicas. */
@Component
public class CounterStore {
    /**
     * An addition to a counter.
     *
     * @param amount 0 only reads the counter
     * @param ttl the counter's lifetime, if this increment creates it
     */
    public record Increment(String key, long amount, Duration ttl) {
        public static Increment read(String key) {
            return new Increment(key, 0, Duration.ZERO);
        }
    }

    /** A counter's value and expiry time. */
    public record CounterValue(long value, Instant expiresAt) {}

    private final Clock clock;
    private final Cache<String, CounterValue> counters;

    protected CounterStore(Clock clock) {
        this.clock = clock;
        this.counters = Caffeine.newBuilder()
                .expireAfter(Expiry.<String, CounterValue>writing(
                        (_, counter) -> Duration.between(clock.instant(), counter.expiresAt())))
                .scheduler(Scheduler.systemScheduler())
                .executor(Runnable::run)
                .build();
    }

    /** Applies the increments and returns the new values, in the same order. */
    public List<CounterValue> add(List<Increment> increments) {
        return increments.stream().map(this::addLocally).toList();
    }

    /** Applies an increment whose result the caller does not need, so that a subclass need not wait for it. */
    public void addAsync(Increment increment) {
        addLocally(increment);
    }

    private CounterValue addLocally(Increment increment) {
        Instant now = clock.instant();
        var initial = new CounterValue(increment.amount(), now.plus(increment.ttl()));
        if (increment.amount() == 0) {
            return Objects.requireNonNullElse(counters.getIfPresent(increment.key()), initial);
        }
        return counters.asMap()
                .merge(
                        increment.key(),
                        initial,
                        (current, _) -> now.isBefore(current.expiresAt())
                                ? new CounterValue(current.value() + increment.amount(), current.expiresAt())
                                : initial);
    }
}
