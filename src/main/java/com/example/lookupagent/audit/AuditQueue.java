package com.example.lookupagent.audit;

import ch.qos.logback.classic.AsyncAppender;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.Appender;
import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.limits.LoadShedder;
import io.github.resilience4j.bulkhead.BulkheadRegistry;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.event.ApplicationStartedEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.stereotype.Component;

/** Puts a bounded queue in front of standard output, so that no answer waits for it, and sheds load when it is backlogged. */
@Component
class AuditQueue implements ApplicationListener<ApplicationStartedEvent> {
    private static final String CONSOLE = "CONSOLE";
    private static final int MAX_FLUSH_MILLIS = 5000;

    private final int maxInFlight;
    private final Counter rejections;
    private final Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);

    AuditQueue(BulkheadRegistry bulkheads, MeterRegistry meters) {
        maxInFlight =
                bulkheads.bulkhead(LoadShedder.BULKHEAD).getBulkheadConfig().getMaxConcurrentCalls();
        rejections = meters.counter("agent.log.refusals");
    }

    /** Throws {@code overloaded} if the queue is backlogged. Its remaining capacity is for the requests in flight. */
    void checkCapacity() {
        if (root.getAppender(CONSOLE) instanceof BoundedAsyncAppender queue && queue.isBacklogged()) {
            rejections.increment();
            throw ProblemException.overloaded();
        }
    }

    /** Installs the queue only after start-up, because the report of a failed start could be lost in it. */
    @Override
    public void onApplicationEvent(ApplicationStartedEvent event) {
        Appender<ILoggingEvent> console = root.getAppender(CONSOLE);
        if (console != null && !(console instanceof AsyncAppender)) {
            var queue = new BoundedAsyncAppender(console, maxInFlight);
            queue.setName(CONSOLE);
            queue.setMaxFlushTime(MAX_FLUSH_MILLIS);
            queue.start();
            root.addAppender(queue);
            root.detachAppender(console);
        }
    }
}
