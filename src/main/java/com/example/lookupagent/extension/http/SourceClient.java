package com.example.lookupagent.extension.http;

import com.example.lookupagent.extension.http.SourceException.Kind;
import com.example.lookupagent.security.Caller;
import com.example.lookupagent.text.Folding;
import io.github.resilience4j.circuitbreaker.CallNotPermittedException;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.retry.Retry;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.client.ClientHttpResponse;
import org.springframework.web.client.RestClient;

/** Sends requests to one source, through its retry and its circuit breaker. */
final class SourceClient {
    private static final int MAX_BODY_BYTES = 4 * 1024 * 1024;

    private final String name;
    private final SourceProperties.Source source;
    private final RestClient restClient;
    private final Retry retry;
    private final CircuitBreaker circuitBreaker;

    SourceClient(
            String name,
            SourceProperties.Source source,
            RestClient restClient,
            Retry retry,
            CircuitBreaker circuitBreaker) {
        this.name = name;
        this.source = source;
        this.restClient = restClient;
        this.retry = retry;
        this.circuitBreaker = circuitBreaker;
    }

    String getName() {
        return name;
    }

    boolean forwardsToken() {
        return source.forwardToken();
    }

    SourceResponse get(String pathAndQuery, Caller caller) {
        return execute(() -> restClient.get().uri(resolve(pathAndQuery)), caller);
    }

    SourceResponse post(String pathAndQuery, byte[] json, Caller caller) {
        return execute(
                () -> restClient
                        .post()
                        .uri(resolve(pathAndQuery))
                        .contentType(MediaType.APPLICATION_JSON)
                        .contentLength(json.length)
                        .body(json),
                caller);
    }

    /** Requests the base URL with the source's own credentials, and on behalf of no caller. */
    SourceResponse getBaseUrl() {
        return execute(() -> restClient.get().uri(resolve("")), null);
    }

    /** Converts an exception of the HTTP or OAuth client, whose message may contain a URL or a response. */
    static SourceException sanitize(Exception failure) {
        boolean isTimeout =
                failure instanceof HttpTimeoutException && !(failure instanceof HttpConnectTimeoutException);
        String description = "no response, "
                + NestedExceptionUtils.getMostSpecificCause(failure).getClass().getSimpleName();
        if (Thread.currentThread().isInterrupted()) {
            return new SourceException(Kind.UNUSABLE_RESPONSE, "no response, the lookup has ended");
        }
        return new SourceException(
                failure instanceof IOException && !isTimeout ? Kind.TRANSIENT : Kind.OUTAGE, description);
    }

    private URI resolve(String pathAndQuery) {
        return URI.create(source.getBaseUrl() + pathAndQuery);
    }

    private SourceResponse execute(Supplier<RestClient.RequestHeadersSpec<?>> request, @Nullable Caller caller) {
        Supplier<SourceResponse> attempt = () -> request.get()
                .headers(headers -> addHeaders(headers, caller))
                .exchangeForRequiredValue((_, response) -> readResponse(response));
        try {
            return retry.executeSupplier(circuitBreaker.decorateSupplier(attempt));
        } catch (CallNotPermittedException e) {
            throw new SourceException(Kind.OUTAGE, "no request, the circuit breaker is open");
        }
    }

    private void addHeaders(HttpHeaders headers, @Nullable Caller caller) {
        headers.setAccept(List.of(MediaType.APPLICATION_JSON));
        source.headers().forEach((header, value) -> headers.set(header, Folding.trim(value)));
        if (source.forwardToken() && caller != null) {
            headers.setBearerAuth(caller.bearerToken());
        }
    }

    private static SourceResponse readResponse(ClientHttpResponse response) {
        // Closing the stream aborts an oversized body, which closing the response would read to its end.
        try (InputStream stream = response.getBody()) {
            int status = response.getStatusCode().value();
            if (status == HttpStatus.TOO_MANY_REQUESTS.value() || status == HttpStatus.SERVICE_UNAVAILABLE.value()) {
                throw new SourceException(Kind.TRANSIENT, "status " + status, getRetryAfter(response.getHeaders()));
            }
            if (response.getStatusCode().is5xxServerError()) {
                throw new SourceException(Kind.OUTAGE, "status " + status);
            }
            byte[] body = stream.readNBytes(MAX_BODY_BYTES + 1);
            if (body.length > MAX_BODY_BYTES) {
                throw SourceException.unusable(status, "the body is larger than 4 MiB");
            }
            return new SourceResponse(status, response.getHeaders(), body);
        } catch (IOException e) {
            throw new SourceException(
                    Kind.OUTAGE, "the body was incomplete, " + e.getClass().getSimpleName());
        }
    }

    /** Shopify sends fractional seconds. A date is not worth waiting for. */
    private static Duration getRetryAfter(HttpHeaders headers) {
        String value =
                Objects.toString(headers.getFirst(HttpHeaders.RETRY_AFTER), "0").strip();
        return value.matches("\\d{1,6}(\\.\\d+)?")
                ? Duration.ofMillis(Math.round(1000 * Double.parseDouble(value)))
                : Duration.ofDays(1);
    }
}
