package com.example.lookupagent.audit;

import com.example.lookupagent.audit.QuestionAuditEvent.Outcome;
import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.security.Caller;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.Span;
import io.micrometer.tracing.Tracer;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.slf4j.spi.LoggingEventBuilder;
import org.springframework.stereotype.Component;

/** Runs a request and writes its audit line, however it ends. Any exception leaves as a {@link ProblemException}. */
@Component
public class AuditLog {
    static final String LOGGER = "audit";

    private static final String NO_ERROR = "none";

    private final AuditQueue queue;
    private final ObservationRegistry observations;
    private final Tracer tracer;

    AuditLog(AuditQueue queue, ObservationRegistry observations, Tracer tracer) {
        this.queue = queue;
        this.observations = observations;
        this.tracer = tracer;
    }

    /** Runs the action and then writes the event. Throws {@code overloaded} first if the log is backlogged. */
    public <T> T record(Caller caller, AuditEvent event, Supplier<T> action) {
        queue.checkCapacity();
        String errorCode = NO_ERROR;
        try {
            return action.get();
        } catch (RuntimeException | Error e) {
            ProblemException problem = ProblemException.from(e);
            errorCode = isAbandoned(event) ? NO_ERROR : problem.code().label();
            throw problem;
        } finally {
            write(caller, event, errorCode);
        }
    }

    /** Like {@link #record}, for a question. The action fills in the event, and runs in the question's span. */
    public <T> T recordQuestion(Caller caller, Function<QuestionAuditEvent, T> action) {
        var event = new QuestionAuditEvent();
        return record(caller, event, () -> observeQuestion(event, action));
    }

    /** Returns the current request's trace id, or null if tracing is disabled. */
    public @Nullable String getTraceId() {
        Span span = tracer.currentSpan();
        return span == null ? null : span.context().traceId();
    }

    /** {@link Observation#observe} is not used, because it would export an exception's message. */
    private <T> T observeQuestion(QuestionAuditEvent event, Function<QuestionAuditEvent, T> action) {
        Observation span = Observation.createNotStarted("agent.answers", observations)
                .contextualName("invoke_agent")
                .lowCardinalityKeyValue("gen_ai.operation.name", "invoke_agent")
                .start();
        try (var _ = span.openScope()) {
            return action.apply(event);
        } catch (RuntimeException | Error e) {
            ProblemException problem = ProblemException.from(e);
            if (!isAbandoned(event)) {
                span.error(problem)
                        .lowCardinalityKeyValue("error.type", problem.code().label());
            }
            throw problem;
        } finally {
            span.lowCardinalityKeyValue("outcome", event.getOutcome().label()).stop();
        }
    }

    /** A client's disconnect is not an error of the service. */
    private static boolean isAbandoned(AuditEvent event) {
        return event instanceof QuestionAuditEvent question && question.getOutcome() == Outcome.ABANDONED;
    }

    private static void write(Caller caller, AuditEvent event, String errorCode) {
        LoggingEventBuilder line =
                LoggerFactory.getLogger(event.getLoggerName()).atInfo().addKeyValue("caller", caller.id());
        if (caller.tenant() != null) {
            line = line.addKeyValue("tenant", caller.tenant());
        }
        for (Map.Entry<String, Object> field : event.getFields().entrySet()) {
            line = line.addKeyValue(field.getKey(), field.getValue());
        }
        line.addKeyValue("code", errorCode).log(event.getMessage());
    }
}
