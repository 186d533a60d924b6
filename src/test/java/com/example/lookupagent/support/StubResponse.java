package com.example.lookupagent.support;

import com.example.lookupagent.text.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import tools.jackson.databind.node.ObjectNode;

/** An API-independent model response. {@link WireFormat} serializes it for the API that the request uses. */
public final class StubResponse {
    public record Call(String name, String arguments, boolean async) {
        public Call asAsync() {
            return new Call(name, arguments, true);
        }
    }

    record Message(String text, String phase) {}

    final List<Message> messages = new ArrayList<>();
    final List<Call> calls = new ArrayList<>();
    final Map<String, String> headers = new HashMap<>();
    String refusal;
    String incompleteReason;
    String rawBody;
    int status = 200;
    int delayMillis;
    int chunkedDurationMillis;
    Consumer<ObjectNode> bodyCustomizer = reply -> {};
    UnaryOperator<List<String>> eventTransformer = UnaryOperator.identity();

    private StubResponse() {}

    public static StubResponse textResponse(String text) {
        return new StubResponse().withMessage(text, null);
    }

    public static StubResponse textResponse(String text, String phase) {
        return new StubResponse().withMessage(text, phase);
    }

    public static StubResponse toolCallResponse(Call... calls) {
        return new StubResponse().withToolCalls(calls);
    }

    public static StubResponse refusalResponse() {
        StubResponse stub = new StubResponse();
        stub.refusal = "UPSTREAM-MESSAGE";
        return stub;
    }

    public static StubResponse rawResponse(String body) {
        StubResponse stub = new StubResponse();
        stub.rawBody = body;
        return stub;
    }

    public static StubResponse httpError(int status, String code, String param) {
        ObjectNode error = Json.MAPPER
                .createObjectNode()
                .put("message", "UPSTREAM-MESSAGE")
                .put("code", code)
                .put("param", param);
        return rawResponse(Json.write(Map.of("error", error))).withStatus(status);
    }

    public static StubResponse serverError() {
        return httpError(500, null, null);
    }

    public static Call call(String name, String arguments) {
        return new Call(name, arguments, false);
    }

    public static Call ticket(String id) {
        return call("lookup_ticket", Json.write(Map.of("ticket_id", id)));
    }

    public StubResponse withMessage(String text, String phase) {
        messages.add(new Message(text, phase));
        return this;
    }

    public StubResponse withToolCalls(Call... toolCalls) {
        calls.addAll(List.of(toolCalls));
        return this;
    }

    public StubResponse withIncompleteReason(String reason) {
        incompleteReason = reason;
        return this;
    }

    public StubResponse withStatus(int status) {
        this.status = status;
        return this;
    }

    public StubResponse withHeader(String name, String value) {
        headers.put(name, value);
        return this;
    }

    public StubResponse withDelay(int millis) {
        delayMillis = millis;
        return this;
    }

    /** Sends the body in 20 chunks over {@code millis} milliseconds. */
    public StubResponse withChunkedDelay(int millis) {
        chunkedDurationMillis = millis;
        return this;
    }

    public StubResponse withBodyCustomizer(Consumer<ObjectNode> bodyCustomizer) {
        this.bodyCustomizer = bodyCustomizer;
        return this;
    }

    /** Transforms the list of SSE data payloads before it is sent. */
    public StubResponse withEvents(UnaryOperator<List<String>> eventTransformer) {
        this.eventTransformer = eventTransformer;
        return this;
    }
}
