package com.example.lookupagent.extension.demo;

import com.example.lookupagent.text.Json;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.beans.factory.ObjectProvider;
import tools.jackson.databind.JsonNode;

/** Serves the Responses API for {@link OfflineModel}, so that the real SDK and the real loop run. */
final class OfflineResponsesHandler implements HttpHandler {
    private static final Pattern WORD = Pattern.compile("\\p{IsHan}{1,2}|\\s*[^\\s\\p{IsHan}]+|\\s+");
    private static final Duration DELTA_INTERVAL = Duration.ofMillis(25);

    private final Cache<String, OfflineTurn> storedResponses =
            Caffeine.newBuilder().maximumSize(2000).build();

    private final ObjectProvider<OfflineModel> model;

    OfflineResponsesHandler(ObjectProvider<OfflineModel> model) {
        this.model = model;
    }

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        if (exchange.getRequestMethod().equals("DELETE")) {
            String id = exchange.getRequestURI().getPath().replaceFirst(".*/", "");
            if (storedResponses.asMap().remove(id) == null) {
                sendJson(exchange, 404, Map.of("error", Map.of("message", "There is no response " + id)));
            } else {
                sendJson(exchange, 200, Map.of("id", id, "deleted", true));
            }
            return;
        }
        JsonNode request = Json.MAPPER.readTree(exchange.getRequestBody());
        OfflineTurn previousTurn = request.path("previous_response_id").isString()
                ? storedResponses.getIfPresent(
                        request.path("previous_response_id").stringValue())
                : OfflineTurn.NONE;
        if (previousTurn == null) {
            sendJson(exchange, 400, Map.of("error", Map.of("code", "previous_response_not_found")));
            return;
        }
        OfflineTurn turn = previousTurn.applyInput(request.path("input"));
        OfflineModel.Output modelOutput = model.getObject().generateOutput(turn.question(), turn.lookups());
        boolean isStructured = request.path("text").has("format");
        String text = isStructured ? Json.write(modelOutput) : modelOutput.answer();
        String id = "resp_" + UUID.randomUUID();
        if (request.path("store").booleanValue(true)) {
            storedResponses.put(id, turn);
        }
        // No tokens are used, so there is no usage field.
        var response =
                Map.of("id", id, "status", "completed", "model", OfflineModel.NAME, "output", createMessage(text));
        if (request.path("stream").booleanValue(false)) {
            streamResponse(exchange, response, text);
        } else {
            sendJson(exchange, 200, response);
        }
    }

    private static List<JsonNode> createMessage(String text) {
        var content = Map.of("type", "output_text", "text", text, "annotations", List.of());
        return List.of(Json.MAPPER.valueToTree(Map.of(
                "type",
                "message",
                "id",
                "msg_" + UUID.randomUUID(),
                "role",
                "assistant",
                "status",
                "completed",
                "content",
                List.of(content))));
    }

    private static void sendJson(HttpExchange exchange, int status, Object body) throws IOException {
        byte[] json = Json.MAPPER.writeValueAsBytes(body);
        exchange.getResponseHeaders().set("Content-Type", "application/json");
        exchange.sendResponseHeaders(status, json.length);
        exchange.getResponseBody().write(json);
    }

    private static void streamResponse(HttpExchange exchange, Object response, String text) throws IOException {
        exchange.getResponseHeaders().set("Content-Type", "text/event-stream");
        exchange.sendResponseHeaders(200, 0);
        for (Matcher word = WORD.matcher(text); word.find(); ) {
            sendEvent(exchange, Map.of("type", "response.output_text.delta", "delta", word.group()));
            LockSupport.parkNanos(DELTA_INTERVAL.toNanos());
        }
        sendEvent(exchange, Map.of("type", "response.completed", "response", response));
    }

    private static void sendEvent(HttpExchange exchange, Object data) throws IOException {
        exchange.getResponseBody().write(("data: " + Json.write(data) + "\n\n").getBytes(StandardCharsets.UTF_8));
        exchange.getResponseBody().flush();
    }
}
