package com.example.lookupagent.model.openai;

import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.model.Receipt;
import com.example.lookupagent.model.Reply;
import com.example.lookupagent.model.Reply.PreviousResponse;
import com.example.lookupagent.model.Reply.ToolCall;
import com.example.lookupagent.model.Usage;
import com.openai.core.JsonNull;
import com.openai.core.JsonValue;
import com.openai.models.responses.Response;
import com.openai.models.responses.ResponseFunctionToolCall;
import com.openai.models.responses.ResponseOutputItem;
import com.openai.models.responses.ResponseOutputMessage;
import com.openai.models.responses.ResponseStatus;
import com.openai.models.responses.ResponseUsage;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Converts a Responses API response, from a body or a stream's terminal event, to a {@link Reply}. */
final class ResponsesReplyParser {
    private ResponsesReplyParser() {}

    /** If {@code storedResponse} is null, the reply keeps the output items for the next request to replay. */
    static Reply parse(Response response, String requestedModel, @Nullable PreviousResponse storedResponse) {
        // An incomplete response can contain truncated text and tool calls that look complete.
        checkStatus(response);
        List<ResponseOutputItem> items = SdkJson.getList(response._output());
        List<ToolCall> calls = items.stream()
                .flatMap(item -> item.functionCall().stream())
                .map(ResponsesReplyParser::toToolCall)
                .toList();
        String model = response._model()
                .asKnown()
                .flatMap(name -> name._json())
                .map(SdkJson::getString)
                .filter(name -> !name.isBlank())
                .orElse(requestedModel);
        JsonNode replayItems = storedResponse == null
                ? SdkJson.toTree(
                        items.stream().flatMap(item -> item._json().stream()).toList())
                : MissingNode.getInstance();
        return new Reply(getAnswerText(items), calls, model, storedResponse, replayItems, Receipt.NONE);
    }

    static Usage toUsage(ResponseUsage usage) {
        var details = usage._inputTokensDetails().asKnown();
        return new Usage(
                0,
                SdkJson.getCount(usage._inputTokens()),
                details.map(tokens -> SdkJson.getCount(tokens._cachedTokens())).orElse(0L),
                SdkJson.getCount(usage._outputTokens()),
                details.map(tokens -> SdkJson.getCount(tokens._cacheWriteTokens()))
                        .orElse(0L));
    }

    private static void checkStatus(Response response) {
        if (SdkJson.isPresent(response._error())) {
            throw OpenAiErrors.fromErrorObject(JsonValue.from(response._error()));
        }
        ResponseStatus status = response._status().asKnown().orElse(ResponseStatus.COMPLETED);
        switch (status.value()) {
            case COMPLETED -> {
                if (response._output().asKnown().isEmpty()) {
                    throw OpenAiErrors.createInvalidResponseFailure();
                }
            }
            case FAILED -> throw OpenAiErrors.fromErrorObject(JsonNull.of());
            case INCOMPLETE, CANCELLED, QUEUED, IN_PROGRESS ->
                throw ProblemException.incomplete(findIncompleteReason(response).orElse(status.asString()));
            case _UNKNOWN -> throw OpenAiErrors.createInvalidResponseFailure();
        }
    }

    private static Optional<String> findIncompleteReason(Response response) {
        return response._incompleteDetails()
                .asKnown()
                .flatMap(details -> details._reason().asKnown())
                .flatMap(reason -> OpenAiErrors.findIdentifier(reason._value()));
    }

    private static ToolCall toToolCall(ResponseFunctionToolCall call) {
        return new ToolCall(
                SdkJson.getString(call._callId()),
                SdkJson.getString(call._name()),
                SdkJson.getString(call._arguments()),
                call._async().asKnown().orElse(false));
    }

    private static String getAnswerText(List<ResponseOutputItem> items) {
        // Sets, because several messages can have the same text.
        Set<String> finalAnswers = new LinkedHashSet<>();
        Set<String> textsWithoutPhase = new LinkedHashSet<>();
        for (ResponseOutputItem item : items) {
            if (item.isMessage()) {
                String text = getText(item.asMessage());
                switch (MessagePhase.of(item.asMessage())) {
                    case FINAL_ANSWER -> finalAnswers.add(text);
                    case UNSPECIFIED -> textsWithoutPhase.add(text);
                    case COMMENTARY -> {}
                }
            }
        }
        return String.join("\n\n", finalAnswers.isEmpty() ? textsWithoutPhase : finalAnswers);
    }

    private static String getText(ResponseOutputMessage message) {
        var text = new StringBuilder();
        for (ResponseOutputMessage.Content part : SdkJson.getList(message._content())) {
            if (part.isRefusal()) {
                throw new ProblemException(ErrorCode.MODEL_REFUSED);
            }
            part.outputText().ifPresent(outputText -> text.append(SdkJson.getString(outputText._text())));
        }
        return text.toString();
    }
}
