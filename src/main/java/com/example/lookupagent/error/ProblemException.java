package com.example.lookupagent.error;

import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.server.ResponseStatusException;

/**
 * An expected failure, which becomes a problem response. It has no cause, because a cause's message can contain a question,
 * a reply or a key, and would reach logs and traces.
 */
public class ProblemException extends RuntimeException {
    private static final Logger log = LoggerFactory.getLogger(ProblemException.class);

    /** Spring's and Tomcat's own messages can contain parts of the request, so these replace them. */
    private static final Map<Integer, String> DETAILS_BY_STATUS = Map.of(
            400, "The request is malformed, or its headers are too large.",
            404, "The requested resource does not exist.",
            405, "This path does not support that method.",
            406, "The Accept header must allow application/json or text/event-stream.",
            415, "The Content-Type header must be application/json.");

    private final ErrorCode code;
    private final int status;
    private final @Nullable String reason;
    private final @Nullable Duration retryAfter;

    public ProblemException(ErrorCode code) {
        this(code, code.detail());
    }

    public ProblemException(ErrorCode code, String detail) {
        this(code, code.status(), detail, null, null);
    }

    protected ProblemException(ProblemException original) {
        this(original.code, original.status, original.detail(), original.reason, original.retryAfter);
    }

    private ProblemException(
            ErrorCode code, int status, String detail, @Nullable String reason, @Nullable Duration retryAfter) {
        super(detail, null, /* enableSuppression= */ false, /* writableStackTrace= */ false);
        this.code = code;
        this.status = status;
        this.reason = reason;
        this.retryAfter = retryAfter;
    }

    public static ProblemException retryAfter(ErrorCode code, @Nullable Duration delay) {
        return new ProblemException(code, code.status(), code.detail(), null, delay);
    }

    public static ProblemException invalid(String detail) {
        return new ProblemException(ErrorCode.INVALID_REQUEST, detail);
    }

    public static ProblemException overloaded() {
        return retryAfter(ErrorCode.OVERLOADED, Duration.ofSeconds(1));
    }

    public static ProblemException incomplete(String reason) {
        ErrorCode code = ErrorCode.RESPONSE_INCOMPLETE;
        return new ProblemException(code, code.status(), code.detail(), reason, null);
    }

    /** Creates a problem with the given HTTP status and the closest error code. A blank detail selects a default. */
    public static ProblemException ofStatus(int status, @Nullable String detail) {
        ErrorCode code = switch (status) {
            case 401 -> ErrorCode.UNAUTHENTICATED;
            case 403 -> ErrorCode.FORBIDDEN;
            case 429 -> ErrorCode.RATE_LIMITED;
            default ->
                status >= 500 && status != 501 && status != 505 ? ErrorCode.INTERNAL_ERROR : ErrorCode.INVALID_REQUEST;
        };
        String text =
                detail == null || detail.isBlank() ? DETAILS_BY_STATUS.getOrDefault(status, code.detail()) : detail;
        return new ProblemException(code, status, text, null, null);
    }

    /** Converts any exception. One that declares an HTTP status in Spring's way keeps it. Any other is logged as a bug. */
    public static ProblemException from(Throwable failure) {
        return switch (failure) {
            case ProblemException problem -> problem;
            case CompletionException wrapper when wrapper.getCause() != null -> from(wrapper.getCause());
            case RejectedExecutionException _ -> overloaded();
            case AccessDeniedException _ -> new ProblemException(ErrorCode.FORBIDDEN);
            default -> {
                ProblemException problem =
                        findDeclaredStatus(failure).orElseGet(() -> new ProblemException(ErrorCode.INTERNAL_ERROR));
                if (problem.status == ErrorCode.INTERNAL_ERROR.status()) {
                    log.error("Unexpected failure", SanitizedThrowable.of(failure));
                }
                yield problem;
            }
        };
    }

    private static Optional<ProblemException> findDeclaredStatus(Throwable failure) {
        if (failure instanceof ErrorResponse response) {
            boolean isFromApplication = failure.getClass() == ResponseStatusException.class
                    || !failure.getClass().getName().startsWith("org.springframework.");
            return Optional.of(ofStatus(
                    response.getStatusCode().value(),
                    isFromApplication ? response.getBody().getDetail() : null));
        }
        return Optional.ofNullable(AnnotatedElementUtils.findMergedAnnotation(failure.getClass(), ResponseStatus.class))
                .map(annotation -> ofStatus(annotation.code().value(), annotation.reason()));
    }

    public ErrorCode code() {
        return code;
    }

    public int status() {
        return status;
    }

    public String detail() {
        return Objects.requireNonNull(getMessage());
    }

    public @Nullable String reason() {
        return reason;
    }

    public @Nullable Duration retryAfter() {
        return retryAfter;
    }

    /** Returns the value of the Retry-After header: rounded up, and at least 1. */
    public @Nullable Long retryAfterSeconds() {
        return retryAfter == null ? null : Math.max(1, Math.ceilDiv(retryAfter.toMillis(), 1000));
    }
}
