package com.example.lookupagent.extension.mcp;

import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** A JSON-RPC message from a client. */
sealed interface JsonRpcMessage {
    /** Returns a string or an integer, or a missing node if the message has no valid id. */
    default JsonNode id() {
        return MissingNode.getInstance();
    }

    /** A message that requires a response. If it has no {@code params}, they are a missing node. */
    record Request(JsonNode id, String method, JsonNode params) implements JsonRpcMessage {}

    /** A message without an id, which gets no response. */
    record Notification() implements JsonRpcMessage {}

    /** Any other JSON value. That includes a response, because this server sends no requests. */
    record Invalid(JsonNode id) implements JsonRpcMessage {}

    static JsonRpcMessage from(JsonNode json) {
        JsonNode id = json.path("id");
        JsonNode method = json.path("method");
        boolean hasValidId = id.isString() || id.isIntegralNumber();
        if (!method.isString() || !json.path("jsonrpc").stringValue("").equals("2.0")) {
            return new Invalid(hasValidId ? id : MissingNode.getInstance());
        }
        if (hasValidId) {
            return new Request(id, method.stringValue(), json.path("params"));
        }
        return id.isMissingNode() ? new Notification() : new Invalid(MissingNode.getInstance());
    }
}
