package com.example.lookupagent.support;

import static com.github.tomakehurst.wiremock.client.WireMock.aResponse;
import static com.github.tomakehurst.wiremock.client.WireMock.any;
import static com.github.tomakehurst.wiremock.client.WireMock.anyUrl;
import static com.github.tomakehurst.wiremock.core.WireMockConfiguration.options;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.text.Json;
import com.github.tomakehurst.wiremock.WireMockServer;
import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import com.github.tomakehurst.wiremock.extension.ResponseDefinitionTransformerV2;
import com.github.tomakehurst.wiremock.http.Request;
import com.github.tomakehurst.wiremock.http.ResponseDefinition;
import com.github.tomakehurst.wiremock.stubbing.ServeEvent;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import tools.jackson.databind.JsonNode;

/**
 * A WireMock stub of the OpenAI API that returns enqueued responses in order. An unused response or an unexpected
 * request fails the test.
 */
public final class ScriptedModel implements ResponseDefinitionTransformerV2 {
    /** A received request and the reply that the stub returned for it. */
    public record RecordedRequest(
            String path,
            com.github.tomakehurst.wiremock.http.HttpHeaders headers,
            JsonNode body,
            JsonNode reply,
            long nanos) {
        public String header(String name) {
            return headers.getHeader(name).firstValue();
        }

        public String responseId() {
            return reply.path("id").asString();
        }

        public List<String> callIdsOfReply() {
            return reply.has("choices")
                    ? reply.at("/choices/0/message/tool_calls").findValuesAsString("id")
                    : reply.path("output").findValuesAsString("call_id");
        }

        /** Returns the request's tool outputs by call ID, in order, for either API. */
        public Map<String, JsonNode> outputs() {
            Map<String, JsonNode> outputs = new LinkedHashMap<>();
            for (JsonNode item : body.path(body.has("messages") ? "messages" : "input")) {
                if (item.has("output")) {
                    outputs.put(
                            item.path("call_id").asString(),
                            Json.MAPPER.readTree(item.path("output").asString()));
                } else if (item.has("tool_call_id")) {
                    outputs.put(
                            item.path("tool_call_id").asString(),
                            Json.MAPPER.readTree(item.path("content").asString()));
                }
            }
            return outputs;
        }
    }

    public final List<RecordedRequest> requests = new CopyOnWriteArrayList<>();
    public final Set<String> deletedIds = ConcurrentHashMap.newKeySet();
    private final Queue<StubResponse> responseQueue = new ConcurrentLinkedQueue<>();
    private final AtomicInteger unexpectedRequestCount = new AtomicInteger();
    private final WireMockServer server;
    /** The number of further DELETE requests to accept. Later ones get status 500. */
    public final AtomicInteger remainingSuccessfulDeletes = new AtomicInteger(Integer.MAX_VALUE);
    /** If not null, the response to DELETE requests instead of the default one. */
    public volatile StubResponse deleteResponseOverride;

    ScriptedModel() {
        server = new WireMockServer(options()
                .bindAddress("127.0.0.1")
                .dynamicPort()
                .containerThreads(300)
                .gzipDisabled(true)
                .http2PlainDisabled(true)
                .disableRequestJournal()
                .extensions(this));
        server.start();
        server.stubFor(any(anyUrl()).willReturn(aResponse()));
    }

    public int port() {
        return server.port();
    }

    public void enqueue(StubResponse... responses) {
        responseQueue.addAll(List.of(responses));
    }

    public RecordedRequest request(int index) {
        return requests.get(index);
    }

    void verifyAndReset() {
        int unusedCount = responseQueue.size();
        responseQueue.clear();
        requests.clear();
        deleteResponseOverride = null;
        remainingSuccessfulDeletes.set(Integer.MAX_VALUE);
        assertThat(Map.of(
                        "unused stub responses",
                        unusedCount,
                        "unexpected requests",
                        unexpectedRequestCount.getAndSet(0)))
                .allSatisfy((description, count) ->
                        assertThat(count).as(description).isZero());
    }

    @Override
    public ResponseDefinition transform(ServeEvent event) {
        Request request = event.getRequest();
        if (request.getMethod().getName().equals("DELETE")) {
            String id = request.getUrl().replaceFirst(".*/", "");
            if (remainingSuccessfulDeletes.getAndDecrement() <= 0) {
                return aResponse().withStatus(500).build();
            }
            StubResponse reply = deleteResponseOverride != null
                    ? deleteResponseOverride
                    : deletedIds.add(id)
                            ? StubResponse.rawResponse("{\"deleted\":true}")
                            : StubResponse.rawResponse(
                                            "{\"error\":{\"message\":\"Response with id '" + id + "' not found.\"}}")
                                    .withStatus(404);
            return aResponse()
                    .withStatus(reply.status)
                    .withBody(reply.rawBody.replace("ID", id))
                    .build();
        }
        StubResponse stub = responseQueue.poll();
        if (stub == null) {
            unexpectedRequestCount.incrementAndGet();
            return aResponse().withStatus(400).build();
        }
        JsonNode body = Json.MAPPER.readTree(request.getBody());
        WireFormat wireFormat = WireFormat.of(stub, body);
        requests.add(new RecordedRequest(
                request.getUrl(), request.getHeaders(), body, wireFormat.responseJson(), System.nanoTime()));
        ResponseDefinitionBuilder response = aResponse()
                .withStatus(stub.status)
                .withHeader("Content-Type", wireFormat.contentType())
                .withHeader("x-request-id", "req_" + requests.size())
                .withBody(wireFormat.body().getBytes(StandardCharsets.UTF_8))
                .withFixedDelay(stub.delayMillis);
        stub.headers.forEach(response::withHeader);
        return (stub.chunkedDurationMillis == 0
                        ? response
                        : response.withChunkedDribbleDelay(20, stub.chunkedDurationMillis))
                .build();
    }

    @Override
    public String getName() {
        return "script";
    }
}
