package com.example.lookupagent.extension.mcp;

import com.example.lookupagent.extension.mcp.JsonRpcMessage.Request;
import com.example.lookupagent.extension.mcp.JsonRpcResponse.Failure;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Validates a request's {@code params._meta} and its MCP headers. Every failure requires HTTP status 400. */
final class RequestMetadataValidator {
    private static final String VERSION_KEY = "io.modelcontextprotocol/protocolVersion";
    private static final String CAPABILITIES_KEY = "io.modelcontextprotocol/clientCapabilities";

    private RequestMetadataValidator() {}

    /** An {@code initialize} request without modern metadata starts a legacy handshake, whatever its header is. */
    static boolean isModern(Request request, McpHeaders headers) {
        boolean isHandshake = request.method().equals("initialize")
                && !request.params().path("_meta").has(VERSION_KEY);
        return !isHandshake && ProtocolVersions.MODERN.equals(headers.protocolVersion());
    }

    static Optional<Failure> validateRequest(Request request, McpHeaders headers) {
        JsonNode bodyVersion = request.params().path("_meta").path(VERSION_KEY);
        if (bodyVersion.isString() && !bodyVersion.stringValue().equals(headers.protocolVersion())) {
            return reportHeaderMismatch("MCP-Protocol-Version", VERSION_KEY + " in params._meta");
        }
        return isModern(request, headers) ? validateModernRequest(request, headers) : validateVersion(headers);
    }

    static Optional<Failure> validateVersion(McpHeaders headers) {
        String version = headers.getEffectiveVersion();
        if (ProtocolVersions.ALL.contains(version)) {
            return Optional.empty();
        }
        return Optional.of(new Failure(
                JsonRpcResponse.UNSUPPORTED_PROTOCOL_VERSION,
                "Unsupported protocol version",
                Map.of("supported", ProtocolVersions.ALL, "requested", version)));
    }

    private static Optional<Failure> validateModernRequest(Request request, McpHeaders headers) {
        JsonNode metadata = request.params().path("_meta");
        if (!metadata.path(VERSION_KEY).isString()) {
            return reportInvalidMetadata(VERSION_KEY, "a string");
        }
        if (!metadata.path(CAPABILITIES_KEY).isObject()) {
            return reportInvalidMetadata(CAPABILITIES_KEY, "an object");
        }
        if (!headers.matchesMethod(request.method())) {
            return reportHeaderMismatch("Mcp-Method", "method");
        }
        JsonNode toolName = request.params().path("name");
        if (request.method().equals("tools/call")
                && !(toolName.isString() && headers.matchesName(toolName.stringValue()))) {
            return reportHeaderMismatch("Mcp-Name", "params.name");
        }
        return Optional.empty();
    }

    private static Optional<Failure> reportInvalidMetadata(String key, String expectedType) {
        return Optional.of(
                new Failure(JsonRpcResponse.INVALID_PARAMS, key + " in params._meta must be " + expectedType));
    }

    private static Optional<Failure> reportHeaderMismatch(String headerName, String bodyField) {
        return Optional.of(new Failure(
                JsonRpcResponse.HEADER_MISMATCH,
                "The " + headerName + " header must be present and equal " + bodyField));
    }
}
