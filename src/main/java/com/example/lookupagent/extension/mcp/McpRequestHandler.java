package com.example.lookupagent.extension.mcp;

import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.extension.mcp.JsonRpcMessage.Request;
import com.example.lookupagent.extension.mcp.JsonRpcResponse.Failure;
import com.example.lookupagent.extension.mcp.JsonRpcResponse.Success;
import com.example.lookupagent.model.Deadline;
import com.example.lookupagent.security.Caller;
import com.example.lookupagent.text.Json;
import com.example.lookupagent.tool.ToolRegistry;
import com.example.lookupagent.tool.ToolSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;

/** Implements the MCP methods of a server that has only tools. */
@Component
@ConditionalOnBooleanProperty("agent.mcp.enabled")
class McpRequestHandler {
    static final String LISTEN_METHOD = "subscriptions/listen";

    private static final String SERVER_INFO_KEY = "io.modelcontextprotocol/serverInfo";
    private static final String SUBSCRIPTION_ID_KEY = "io.modelcontextprotocol/subscriptionId";
    private static final Map<String, Object> CAPABILITIES = Map.of("tools", Map.of("listChanged", false));
    private static final Failure UNKNOWN_METHOD = new Failure(JsonRpcResponse.METHOD_NOT_FOUND, "Method not found");

    /** The tool list depends on the caller's token, and otherwise changes only with a deployment. */
    private static final Map<String, Object> CACHE_HINTS = Map.of("ttlMs", 60_000, "cacheScope", "private");

    private final ToolRegistry toolRegistry;
    private final DirectLookupService lookupService;
    private final Map<String, String> serverInfo;

    McpRequestHandler(ToolRegistry toolRegistry, DirectLookupService lookupService, Environment environment) {
        this.toolRegistry = toolRegistry;
        this.lookupService = lookupService;
        this.serverInfo = Map.of("name", environment.getRequiredProperty("spring.application.name"), "version", "1");
    }

    JsonRpcResponse handleLegacyRequest(Request request, Caller caller, Deadline deadline) {
        return switch (request.method()) {
            case "initialize" -> initialize(request.params());
            case "ping" -> new Success(Map.of());
            case "tools/list" -> listTools(caller);
            case "tools/call" -> callTool(request.params(), caller, deadline);
            default -> UNKNOWN_METHOD;
        };
    }

    JsonRpcResponse handleModernRequest(Request request, Caller caller, Deadline deadline) {
        Map<String, Object> metadata = new HashMap<>(Map.of(SERVER_INFO_KEY, serverInfo));
        JsonRpcResponse response = switch (request.method()) {
            case "server/discover" ->
                new Success(Map.of("supportedVersions", ProtocolVersions.ALL, "capabilities", CAPABILITIES))
                        .withFields(CACHE_HINTS);
            case "tools/list" ->
                request.params().hasNonNull("cursor")
                        ? new Failure(JsonRpcResponse.INVALID_PARAMS, "params.cursor is invalid: the list has one page")
                        : listTools(caller).withFields(CACHE_HINTS);
            case "tools/call" -> callTool(request.params(), caller, deadline);
            case LISTEN_METHOD -> {
                // The server has no notifications to send, so this result ends the subscription immediately.
                metadata.put(SUBSCRIPTION_ID_KEY, request.id());
                yield new Success(Map.of());
            }
            default -> UNKNOWN_METHOD;
        };
        return response instanceof Success success
                ? success.withFields(Map.of("resultType", "complete", "_meta", metadata))
                : response;
    }

    /** Returns the mandatory first message of a subscription. It accepts none of the requested notification types. */
    static JsonNode createAcknowledgement(Request request) {
        return Json.createObject()
                .put("jsonrpc", "2.0")
                .put("method", "notifications/subscriptions/acknowledged")
                .putPOJO(
                        "params",
                        Map.of("notifications", Map.of(), "_meta", Map.of(SUBSCRIPTION_ID_KEY, request.id())));
    }

    /** A client that requests any other version is offered the newest one that has this handshake. */
    private JsonRpcResponse initialize(JsonNode params) {
        JsonNode requested = params.path("protocolVersion");
        if (!requested.isString()) {
            return new Failure(JsonRpcResponse.INVALID_PARAMS, "params.protocolVersion must be a string");
        }
        String version = ProtocolVersions.LEGACY.contains(requested.stringValue())
                ? requested.stringValue()
                : ProtocolVersions.LEGACY.getFirst();
        return new Success(Map.of("protocolVersion", version, "capabilities", CAPABILITIES, "serverInfo", serverInfo));
    }

    private Success listTools(Caller caller) {
        List<Map<String, Object>> tools = toolRegistry.getOfferedTools(caller).stream()
                .map(McpRequestHandler::describeTool)
                .toList();
        return new Success(Map.of("tools", tools));
    }

    private static Map<String, Object> describeTool(ToolSpec tool) {
        return Map.of(
                "name", tool.name(),
                "description", tool.description(),
                "inputSchema", tool.parameters(),
                "annotations", Map.of("readOnlyHint", true, "openWorldHint", false));
    }

    /** An unknown tool is a protocol error. Any other failure is a result with isError, which the client's model reads. */
    private JsonRpcResponse callTool(JsonNode params, Caller caller, Deadline deadline) {
        JsonNode name = params.path("name");
        if (!name.isString()) {
            return new Failure(JsonRpcResponse.INVALID_PARAMS, "params.name must be a string");
        }
        JsonNode arguments = params.hasNonNull("arguments") ? params.path("arguments") : Json.createObject();
        try {
            JsonNode result = lookupService
                    .executeLookup(name.stringValue(), arguments, caller, deadline)
                    .result();
            return new Success(Map.of(
                    "structuredContent", result, "content", createTextContent(Json.write(result)), "isError", false));
        } catch (ProblemException problem) {
            return problem.code() == ErrorCode.FORBIDDEN
                    ? new Failure(JsonRpcResponse.INVALID_PARAMS, "Unknown tool")
                    : new Success(Map.of("content", createTextContent(formatProblem(problem)), "isError", true));
        }
    }

    private static String formatProblem(ProblemException problem) {
        String message = problem.code().label() + ": " + problem.detail();
        Long retryAfterSeconds = problem.retryAfterSeconds();
        return retryAfterSeconds == null ? message : message + " Wait " + retryAfterSeconds + " seconds.";
    }

    private static List<Map<String, String>> createTextContent(String text) {
        return List.of(Map.of("type", "text", "text", text));
    }
}
