package com.example.lookupagent.extension.http;

import com.example.lookupagent.support.LoopbackServer;
import com.sun.net.httpserver.Headers;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;

/** An HTTP API on loopback that records requests and answers from a queue of responses for each path prefix. */
final class StubApi implements AutoCloseable {
    record Request(String uri, Headers headers, String body) {}

    /** A status of 0 closes the connection without a response. */
    record Reply(int status, String body, Map<String, String> headers, Duration delay) {
        static Reply of(int status, String json) {
            return new Reply(status, json.replace('\'', '"'), Map.of(), Duration.ZERO);
        }

        Reply withHeader(String name, String value) {
            return new Reply(status, body, Map.of(name, value), delay);
        }

        Reply withDelay(Duration otherDelay) {
            return new Reply(status, body, headers, otherDelay);
        }
    }

    final List<Request> requests = new CopyOnWriteArrayList<>();

    private final Map<String, Deque<Reply>> replies = new ConcurrentHashMap<>();
    private final LoopbackServer server = new LoopbackServer(exchange -> {
        try (exchange) {
            String uri = exchange.getRequestURI().toString();
            requests.add(new Request(
                    uri,
                    exchange.getRequestHeaders(),
                    new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8)));
            Reply reply = takeReply(uri);
            LockSupport.parkNanos(reply.delay().toNanos());
            if (reply.status() > 0) {
                byte[] body = reply.body().getBytes(StandardCharsets.UTF_8);
                exchange.getResponseHeaders().set("Content-Type", "application/json");
                reply.headers().forEach(exchange.getResponseHeaders()::set);
                exchange.sendResponseHeaders(reply.status(), body.length == 0 ? -1 : body.length);
                exchange.getResponseBody().write(body);
            }
        }
    });

    String getUrl() {
        return server.url();
    }

    /** The last reply is repeated. */
    void stub(String pathPrefix, Reply... sequence) {
        replies.put(pathPrefix, new ArrayDeque<>(List.of(sequence)));
    }

    void reset() {
        requests.clear();
        replies.clear();
    }

    private synchronized Reply takeReply(String uri) {
        return replies.entrySet().stream()
                .filter(stub -> uri.startsWith(stub.getKey()))
                .max(Comparator.comparingInt(stub -> stub.getKey().length()))
                .map(Map.Entry::getValue)
                .map(queue -> queue.size() > 1 ? queue.removeFirst() : queue.getFirst())
                .orElse(Reply.of(404, "{}"));
    }

    @Override
    public void close() {
        server.close();
    }
}
