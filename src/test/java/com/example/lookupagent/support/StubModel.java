package com.example.lookupagent.support;

import com.example.lookupagent.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * A zero-latency stub model for benchmarks and AOT training. It calls {@code lookup_ticket} for each ticket ID in the
 * question, then echoes the results.
 */
public final class StubModel implements AutoCloseable {
    private static final Pattern TICKET_ID_PATTERN = Pattern.compile("(T)[- ](\\d{4})");
    private static final String ROUTING_DECISION_JSON =
            "{\"answers\":[{\"type\":\"choice\",\"choice\":\"lookup\",\"confidence\":1}]}";

    private final LoopbackServer server = new LoopbackServer(exchange -> {
        JsonNode request = Json.MAPPER.readTree(exchange.getRequestBody());
        WireFormat reply = WireFormat.of(
                request.has("tools") ? createResponse(request) : StubResponse.rawResponse(ROUTING_DECISION_JSON),
                request);
        LoopbackServer.send(exchange, reply.contentType(), reply.body());
    });

    public String url() {
        return server.url();
    }

    private static StubResponse createResponse(JsonNode request) {
        String question = "";
        List<String> results = new ArrayList<>();
        for (JsonNode item : request.path(request.has("messages") ? "messages" : "input")) {
            if (item.path("role").asString("").equals("user")) {
                question = item.path("content").asString();
                results.clear();
            } else if (item.has("output") || item.has("tool_call_id")) {
                results.add(item.path(item.has("output") ? "output" : "content").asString());
            }
        }
        String toolResults = String.join(" ", results);
        StubResponse.Call[] calls = TICKET_ID_PATTERN
                .matcher(question)
                .results()
                .map(id -> id.group(1) + "-" + id.group(2))
                .filter(id -> !toolResults.contains(id))
                .map(StubResponse::ticket)
                .toArray(StubResponse.Call[]::new);
        if (calls.length > 0) {
            return StubResponse.toolCallResponse(calls);
        }
        boolean structured = request.has("text") || request.has("response_format");
        return StubResponse.textResponse(
                structured
                        ? Json.write(Map.of("answer", "Found: " + toolResults, "status", "found"))
                        : "Found: " + toolResults);
    }

    @Override
    public void close() {
        server.close();
    }
}
