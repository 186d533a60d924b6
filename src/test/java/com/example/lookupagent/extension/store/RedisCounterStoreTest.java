package com.example.lookupagent.extension.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.limits.CounterStore;
import com.example.lookupagent.limits.CounterStore.CounterValue;
import com.example.lookupagent.limits.CounterStore.Increment;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class RedisCounterStoreTest {
    private final Queue<Supplier<Optional<CounterValue>>> replies = new ArrayDeque<>();
    private final CounterStore counters = new RedisCounterStore(
            new RedisStore(null, "", Duration.ZERO, Duration.ZERO) {
                @Override
                CompletableFuture<Optional<CounterValue>> incrementCounter(Increment increment) {
                    return CompletableFuture.completedFuture(replies.remove().get());
                }
            },
            Clock.systemUTC());

    private static Optional<CounterValue> createReply(long value) {
        return Optional.of(new CounterValue(value, Instant.now().plusSeconds(60)));
    }

    private long incrementAndGet() {
        return counters.add(List.of(new Increment("ask", 1, Duration.ofMinutes(1))))
                .get(0)
                .value();
    }

    @Test
    void returnsDistinctValuesForReorderedRequests() {
        List<Long> values = new ArrayList<>();
        replies.add(() -> {
            values.add(incrementAndGet());
            return createReply(2);
        });
        replies.add(() -> createReply(1));

        values.add(incrementAndGet());

        assertThat(values).containsExactly(1L, 2L);
    }

    @Test
    void usesLocalValueWhenStoreIsDownOrHasLostData() {
        replies.addAll(List.of(() -> createReply(5), Optional::empty, () -> createReply(1), () -> createReply(9)));

        assertThat(List.of(incrementAndGet(), incrementAndGet(), incrementAndGet(), incrementAndGet()))
                .containsExactly(5L, 2L, 3L, 9L);
    }

    @Test
    void expiresLocalCounterWithSharedCounter() {
        replies.addAll(List.of(() -> Optional.of(new CounterValue(30, Instant.now())), () -> createReply(1)));

        assertThat(List.of(incrementAndGet(), incrementAndGet())).containsExactly(30L, 1L);
    }
}
