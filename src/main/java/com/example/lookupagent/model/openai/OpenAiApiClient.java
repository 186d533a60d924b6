package com.example.lookupagent.model.openai;

import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.model.Deadline;
import com.example.lookupagent.model.ModelFailure;
import com.example.lookupagent.text.Json;
import com.openai.client.OpenAIClient;
import com.openai.client.okhttp.OpenAIOkHttpClient;
import com.openai.core.LogLevel;
import com.openai.core.Timeout;
import com.openai.core.http.HttpResponse;
import com.openai.credential.Credential;
import com.openai.errors.OpenAIServiceException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;

/** Configures the SDK's client, which the Responses, Chat Completions and Decisions adapters share. */
@Component
public class OpenAiApiClient implements AutoCloseable {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration NO_TIMEOUT = Duration.ZERO;

    private final OpenAiTransport transport;
    private final OpenAIClient client;
    private final OpenAIClient streamingClient;

    /** A {@link Credential} bean, such as one that refreshes a token, replaces the API key. */
    OpenAiApiClient(
            OpenAiProperties properties,
            ModelProperties modelProperties,
            Optional<Credential> credential,
            Optional<SslBundles> sslBundles) {
        properties.validate(credential.isPresent());
        transport = new OpenAiTransport(properties, sslBundles, modelProperties.getMaxResponseBytes());
        var builder = OpenAIOkHttpClient.builder()
                .jsonMapper(SdkJson.MAPPER)
                .okHttpClient(transport.getHttpClient())
                .baseUrl(properties.baseUrl())
                .timeout(createTimeout(modelProperties.timeout(), NO_TIMEOUT))
                // The SDK would retry an exhausted quota, and its attempts would multiply with RetryingModel's.
                .maxRetries(0)
                // Otherwise OPENAI_LOG=debug prints questions and answers.
                .logLevel(LogLevel.OFF)
                .disableTelemetry(true);
        credential.ifPresentOrElse(builder::credential, () -> builder.apiKey(properties.apiKey()));
        properties.getHeaders().forEach(header -> builder.putHeader(header.getKey(), header.getValue()));
        client = builder.build();
        // A stream is limited only by the idle timeout and the deadline.
        streamingClient =
                client.withOptions(options -> options.timeout(createTimeout(NO_TIMEOUT, modelProperties.timeout())));
    }

    /** Sends a request, and returns once the response headers have arrived. The caller closes the response. */
    <T extends HttpResponse> T send(
            Deadline deadline, boolean isStreaming, Function<OpenAIClient.WithRawResponse, T> request) {
        return transport.execute(
                deadline, () -> request.apply((isStreaming ? streamingClient : client).withRawResponse()));
    }

    /** Returns false if the API reports that the response does not exist. Throws unless the deletion is confirmed. */
    @SuppressWarnings("MustBeClosedChecker") // The result of send() is closed.
    boolean deleteResponse(String responseId, Deadline deadline) {
        try (HttpResponse response =
                send(deadline, /* isStreaming= */ false, sdk -> sdk.responses().delete(responseId))) {
            if (!confirmsDeletion(new String(response.body().readAllBytes(), StandardCharsets.UTF_8))) {
                throw new ModelFailure(ErrorCode.MODEL_REJECTED, ModelFailure.Kind.OTHER);
            }
            return true;
        } catch (OpenAIServiceException e) {
            if (OpenAiErrors.isResponseNotFound(e, responseId)) {
                return false;
            }
            throw OpenAiErrors.fromServiceException(e);
        } catch (IOException e) {
            throw OpenAiErrors.fromConnectionFailure(e, deadline);
        }
    }

    @Override
    public void close() {
        client.close();
        transport.close();
    }

    /** The SDK has no type for this body. A gateway without the route may send status 200 with HTML or an error. */
    private static boolean confirmsDeletion(String body) {
        if (body.isEmpty()) {
            return true;
        }
        JsonNode json = Json.parse(body);
        return json.isObject()
                && !json.hasNonNull("error")
                && json.path("deleted").booleanValue(true);
    }

    private static Timeout createTimeout(Duration requestTimeout, Duration idleTimeout) {
        return Timeout.builder()
                .connect(CONNECT_TIMEOUT)
                .request(requestTimeout)
                .read(idleTimeout)
                .write(idleTimeout)
                .build();
    }
}
