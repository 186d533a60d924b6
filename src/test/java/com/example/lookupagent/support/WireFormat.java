package com.example.lookupagent.support;

import com.example.lookupagent.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A {@link StubResponse} serialized as OpenAI would send it: Responses or Chat Completions, streaming or non-streaming.
 */
public record WireFormat(String contentType, String body, JsonNode responseJson) {
    private static final AtomicInteger ID_SEQUENCE = new AtomicInteger();
    private static final Pattern DELTA_PATTERN = Pattern.compile("(?s).{1,5}");

    public static WireFormat of(StubResponse stub, JsonNode request) {
        if (stub.rawBody != null) {
            return new WireFormat("application/json", stub.rawBody, MissingNode.getInstance());
        }
        boolean isChatCompletions = request.has("messages");
        ObjectNode responseJson = isChatCompletions ? createCompletion(stub) : createResponse(stub, request);
        responseJson.set("model", request.path("model"));
        stub.bodyCustomizer.accept(responseJson);
        if (!request.path("stream").asBoolean(false)) {
            return new WireFormat("application/json", responseJson.toString(), responseJson);
        }
        List<String> events = stub.eventTransformer.apply(
                isChatCompletions ? createCompletionChunks(responseJson, request) : createResponseEvents(responseJson));
        return new WireFormat(
                "text/event-stream",
                events.stream().map(data -> "data: " + data + "\n\n").collect(Collectors.joining()),
                responseJson);
    }

    private static ObjectNode createResponse(StubResponse stub, JsonNode request) {
        ObjectNode response = createObject()
                .put("id", generateId("resp"))
                .put("status", stub.incompleteReason == null ? "completed" : "incomplete");
        response.putNull("error").putObject("incomplete_details").put("reason", stub.incompleteReason);
        response.set("instructions", request.path("instructions")).set("tools", request.path("tools"));
        ArrayNode output = response.putArray("output");
        output.addObject()
                .put("type", "reasoning")
                .put("id", generateId("rs"))
                .put("encrypted_content", generateId("encrypted"))
                .putArray("summary");
        for (StubResponse.Message message : stub.messages) {
            ObjectNode item = addMessage(output);
            if (message.phase() != null) {
                item.put("phase", message.phase());
            }
            item.putArray("content")
                    .addObject()
                    .put("type", "output_text")
                    .put("text", message.text())
                    .putArray("annotations");
        }
        if (stub.refusal != null) {
            addMessage(output)
                    .putArray("content")
                    .addObject()
                    .put("type", "refusal")
                    .put("refusal", stub.refusal);
        }
        for (StubResponse.Call call : stub.calls) {
            output.addObject()
                    .put("type", "function_call")
                    .put("id", generateId("fc"))
                    .put("call_id", generateId("call"))
                    .put("name", call.name())
                    .put("arguments", call.arguments())
                    .put("async", call.async());
        }
        return withUsage(response, "input_tokens", "output_tokens");
    }

    private static List<String> createResponseEvents(ObjectNode responseJson) {
        ObjectNode initialResponse =
                responseJson.deepCopy().put("status", "in_progress").remove(List.of("usage", "output", "error"));
        List<JsonNode> events = new ArrayList<>(List.of(createEvent("created").set("response", initialResponse)));
        for (JsonNode item : responseJson.path("output")) {
            events.add(createEvent("output_item.added").set("item", item));
            for (String fragment : splitIntoDeltas(item.at("/content/0/text"))) {
                events.add(
                        createEvent("output_text.delta").put("delta", fragment).set("item_id", item.path("id")));
            }
            events.add(createEvent("output_item.done").set("item", item));
        }
        String status = responseJson.path("status").asString("");
        events.add(createEvent(Set.of("incomplete", "failed").contains(status) ? status : "completed")
                .set("response", responseJson));
        return events.stream().map(JsonNode::toString).toList();
    }

