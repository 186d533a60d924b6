package com.example.lookupagent.api;

import com.example.lookupagent.audit.AuditLog;
import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.error.ProblemException;
import jakarta.servlet.http.HttpServletResponse;
import org.apache.catalina.connector.ClientAbortException;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.context.request.async.AsyncRequestNotUsableException;
import org.springframework.web.context.request.async.AsyncRequestTimeoutException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;

/** Converts every exception to a problem response. Spring's own messages can contain the request, so none is used. */
@RestControllerAdvice
public class ApiExceptionHandler {
    private final AuditLog auditLog;

    ApiExceptionHandler(AuditLog auditLog) {
        this.auditLog = auditLog;
    }

    @ExceptionHandler
    @Nullable
    ResponseEntity<Problem> handleException(Exception exception, HttpServletResponse response) {
        if (response.isCommitted() || exception instanceof AsyncRequestNotUsableException) {
            return null; // The client has disconnected.
        }
        Problem problem = createProblem(translate(exception));
        var headers = new HttpHeaders();
        if (exception instanceof ErrorResponse errorResponse) {
            headers.addAll(errorResponse.getHeaders());
        }
        if (problem.retryAfter != null) {
            headers.set(HttpHeaders.RETRY_AFTER, problem.retryAfter.toString());
        }
        headers.setContentType(MediaType.APPLICATION_PROBLEM_JSON);
        return new ResponseEntity<>(problem, headers, problem.getStatus());
    }

    Problem createProblem(ProblemException exception) {
        return new Problem(exception, auditLog.getTraceId());
    }

    private static ProblemException translate(Exception exception) {
        // If an unknown field were ignored, a token under a misspelled name would start a new conversation.
        if (exception.getCause() instanceof UnrecognizedPropertyException unknown) {
            String name = unknown.getPropertyName().matches("[\\w-]{1,40}") ? " " + unknown.getPropertyName() : "";
            return ProblemException.invalid(
                    "The body has an unknown field" + name + ". It may have " + unknown.getKnownPropertyIds() + ".");
        }
        return switch (exception) {
            case AsyncRequestTimeoutException _ -> new ProblemException(ErrorCode.MODEL_TIMEOUT);
            case HttpMessageNotReadableException _, ClientAbortException _ ->
                ProblemException.invalid(
                        "The body must be one JSON object in UTF-8, with fields of the types in /v3/api-docs. `format` must be text or structured.");
            default -> ProblemException.from(exception);
        };
    }
}
