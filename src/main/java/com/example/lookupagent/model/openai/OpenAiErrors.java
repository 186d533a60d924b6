package com.example.lookupagent.model.openai;

import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.model.Deadline;
import com.example.lookupagent.model.ModelFailure;
import com.example.lookupagent.model.ModelFailure.Kind;
import com.example.lookupagent.model.ModelFailure.Reach;
import com.fasterxml.jackson.core.JacksonException;
import com.openai.core.JsonField;
import com.openai.core.JsonValue;
import com.openai.core.http.Headers;
import com.openai.errors.OpenAIException;
import com.openai.errors.OpenAIServiceException;
import com.openai.models.ErrorObject;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.net.ssl.SSLHandshakeException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Converts every provider failure to a {@link ModelFailure}: HTTP errors, failed responses, error events and I/O errors. */
public final class OpenAiErrors {
    private static final Logger log = LoggerFactory.getLogger(OpenAiErrors.class);

    private static final String NUMBER = "\\d{1,12}(\\.\\d{1,9})?";
    private static final Pattern IDENTIFIER = Pattern.compile("[\\w.:=+\\[\\]-]{1,512}");

    private OpenAiErrors() {}

    /** Classifies an error object in a response whose HTTP status was 200. */
    public static ModelFailure fromErrorObject(JsonValue error) {
        return classify(200, error, Headers.builder().build());
    }

    /** Returns the failure for a response that is malformed or truncated. */
    public static ModelFailure createInvalidResponseFailure() {
        return new ModelFailure(ErrorCode.RESPONSE_FAILED, Kind.FAULT);
    }

    /** Returns the value if it is an id or a code, which is safe to log and return. A message is not. */
    static Optional<String> findIdentifier(JsonField<?> field) {
        return field.asString().filter(IDENTIFIER.asMatchPredicate());
    }

    static ModelFailure fromServiceException(OpenAIServiceException e) {
        return classify(e.statusCode(), e.body(), e.headers());
    }

    /** Classifies an error status, an error event, or a failure to read or parse the response body. */
    static ModelFailure fromSdkException(OpenAIException e, boolean isStreaming, Deadline deadline) {
        if (e instanceof OpenAIServiceException serviceException) {
            return fromServiceException(serviceException);
        }
        for (Throwable cause = e.getCause(); cause != null; cause = cause.getCause()) {
            // Jackson 2's parse errors are IOExceptions too.
            if (cause instanceof IOException readFailure && !(cause instanceof JacksonException)) {
                return fromReadFailure(readFailure, isStreaming, deadline);
            }
        }
        return createInvalidResponseFailure();
    }

    /** The API has no code for this, but its message contains the id. A gateway's 404 contains at most the path. */
    static boolean isResponseNotFound(OpenAIServiceException e, String responseId) {
        String message = SdkJson.bindObject(e.body(), ErrorObject.class)
                .map(error -> SdkJson.getString(error._message()))
                .orElse("");
        return e.statusCode() == 404 && message.contains(responseId) && !message.contains("/" + responseId);
    }

    /** Classifies an I/O error before the response headers. Throws {@code model_timeout} if {@code deadline} caused it. */
    static ModelFailure fromConnectionFailure(Throwable cause, Deadline deadline) {
        deadline.check();
        logIoError(cause);
        boolean isConnectFailure = cause instanceof ConnectException
                || cause instanceof UnknownHostException
                || cause instanceof NoRouteToHostException
                || cause instanceof SSLHandshakeException
                // OkHttp throws the same exception type for connect timeouts and read timeouts.
                || "Connect timed out".equalsIgnoreCase(cause.getMessage());
        if (cause instanceof InterruptedIOException && !isConnectFailure) {
            return new ModelFailure(ErrorCode.MODEL_TIMEOUT, Kind.FAULT);
        }
        Reach reach = isConnectFailure ? Reach.EVERYONE : Reach.CONNECTION;
        return new ModelFailure(ErrorCode.MODEL_UNAVAILABLE, Kind.TRANSIENT, Duration.ZERO, reach);
    }

    private static ModelFailure fromReadFailure(IOException cause, boolean isStreaming, Deadline deadline) {
        deadline.check();
        logIoError(cause);
        if (cause instanceof InterruptedIOException) {
            return new ModelFailure(ErrorCode.MODEL_TIMEOUT, Kind.FAULT);
        }
        if (cause instanceof OpenAiTransport.ResponseTooLargeException) {
            return createInvalidResponseFailure();
        }
        // Only a stream is retried, because its headers arrive before the model has generated any tokens.
        return new ModelFailure(
                ErrorCode.RESPONSE_FAILED, isStreaming ? Kind.TRANSIENT : Kind.FAULT, null, Reach.CONNECTION);
    }

