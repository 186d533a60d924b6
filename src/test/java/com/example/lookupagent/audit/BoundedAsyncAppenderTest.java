package com.example.lookupagent.audit;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.LoggingEvent;
import ch.qos.logback.core.AppenderBase;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;
import org.slf4j.event.KeyValuePair;

class BoundedAsyncAppenderTest {
    private final Semaphore writePermits = new Semaphore(0);
    private final List<String> writtenLoggerNames = new CopyOnWriteArrayList<>();
    private final LoggerContext context = (LoggerContext) LoggerFactory.getILoggerFactory();

    private LoggingEvent createEvent(String logger, Object value) {
        var event = new LoggingEvent("", context.getLogger(logger), Level.INFO, "line", null, null);
        event.addKeyValuePair(new KeyValuePair("lookups", value));
        return event;
    }

    @Test
    void dropsTranscriptsAtMemoryLimitAndKeepsAuditLines() {
        var blockedConsole = new AppenderBase<ILoggingEvent>() {
            @Override
            protected void append(ILoggingEvent event) {
                writePermits.acquireUninterruptibly();
                writtenLoggerNames.add(event.getLoggerName());
            }
        };
        blockedConsole.start();
        var queue = new BoundedAsyncAppender(blockedConsole, 10);
        queue.setContext(context);
        queue.start();
        // Each log event retains 1/200 of the heap.
        Object lookups =
                List.of(Map.of("text", "x".repeat((int) (Runtime.getRuntime().maxMemory() / 400))));

        IntStream.range(0, 1000).forEach(_ -> queue.doAppend(createEvent("transcript", lookups)));
        assertThat(queue.isBacklogged()).isFalse();
        IntStream.range(0, 10).forEach(_ -> queue.doAppend(createEvent("audit", lookups)));
        assertThat(queue.isBacklogged()).isTrue();
        writePermits.release(2000);
        queue.stop();

        assertThat(Collections.frequency(writtenLoggerNames, "transcript")).isBetween(6, 7);
        assertThat(Collections.frequency(writtenLoggerNames, "audit")).isEqualTo(10);
        assertThat(queue.isBacklogged()).isFalse();
    }
}
