package com.example.lookupagent.audit;

import ch.qos.logback.classic.AsyncAppender;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.Appender;
import ch.qos.logback.core.UnsynchronizedAppenderBase;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Logback's asynchronous appender, bounded by memory as well as by line count. When it is backlogged it drops every line
 * except audit lines.
 */
final class BoundedAsyncAppender extends AsyncAppender {
    private static final int MAX_BACKLOG_LINES = 4096;

    /** The estimated memory of a boxed value or a collection entry. */
    private static final int BYTES_PER_VALUE = 64;

    private final long maxBacklogBytes = Runtime.getRuntime().maxMemory() / 16;
    private final AtomicLong queuedBytes = new AtomicLong();

    /** {@code maxInFlight} is the number of requests that may still write audit lines once the queue is backlogged. */
    BoundedAsyncAppender(Appender<ILoggingEvent> delegate, int maxInFlight) {
        // Before addAppender, which otherwise prints a warning to standard output.
        setContext(delegate.getContext());
        int reservedLines = 2 * maxInFlight + MAX_BACKLOG_LINES;
        setQueueSize(MAX_BACKLOG_LINES + reservedLines);
        setDiscardingThreshold(0);
        addAppender(new DequeueListener(delegate));
    }

    boolean isBacklogged() {
        return getNumberOfElementsInQueue() >= MAX_BACKLOG_LINES || queuedBytes.get() >= maxBacklogBytes;
    }

    /** Other lines may fill only half of the memory, so that transcripts alone do not cause questions to be rejected. */
    @Override
    protected void append(ILoggingEvent event) {
        long size = estimateSize(event);
        boolean hasCapacity = !isBacklogged() && queuedBytes.get() + size <= maxBacklogBytes / 2;
        if (hasCapacity || event.getLoggerName().startsWith(AuditLog.LOGGER)) {
            queuedBytes.addAndGet(size);
            super.append(event);
        }
    }

    private static long estimateSize(ILoggingEvent event) {
        long size = estimateSize(event.getFormattedMessage());
        if (event.getKeyValuePairs() != null) {
            size += event.getKeyValuePairs().stream()
                    .mapToLong(pair -> estimateSize(pair.value))
                    .sum();
        }
        return size;
    }

    private static long estimateSize(@Nullable Object value) {
        return BYTES_PER_VALUE
                + switch (value) {
                    case CharSequence text -> 2L * text.length();
                    case Collection<?> elements ->
                        elements.stream()
                                .mapToLong(BoundedAsyncAppender::estimateSize)
                                .sum();
                    case Map<?, ?> map -> estimateSize(map.keySet()) + estimateSize(map.values());
                    case null, default -> 0;
                };
    }

    /** Passes each event on, and releases its memory from the count. */
    private final class DequeueListener extends UnsynchronizedAppenderBase<ILoggingEvent> {
        private final Appender<ILoggingEvent> delegate;

        DequeueListener(Appender<ILoggingEvent> delegate) {
            this.delegate = delegate;
            start();
        }

        @Override
        protected void append(ILoggingEvent event) {
            queuedBytes.addAndGet(-estimateSize(event));
            delegate.doAppend(event);
        }
    }
}