    private static void logIoError(Throwable cause) {
        log.warn("The connection to OpenAI failed: {}", cause.getClass().getName());
    }

    private static ModelFailure classify(int status, JsonValue body, Headers headers) {
        Optional<ErrorObject> error = SdkJson.bindObject(body, ErrorObject.class);
        String code = error.map(ErrorObject::_code)
                .flatMap(OpenAiErrors::findIdentifier)
                .orElse("");
        String type = error.map(ErrorObject::_type)
                .flatMap(OpenAiErrors::findIdentifier)
                .orElse("");
        String param = error.map(ErrorObject::_param)
                .flatMap(OpenAiErrors::findIdentifier)
                .orElse("");
        // Some servers name the parameter only in the message.
        if (body.toString().contains("previous_response")) {
            log.warn(
                    "OpenAI rejected previous_response_id. Unless that response was deleted or is only seconds old, the"
                            + " account or server does not store responses: set agent.model.state=stateless");
        }
        var category = ProviderErrorCategory.of(status, body);
        if (category != ProviderErrorCategory.PREVIOUS_RESPONSE_NOT_FOUND) {
            String hint = status == 404 ? ". Check OPENAI_MODEL, and OPENAI_BASE_URL, which usually ends in /v1" : "";
            log.warn("OpenAI reported an error: status={} type={} code={} param={}{}", status, type, code, param, hint);
        }
        return switch (category) {
            case PREVIOUS_RESPONSE_NOT_FOUND -> new ModelFailure(ErrorCode.MODEL_REJECTED, Kind.CHAIN_LOST);
            case CONTEXT_LENGTH_EXCEEDED -> new ModelFailure(ErrorCode.MODEL_REJECTED, Kind.CONTEXT_LENGTH_EXCEEDED);
            case CONTENT_POLICY -> new ModelFailure(ErrorCode.POLICY_STOP, Kind.OTHER);
            case QUOTA_EXHAUSTED -> new ModelFailure(ErrorCode.MODEL_QUOTA_EXHAUSTED, Kind.OTHER);
            case OVERLOADED, SERVER_ERROR, UNKNOWN -> classifyByStatus(status, category, param, headers);
        };
    }

    private static ModelFailure classifyByStatus(
            int status, ProviderErrorCategory category, String param, Headers headers) {
        List<String> shouldRetry = headers.values("x-should-retry");
        boolean isOverloaded = category == ProviderErrorCategory.OVERLOADED;
        if (isOverloaded || status == 408 || status == 429 || status >= 500 || shouldRetry.contains("true")) {
            Kind kind = shouldRetry.contains("false") ? Kind.FAULT : Kind.TRANSIENT;
            Reach reach = status >= 500 ? Reach.EVERYONE : Reach.REQUEST;
            return new ModelFailure(ErrorCode.MODEL_UNAVAILABLE, kind, parseRetryAfter(headers), reach);
        }
        if (status == 200) {
            boolean isServerError = category == ProviderErrorCategory.SERVER_ERROR;
            return new ModelFailure(ErrorCode.RESPONSE_FAILED, isServerError ? Kind.TRANSIENT : Kind.OTHER);
        }
        // Some servers reject a prefetched tool call with a 400 that names no parameter.
        boolean isInputRejected =
                status == 400 && (param.isEmpty() || param.startsWith("input") || param.startsWith("messages"));
        return new ModelFailure(ErrorCode.MODEL_REJECTED, isInputRejected ? Kind.INPUT_REJECTED : Kind.OTHER);
    }

    /** Reads retry-after-ms, or Retry-After as seconds or an HTTP date. Returns zero if neither is valid. */
    private static Duration parseRetryAfter(Headers headers) {
        String millis = String.join("", headers.values("retry-after-ms"));
        if (millis.matches(NUMBER)) {
            return Duration.ofMillis(Math.round(Double.parseDouble(millis)));
        }
        // OpenAiTransport may have appended a semicolon.
        String retryAfter = String.join("", headers.values("retry-after")).replace(";", "");
        if (retryAfter.matches(NUMBER)) {
            return Duration.ofMillis(Math.round(1000 * Double.parseDouble(retryAfter)));
        }
        try {
            long epochSecond = ZonedDateTime.parse(retryAfter, DateTimeFormatter.RFC_1123_DATE_TIME)
                    .toEpochSecond();
            return Duration.ofMillis(Math.max(0, 1000 * epochSecond - System.currentTimeMillis()));
        } catch (DateTimeParseException e) {
            return Duration.ZERO;
        }
    }
}
