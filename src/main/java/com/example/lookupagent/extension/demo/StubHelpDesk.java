package com.example.lookupagent.extension.demo;

import com.example.lookupagent.text.Json;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.springframework.context.annotation.Profile;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;

/** Receives the handoff webhook, and keeps its body briefly so that the page can show it. It does not verify the signature. */
@Component
@Profile("demo")
class StubHelpDesk implements HttpHandler {
    private static final int NO_RESPONSE_BODY = -1;

    private final Cache<String, JsonNode> ticketsByTraceId = Caffeine.newBuilder()
            .maximumSize(100)
            .expireAfterWrite(Duration.ofMinutes(1))
            .build();

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        JsonNode ticket = Json.MAPPER.readTree(exchange.getRequestBody());
        ticketsByTraceId.put(ticket.path("trace_id").stringValue(""), ticket);
        exchange.sendResponseHeaders(HttpStatus.NO_CONTENT.value(), NO_RESPONSE_BODY);
    }

    Optional<JsonNode> findTicket(String traceId) {
        return Optional.ofNullable(ticketsByTraceId.getIfPresent(traceId));
    }
}
