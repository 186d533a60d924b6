package com.example.lookupagent.extension.cli.eval;

import com.example.lookupagent.answer.Question;
import com.example.lookupagent.extension.cli.support.CommandException;
import com.example.lookupagent.text.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.util.StringUtils;
import tools.jackson.databind.JsonNode;

/** Asks a running service over HTTP, as the caller of one token. */
public final class RemoteService implements AnswerClient.Factory {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

    /** Far beyond the service's default deadline, so that it only ends the wait for a server that hangs. */
    private static final Duration REQUEST_TIMEOUT = Duration.ofMinutes(10);

    private final HttpClient httpClient = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(CONNECT_TIMEOUT)
            .build();
    private final HttpRequest.Builder baseRequest;

    public RemoteService(URI url, @Nullable String token) {
        try {
            baseRequest = HttpRequest.newBuilder(
                            URI.create(StringUtils.trimTrailingCharacter(url.toString(), '/') + "/v1/answers"))
                    .timeout(REQUEST_TIMEOUT)
                    .header(HttpHeaders.CONTENT_TYPE, MediaType.APPLICATION_JSON_VALUE)
                    .header(HttpHeaders.ACCEPT, MediaType.APPLICATION_JSON_VALUE);
            if (token != null) {
                baseRequest.header(HttpHeaders.AUTHORIZATION, "Bearer " + token);
            }
        } catch (IllegalArgumentException e) {
            // The exception's message would quote the token.
            throw new CommandException("--url must look like https://agent.example, and EVAL_TOKEN must be one line.");
        }
    }

    @Override
    public AnswerClient createClient(String caseName, @Nullable Map<String, Object> claims) {
        if (claims != null) {
            throw new CommandException("The case " + caseName + " has `as`, but with --url the caller is that of"
                    + " EVAL_TOKEN. Remove the key, or run without --url.");
        }
        return this::postQuestion;
    }

    private JsonNode postQuestion(Question question) {
        HttpResponse<String> response = send(baseRequest
                .copy()
                .POST(HttpRequest.BodyPublishers.ofString(Json.write(question)))
                .build());
        JsonNode body = Json.parse(response.body());
        HttpStatus status = HttpStatus.resolve(response.statusCode());
        boolean isFromAnswerEndpoint = body.has("answer") || (body.has("code") && status != HttpStatus.NOT_FOUND);
        if (status == HttpStatus.UNAUTHORIZED || !isFromAnswerEndpoint) {
            throw new CommandException(
                    "The service returned status " + response.statusCode() + ". Check --url and EVAL_TOKEN.");
        }
        return body;
    }

    private HttpResponse<String> send(HttpRequest request) {
        try {
            return httpClient.send(request, HttpResponse.BodyHandlers.ofString());
        } catch (IOException e) {
            throw new CommandException("No response from %s: %s. Start the service, or check --url."
                    .formatted(request.uri().getHost(), e.getClass().getSimpleName()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }
}
