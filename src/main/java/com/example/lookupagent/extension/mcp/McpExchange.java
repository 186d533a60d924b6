package com.example.lookupagent.extension.mcp;

import com.example.lookupagent.extension.mcp.JsonRpcMessage.Invalid;
import com.example.lookupagent.extension.mcp.JsonRpcMessage.Notification;
import com.example.lookupagent.extension.mcp.JsonRpcMessage.Request;
import com.example.lookupagent.extension.mcp.JsonRpcResponse.Failure;
import com.example.lookupagent.extension.mcp.JsonRpcResponse.Success;
import com.example.lookupagent.model.Deadline;
import com.example.lookupagent.security.Caller;
import com.example.lookupagent.text.Json;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.NullNode;

/** Converts the body of one POST to its HTTP response, by the transport rules of the request's protocol version. */
final class McpExchange {
    /** Bounds the memory of a response, which holds all results of the batch. */
    static final int MAX_BATCH_SIZE = 20;

    private static final Failure INVALID_MESSAGE =
            new Failure(JsonRpcResponse.INVALID_REQUEST, "Invalid message format");

    private final McpRequestHandler requestHandler;
    private final McpHeaders headers;
    private final Caller caller;
    private final Deadline deadline;

    McpExchange(McpRequestHandler requestHandler, McpHeaders headers, Caller caller, Deadline deadline) {
        this.requestHandler = requestHandler;
        this.headers = headers;
        this.caller = caller;
        this.deadline = deadline;
    }

    ResponseEntity<byte[]> processBody(String body) {
        JsonNode json = Json.parse(body);
        if (json.isMissingNode()) {
            return rejectBody(
                    new Failure(JsonRpcResponse.PARSE_ERROR, "The body must be one JSON value without duplicate keys"));
        }
        if (json.isArray()) {
            return processBatch(json);
        }
        return switch (JsonRpcMessage.from(json)) {
            case Request request -> processRequest(request);
            case Notification _ ->
                RequestMetadataValidator.validateVersion(headers)
                        .map(this::rejectBody)
                        .orElseGet(() -> ResponseEntity.accepted().build());
            case Invalid(JsonNode id) -> createJsonResponse(HttpStatus.BAD_REQUEST, formatFailure(INVALID_MESSAGE, id));
        };
    }

    private ResponseEntity<byte[]> processRequest(Request request) {
        Optional<Failure> violation = RequestMetadataValidator.validateRequest(request, headers);
        if (violation.isPresent()) {
            return createJsonResponse(HttpStatus.BAD_REQUEST, violation.get().toJson(request.id()));
        }
        if (!RequestMetadataValidator.isModern(request, headers)) {
            JsonRpcResponse response = requestHandler.handleLegacyRequest(request, caller, deadline);
            return createJsonResponse(HttpStatus.OK, response.toJson(request.id()));
        }
        JsonRpcResponse response = requestHandler.handleModernRequest(request, caller, deadline);
        JsonNode json = response.toJson(request.id());
        return switch (response) {
            case Failure failure
            when failure.code() == JsonRpcResponse.METHOD_NOT_FOUND -> createJsonResponse(HttpStatus.NOT_FOUND, json);
            case Success _
            when request.method().equals(McpRequestHandler.LISTEN_METHOD) ->
                createEventStream(List.of(McpRequestHandler.createAcknowledgement(request), json));
            default -> createJsonResponse(HttpStatus.OK, json);
        };
    }

    /** Runs the requests sequentially, so that a batch has no more concurrency than one request. */
    private ResponseEntity<byte[]> processBatch(JsonNode batch) {
        Optional<Failure> violation =
                RequestMetadataValidator.validateVersion(headers).or(() -> validateBatch(batch));
        if (violation.isPresent()) {
            return rejectBody(violation.get());
        }
        List<JsonRpcMessage> messages =
                batch.valueStream().map(JsonRpcMessage::from).toList();
        List<JsonNode> responses = new ArrayList<>();
        for (JsonRpcMessage message : messages) {
            switch (message) {
                case Request request ->
                    responses.add(handleBatchedRequest(request).toJson(request.id()));
                case Invalid(JsonNode id) -> responses.add(formatFailure(INVALID_MESSAGE, id));
                case Notification _ -> {}
            }
        }
        if (responses.isEmpty()) {
            return ResponseEntity.accepted().build();
        }
        boolean hasRequest = messages.stream().anyMatch(Request.class::isInstance);
        return createJsonResponse(hasRequest ? HttpStatus.OK : HttpStatus.BAD_REQUEST, responses);
    }

    private Optional<Failure> validateBatch(JsonNode batch) {
        if (!headers.getEffectiveVersion().equals(ProtocolVersions.WITH_BATCHES)) {
            return Optional.of(new Failure(
                    JsonRpcResponse.INVALID_REQUEST,
                    "A batch requires protocol version " + ProtocolVersions.WITH_BATCHES));
        }
        if (batch.isEmpty() || batch.size() > MAX_BATCH_SIZE) {
            return Optional.of(new Failure(
                    JsonRpcResponse.INVALID_REQUEST, "A batch must have 1 to " + MAX_BATCH_SIZE + " messages"));
        }
        return Optional.empty();
    }

    private JsonRpcResponse handleBatchedRequest(Request request) {
        if (request.method().equals("initialize")) {
            return new Failure(JsonRpcResponse.INVALID_REQUEST, "initialize must not be part of a batch");
        }
        Optional<Failure> violation = RequestMetadataValidator.validateRequest(request, headers);
        return violation.isPresent() ? violation.get() : requestHandler.handleLegacyRequest(request, caller, deadline);
    }

    private ResponseEntity<byte[]> rejectBody(Failure failure) {
        return createJsonResponse(HttpStatus.BAD_REQUEST, formatFailure(failure, MissingNode.getInstance()));
    }

    /** JSON-RPC represents an unknown id as null. The modern schema forbids null, so there the id is omitted. */
    private JsonNode formatFailure(Failure failure, JsonNode id) {
        boolean isLegacy = ProtocolVersions.LEGACY.contains(headers.getEffectiveVersion());
        return failure.toJson(id.isMissingNode() && isLegacy ? NullNode.getInstance() : id);
    }

    private static ResponseEntity<byte[]> createJsonResponse(HttpStatus status, Object body) {
        return ResponseEntity.status(status)
                .contentType(MediaType.APPLICATION_JSON)
                .body(Json.MAPPER.writeValueAsBytes(body));
    }

    private static ResponseEntity<byte[]> createEventStream(List<JsonNode> messages) {
        String events = messages.stream()
                .map(message -> "data: " + Json.write(message) + "\n\n")
                .collect(Collectors.joining());
        return ResponseEntity.ok()
                .contentType(MediaType.TEXT_EVENT_STREAM)
                .body(events.getBytes(StandardCharsets.UTF_8));
    }
}
