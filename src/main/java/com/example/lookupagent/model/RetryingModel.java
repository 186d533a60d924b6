package com.example.lookupagent.model;

import io.github.resilience4j.retry.Retry;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Retries one kind of failure, as resilience4j's properties configure. */
final class RetryingModel extends Model.Decorator {
    private final Retry retry;
    private final ModelFailure.Kind retryableKind;
    private final Predicate<Prompt> retryablePrompts;

    RetryingModel(Model inner, Retry retry, ModelFailure.Kind retryableKind, Predicate<Prompt> retryablePrompts) {
        super(inner);
        this.retry = retry;
        this.retryableKind = retryableKind;
        this.retryablePrompts = retryablePrompts;
    }

    /** A request is not retried once it has streamed text, which the client may already have. */
    @Override
    public Reply send(Prompt prompt, Deadline deadline, @Nullable Consumer<String> reader) {
        if (!retryablePrompts.test(prompt)) {
            return inner.send(prompt, deadline, reader);
        }
        var hasStreamedText = new AtomicBoolean();
        var trackingReader =
                reader == null ? null : reader.andThen(text -> hasStreamedText.compareAndSet(false, !text.isEmpty()));
        return executeWithRetry(deadline, () -> !hasStreamedText.get(), failedAttempts -> {
            Reply reply = inner.send(prompt, deadline, trackingReader);
            return reply.with(failedAttempts.plus(reply.receipt()));
        });
    }

    @Override
    public boolean delete(String responseId, Deadline deadline) {
        return executeWithRetry(deadline, () -> true, _ -> inner.delete(responseId, deadline));
    }

    /** Sleeps on the deadline, because resilience4j's own backoff would continue after the client has disconnected. */
    private <T> T executeWithRetry(Deadline deadline, BooleanSupplier mayRetry, Function<Receipt, T> request) {
        Retry.AsyncContext<T> context = retry.asyncContext();
        Receipt failedAttempts = Receipt.NONE;
        while (true) {
            try {
                T result = request.apply(failedAttempts);
                context.onComplete();
                return result;
            } catch (ModelFailure failure) {
                Duration retryAfter = Objects.requireNonNullElse(failure.retryAfter(), Duration.ZERO);
                boolean isRetryable = failure.kind() == retryableKind
                        && mayRetry.getAsBoolean()
                        && retryAfter.compareTo(deadline.remaining()) < 0;
                // Negative if no attempt is left.
                long backoffMillis = isRetryable ? context.onError(failure) : -1;
                if (backoffMillis < 0) {
                    throw ModelFailure.of(failure, failedAttempts);
                }
                deadline.sleep(retryAfter.plusMillis(backoffMillis));
                failedAttempts = failedAttempts.plus(failure.receipt());
            }
        }
    }
}
