package com.example.lookupagent.tool.sql;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.security.Caller;
import com.zaxxer.hikari.HikariDataSource;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

class ConnectionLimiterTest {

    private final List<String> servedCallers = new CopyOnWriteArrayList<>();
    private final Semaphore completionPermits = new Semaphore(0);

    private void startQuery(ConnectionLimiter limiter, String caller) {
        var thread = new Thread(() -> limiter.executeWithPermit(new Caller(caller, null, Set.of()), () -> {
            servedCallers.add(caller);
            completionPermits.acquireUninterruptibly();
        }));
        thread.start();
        Awaitility.await()
                .pollInterval(Duration.ofMillis(5))
                .until(() ->
                        Set.of(Thread.State.WAITING, Thread.State.TIMED_WAITING).contains(thread.getState()));
    }

    @Test
    void letsOneCallerUseAllConnectionsAndSchedulesSecondCallerFairly() {
        var limiter = new ConnectionLimiter(new HikariDataSource());
        IntStream.range(0, 30).forEach(n -> startQuery(limiter, "busy"));
        startQuery(limiter, "other");
        assertThat(servedCallers).hasSize(10);

        completionPermits.release(2);

        Awaitility.await()
                .untilAsserted(() -> assertThat(servedCallers).hasSize(12).contains("other"));
        completionPermits.release(100);
    }
}
