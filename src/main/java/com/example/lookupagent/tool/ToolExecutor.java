package com.example.lookupagent.tool;

import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.error.SanitizedThrowable;
import com.example.lookupagent.time.Timeouts;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.stereotype.Component;

/** Runs validated tool calls on the application's task executor, each with a timeout and a span. */
@Component
public class ToolExecutor {
    private static final Logger log = LoggerFactory.getLogger(ToolExecutor.class);

    private final AsyncTaskExecutor executor;
    private final ObservationRegistry observations;

    public ToolExecutor(AsyncTaskExecutor executor, ObservationRegistry observations) {
        this.executor = executor;
        this.observations = observations;
    }

    /**
     * Starts a lookup. Cancelling the returned future stops the tool.
     *
     * @return the lookup, which is {@link Lookup.Failed} if the tool throws or times out. The future itself fails only with
     *     {@code overloaded}
     */
    @SuppressWarnings("FutureReturnValueIgnored") // The callbacks complete the returned future.
    public RunningLookup start(ValidatedToolCall call, Duration timeout) {
        // Started on this thread, so that it becomes a child of the question's span.
        Observation span = Observation.createNotStarted("agent.lookups", observations)
                .contextualName("execute_tool " + call.tool())
                .lowCardinalityKeyValue("gen_ai.operation.name", "execute_tool")
                .lowCardinalityKeyValue("gen_ai.tool.name", call.tool())
                .start();
        var execution = new LookupExecution(timeout);
        executor.execute(
                () -> span.scoped(() -> execution.run(() -> call.binding().run().toJson())));
        Timeouts.schedule(timeout, execution.getResult(), () -> execution.abort(new TimeoutException()));

        var future = new RunningLookup(execution);
        execution.getResult().whenComplete((result, failure) -> {
            Lookup lookup = failure == null
                    ? Lookup.fromJson(call.tool(), call.arguments(), result)
                    : new Lookup.Failed(call.tool(), call.arguments());
            boolean isOverloaded = failure != null && isOverload(failure, execution);
            if (failure != null && !isOverloaded && !future.isCancelled()) {
                span.scoped(() -> logFailure(call.tool(), failure));
            }
            span.lowCardinalityKeyValue("result", lookup.getOutcomeLabel()).stop();
            if (isOverloaded) {
                future.completeExceptionally(ProblemException.overloaded());
            } else {
                future.complete(lookup);
            }
        });
        return future;
    }

    private static boolean isOverload(Throwable failure, LookupExecution execution) {
        return execution.hasTimedOutAfterQueueing()
                || (failure instanceof ProblemException problem && problem.code() == ErrorCode.OVERLOADED);
    }

    /** A driver's message can contain a row, so the SQL state is logged instead. */
    private static void logFailure(String toolName, Throwable failure) {
        log.atWarn()
                .setCause(SanitizedThrowable.of(failure))
                .log(
                        "{} failed: {} from {}, SQL state {}",
                        toolName,
                        failure.getClass().getSimpleName(),
                        NestedExceptionUtils.getMostSpecificCause(failure)
                                .getClass()
                                .getName(),
                        failure.getCause() instanceof SQLException cause ? cause.getSQLState() : null);
    }
}
