package com.example.lookupagent.extension.mcp;

import com.example.lookupagent.text.Json;
import java.util.HashMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The result or the error of a JSON-RPC request. */
sealed interface JsonRpcResponse {
    int PARSE_ERROR = -32700;
    int INVALID_REQUEST = -32600;
    int METHOD_NOT_FOUND = -32601;
    int INVALID_PARAMS = -32602;

    // MCP defines these two.
    int HEADER_MISMATCH = -32020;
    int UNSUPPORTED_PROTOCOL_VERSION = -32022;

    record Success(Map<String, Object> result) implements JsonRpcResponse {
        Success withFields(Map<String, Object> fields) {
            Map<String, Object> merged = new HashMap<>(result);
            merged.putAll(fields);
            return new Success(merged);
        }
    }

    record Failure(int code, String message, Map<String, Object> data) implements JsonRpcResponse {
        Failure(int code, String message) {
            this(code, message, Map.of());
        }
    }

    /** Returns the response message. It has no id if {@code id} is a missing node. */
    default ObjectNode toJson(JsonNode id) {
        ObjectNode json = Json.createObject().put("jsonrpc", "2.0");
        if (!id.isMissingNode()) {
            json.set("id", id);
        }
        switch (this) {
            case Success(var result) -> json.putPOJO("result", result);
            case Failure(int code, String message, var data) -> {
                ObjectNode error = json.putObject("error").put("code", code).put("message", message);
                if (!data.isEmpty()) {
                    error.putPOJO("data", data);
                }
            }
        }
        return json;
    }
}
