package com.example.lookupagent.extension.cli;

import static com.example.lookupagent.support.StubResponse.call;
import static com.example.lookupagent.support.StubResponse.httpError;
import static com.example.lookupagent.support.StubResponse.rawResponse;
import static com.example.lookupagent.support.StubResponse.textResponse;
import static com.example.lookupagent.support.StubResponse.toolCallResponse;

import com.example.lookupagent.support.LoopbackServer;
import com.example.lookupagent.support.StubResponse;
import com.example.lookupagent.support.WireFormat;
import com.example.lookupagent.text.Json;
import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A provider that stores responses and counts input tokens, and that can deviate from the protocol in one way. */
final class FaultyProvider implements AutoCloseable {
    enum Fault {
        NONE,
        REJECTS_KEY,
        HAS_NO_CREDIT,
        REPORTS_NO_USAGE,
        CALLS_ONLY_IF_FORCED,
        NEVER_CALLS,
        CALLS_WITH_INVALID_ARGUMENTS,
        REJECTS_TOOL_OUTPUT,
        REJECTS_SERVICE_TOOLS,
        REJECTS_PREFETCH,
        DROPS_PREFETCH,
        IGNORES_CHAIN,
        REJECTS_CHAIN,
        STREAMS_NO_DELTAS,
        IGNORES_SCHEMA,
        HAS_NO_CACHE,
        REJECTS_LONG_PROMPT,
        HAS_NO_DELETE_ROUTE,
        FINDS_NOTHING_TO_DELETE,
        STORES_LATE,
        REJECTS_CHAT_COMPLETIONS,
        REJECTS_DECISIONS
    }

    /** The input tokens of each stored response's chain. */
    final Map<String, Integer> storedTokensById = new ConcurrentHashMap<>();

    final List<JsonNode> requests = new CopyOnWriteArrayList<>();
    volatile Fault fault = Fault.NONE;

    private final Set<String> requestedDeletions = ConcurrentHashMap.newKeySet();
    private final LoopbackServer server = new LoopbackServer(this::handleRequest);

    String url() {
        return server.url() + "/v1";
    }

    private void handleRequest(HttpExchange exchange) throws IOException {
        JsonNode request = Json.MAPPER.readTree(exchange.getRequestBody());
        if (exchange.getRequestMethod().equals("DELETE")) {
            deleteResponse(exchange);
            return;
        }
        requests.add(request);
        Optional<StubResponse> rejection = findRejection(request);
        WireFormat reply = WireFormat.of(rejection.orElseGet(() -> createReply(request)), request);
        send(exchange, rejection.isPresent() ? 400 : 200, reply.contentType(), reply.body());
    }

    private Optional<StubResponse> findRejection(JsonNode request) {
        boolean isRejected = switch (fault) {
            case REJECTS_KEY, HAS_NO_CREDIT -> true;
            case REJECTS_TOOL_OUTPUT -> hasToolOutput(request) && !hasPrefetchedCall(request);
            case REJECTS_SERVICE_TOOLS -> request.path("tools").toString().contains("lookup_ticket");
            case REJECTS_PREFETCH -> hasPrefetchedCall(request);
            case REJECTS_CHAIN -> request.has("previous_response_id");
            case REJECTS_LONG_PROMPT ->
                request.path("instructions").asString("").length() > 4000;
            case REJECTS_CHAT_COMPLETIONS -> request.has("messages");
            case REJECTS_DECISIONS -> request.has("questions");
            default -> false;
        };
        String code = fault == Fault.HAS_NO_CREDIT ? "insufficient_quota" : null;
        return isRejected ? Optional.of(httpError(400, code, null)) : Optional.empty();
    }

    private StubResponse createReply(JsonNode request) {
        if (request.has("questions")) {
            return rawResponse(
                    "{\"answers\":[{\"type\":\"choice\",\"choice\":\"hold\"}],\"usage\":{\"input_tokens\":9}}");
        }
        StubResponse reply;
        if (shouldCallTool(request)) {
            String field = fault == Fault.CALLS_WITH_INVALID_ARGUMENTS ? "other" : "probe_id";
            reply = toolCallResponse(call("lookup_probe", Json.write(Map.of(field, "P-1"))));
        } else if ((request.has("text") || request.has("response_format")) && fault != Fault.IGNORES_SCHEMA) {
            reply = textResponse(Json.write(Map.of("answer", "Certainly.", "status", "out_of_scope")));
        } else {
            reply = textResponse("Certainly.");
        }
        return reply.withBodyCustomizer(response -> recordUsage(request, response))
                .withEvents(events -> events.stream()
                        .filter(event -> fault != Fault.STREAMS_NO_DELTAS || !event.contains("output_text.delta"))
                        .toList());
    }

    private boolean shouldCallTool(JsonNode request) {
        boolean isForced = request.path("tool_choice").asString("").equals("required");
        return request.path("tools").toString().contains("lookup_probe")
                && !hasToolOutput(request)
                && fault != Fault.NEVER_CALLS
                && (isForced || fault != Fault.CALLS_ONLY_IF_FORCED);
    }

    private void recordUsage(JsonNode request, ObjectNode response) {
        boolean isChat = request.has("messages");
        JsonNode items = request.path(isChat ? "messages" : "input");
        int inputTokens = (fault == Fault.DROPS_PREFETCH ? items.path(0) : items)
                        .toString()
                        .length()
                / 4;
        if (fault != Fault.IGNORES_CHAIN) {
            inputTokens += storedTokensById.getOrDefault(
                    request.path("previous_response_id").asString(""), 0);
        }
        if (request.path("store").asBoolean(false)) {
            storedTokensById.put(response.path("id").asString(), inputTokens);
        }
        response.withObject("usage").put(isChat ? "prompt_tokens" : "input_tokens", inputTokens);
        if (fault == Fault.HAS_NO_CACHE) {
            response.withObject("usage").remove("input_tokens_details");
        } else if (fault == Fault.REPORTS_NO_USAGE) {
            response.remove("usage");
        }
    }

    private void deleteResponse(HttpExchange exchange) throws IOException {
        String id = exchange.getRequestURI().getPath().replaceFirst(".*/", "");
        boolean isFirstAttempt = requestedDeletions.add(id);
        if (fault == Fault.HAS_NO_DELETE_ROUTE) {
            send(exchange, 405, "text/plain", "UPSTREAM-MESSAGE");
        } else if (fault == Fault.FINDS_NOTHING_TO_DELETE || (fault == Fault.STORES_LATE && isFirstAttempt)) {
            send(
                    exchange,
                    404,
                    "application/json",
                    Json.write(Map.of("error", Map.of("message", "No response " + id))));
        } else {
            storedTokensById.remove(id);
            send(exchange, 200, "application/json", "{\"deleted\":true}");
        }
    }

    private static boolean hasToolOutput(JsonNode request) {
        return request.findValue("tool_call_id") != null
                || request.path("input").findValuesAsString("type").contains("function_call_output");
    }

    private static boolean hasPrefetchedCall(JsonNode request) {
        return request.path("input").valueStream().anyMatch(item -> item.has("arguments") && !item.has("id"));
    }

    private static void send(HttpExchange exchange, int status, String contentType, String body) throws IOException {
        try (exchange) {
            exchange.getResponseHeaders().set("Content-Type", contentType);
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(body.getBytes(StandardCharsets.UTF_8));
        }
    }

    @Override
    public void close() {
        server.close();
    }
}