    private static ObjectNode createCompletion(StubResponse stub) {
        ObjectNode completion = createObject().put("id", generateId("chatcmpl"));
        String finishReason = stub.calls.isEmpty() ? "stop" : "tool_calls";
        ObjectNode message = completion
                .putArray("choices")
                .addObject()
                .put(
                        "finish_reason",
                        stub.incompleteReason == null
                                ? finishReason
                                : stub.incompleteReason.replace("max_output_tokens", "length"))
                .putObject("message")
                .put(
                        "content",
                        stub.messages.isEmpty()
                                ? null
                                : stub.messages.get(stub.messages.size() - 1).text())
                .put("refusal", stub.refusal);
        for (StubResponse.Call call : stub.calls) {
            message.withArray("tool_calls")
                    .addObject()
                    .put("id", generateId("call"))
                    .put("type", "function")
                    .putObject("function")
                    .put("name", call.name())
                    .put("arguments", call.arguments());
        }
        return withUsage(completion, "prompt_tokens", "completion_tokens");
    }

    /** Splits each tool call's arguments into two chunks and interleaves the calls, as parallel calls may be. */
    private static List<String> createCompletionChunks(ObjectNode responseJson, JsonNode request) {
        JsonNode message = responseJson.at("/choices/0/message");
        List<ObjectNode> deltas = new ArrayList<>(List.of(createObject().set("refusal", message.path("refusal"))));
        splitIntoDeltas(message.path("content"))
                .forEach(fragment -> deltas.add(createObject().put("content", fragment)));
        for (boolean isFirstHalf : List.of(true, false)) {
            for (int i = 0; i < message.path("tool_calls").size(); i++) {
                ObjectNode call = (ObjectNode) message.path("tool_calls").get(i).deepCopy();
                String arguments = call.at("/function/arguments").asString();
                int splitIndex = arguments.length() / 2;
                ObjectNode fragment = isFirstHalf ? call : createObject();
                fragment.put("index", i)
                        .withObject("function")
                        .put(
                                "arguments",
                                isFirstHalf ? arguments.substring(0, splitIndex) : arguments.substring(splitIndex));
                deltas.add(createObject()
                        .set("tool_calls", Json.MAPPER.createArrayNode().add(fragment)));
            }
        }
        List<String> chunks = new ArrayList<>();
        deltas.forEach(
                delta -> chunks.add(createChunk(responseJson, createObject().set("delta", delta))));
        chunks.add(createChunk(
                responseJson, createObject().set("finish_reason", responseJson.at("/choices/0/finish_reason"))));
        if (request.at("/stream_options/include_usage").asBoolean(false)) {
            chunks.add(responseJson.deepCopy().retain("id", "usage").toString());
        }
        chunks.add("[DONE]");
        return chunks;
    }

    private static String createChunk(ObjectNode responseJson, ObjectNode choice) {
        return responseJson
                .deepCopy()
                .retain("id", "model")
                .set("choices", Json.MAPPER.createArrayNode().add(choice))
                .toString();
    }

    private static ObjectNode withUsage(ObjectNode reply, String inputField, String outputField) {
        reply.putObject("usage")
                .put(inputField, 100)
                .put(outputField, 20)
                .putObject(inputField + "_details")
                .put("cached_tokens", 3);
        return reply;
    }

    private static ObjectNode addMessage(ArrayNode output) {
        return output.addObject()
                .put("type", "message")
                .put("id", generateId("msg"))
                .put("role", "assistant")
                .put("status", "completed");
    }

    private static List<String> splitIntoDeltas(JsonNode text) {
        return DELTA_PATTERN
                .matcher(text.stringValue(""))
                .results()
                .map(MatchResult::group)
                .toList();
    }

    private static ObjectNode createEvent(String type) {
        return createObject().put("type", "response." + type);
    }

    private static ObjectNode createObject() {
        return Json.MAPPER.createObjectNode();
    }

    private static String generateId(String prefix) {
        return prefix + "_" + ID_SEQUENCE.incrementAndGet();
    }
}
