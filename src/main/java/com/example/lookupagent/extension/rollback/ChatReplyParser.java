package com.example.lookupagent.extension.rollback;

import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.model.Receipt;
import com.example.lookupagent.model.Reply;
import com.example.lookupagent.model.Reply.ToolCall;
import com.example.lookupagent.model.Usage;
import com.example.lookupagent.model.openai.OpenAiErrors;
import com.example.lookupagent.model.openai.SdkJson;
import com.openai.core.JsonField;
import com.openai.core.JsonValue;
import com.openai.models.chat.completions.ChatCompletion;
import com.openai.models.chat.completions.ChatCompletionAssistantMessageParam.Content.ChatCompletionRequestAssistantMessageContentPart;
import com.openai.models.chat.completions.ChatCompletionMessage;
import com.openai.models.chat.completions.ChatCompletionMessageFunctionToolCall;
import com.openai.models.chat.completions.ChatCompletionMessageToolCall;
import com.openai.models.completions.CompletionUsage;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Converts a chat completion, from a body or accumulated from a stream, to a {@link Reply}. */
final class ChatReplyParser {
    private ChatReplyParser() {}

    static Reply parse(ChatCompletion completion, String requestedModel) {
        // Some gateways report an error with HTTP status 200.
        JsonValue error = completion._additionalProperties().get("error");
        if (error != null && !error.isNull()) {
            throw OpenAiErrors.fromErrorObject(error);
        }
        ChatCompletion.Choice choice = SdkJson.getList(completion._choices()).stream()
                .findFirst()
                .orElseThrow(OpenAiErrors::createInvalidResponseFailure);
        checkFinishReason(choice);
        ChatCompletionMessage message =
                choice._message().asKnown().orElseThrow(OpenAiErrors::createInvalidResponseFailure);
        if (!SdkJson.getString(message._refusal()).isEmpty()) {
            throw new ProblemException(ErrorCode.MODEL_REFUSED);
        }
        List<ToolCall> calls = SdkJson.getList(message._toolCalls()).stream()
                .map(ChatReplyParser::toToolCall)
                .toList();
        String model =
                completion._model().asString().filter(name -> !name.isBlank()).orElse(requestedModel);
        return new Reply(getText(message._content()), calls, model, null, toReplayMessage(message), Receipt.NONE);
    }

    static Usage toUsage(CompletionUsage usage) {
        var details = usage._promptTokensDetails().asKnown();
        return new Usage(
                0,
                SdkJson.getCount(usage._promptTokens()),
                details.map(tokens -> SdkJson.getCount(tokens._cachedTokens())).orElse(0L),
                SdkJson.getCount(usage._completionTokens()),
                details.map(tokens -> SdkJson.getCount(tokens._cacheWriteTokens()))
                        .orElse(0L));
    }

    /** Returns the text of a string or, as Mistral sends it, of a list of parts that may include reasoning. */
    static String getText(JsonField<String> content) {
        var text = new StringBuilder(SdkJson.getString(content));
        for (JsonValue element : content.asArray().orElse(List.of())) {
            text.append(SdkJson.bindObject(element, ChatCompletionRequestAssistantMessageContentPart.class)
                    .map(ChatReplyParser::getPartText)
                    .orElseGet(() -> SdkJson.getString(element)));
        }
        return text.toString();
    }

    private static String getPartText(ChatCompletionRequestAssistantMessageContentPart part) {
        if (part.isRefusal()) {
            throw new ProblemException(ErrorCode.MODEL_REFUSED);
        }
        return part.isText() ? SdkJson.getString(part.asText()._text()) : "";
    }

    private static void checkFinishReason(ChatCompletion.Choice choice) {
        var finishReason = choice._finishReason().asKnown().orElseThrow(OpenAiErrors::createInvalidResponseFailure);
        switch (finishReason.value()) {
            case STOP, TOOL_CALLS -> {}
            // The reasons are those of the Responses API, so that clients see the same values from both APIs.
            case LENGTH -> throw ProblemException.incomplete("max_output_tokens");
            case CONTENT_FILTER -> throw ProblemException.incomplete("content_filter");
            default -> throw OpenAiErrors.createInvalidResponseFailure();
        }
    }

    private static ToolCall toToolCall(ChatCompletionMessageToolCall toolCall) {
        // Some servers omit "type", and the SDK then leaves the call untyped.
        ChatCompletionMessageFunctionToolCall call = toolCall.function()
                .or(() -> toolCall._json()
                        .flatMap(json -> SdkJson.bindObject(json, ChatCompletionMessageFunctionToolCall.class)))
                .orElseThrow(OpenAiErrors::createInvalidResponseFailure);
        var function = call._function().asKnown();
        return new ToolCall(
                SdkJson.getString(call._id()),
                function.map(fields -> SdkJson.getString(fields._name())).orElse(""),
                function.map(fields -> SdkJson.getString(fields._arguments())).orElse(""),
                false);
    }

    /** Keeps vendor fields, because DeepSeek requires its reasoning_content in the next request, and Gemini its signature. */
    private static JsonNode toReplayMessage(ChatCompletionMessage message) {
        var replayMessage = (ObjectNode) SdkJson.toTree(message);
        replayMessage.put("role", "assistant").remove(List.of("annotations", "refusal"));
        replayMessage.removeIf(field -> field.isNull() || (field.isArray() && field.isEmpty()));
        for (JsonNode call : replayMessage.path("tool_calls")) {
            if (call instanceof ObjectNode fields) {
                fields.put("type", "function").remove("index");
            }
        }
        return replayMessage;
    }
}
