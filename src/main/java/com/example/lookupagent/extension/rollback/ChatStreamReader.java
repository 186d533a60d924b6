package com.example.lookupagent.extension.rollback;

import com.example.lookupagent.model.openai.OpenAiErrors;
import com.example.lookupagent.model.openai.SdkJson;
import com.openai.core.JsonField;
import com.openai.core.JsonString;
import com.openai.core.JsonValue;
import com.openai.models.chat.completions.ChatCompletion;
import com.openai.models.chat.completions.ChatCompletionChunk;
import com.openai.models.chat.completions.ChatCompletionChunk.Choice.Delta;
import com.openai.models.chat.completions.ChatCompletionMessage;
import com.openai.models.chat.completions.ChatCompletionMessageFunctionToolCall;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Accumulates the chunks of one stream into a chat completion, and passes on the text deltas. The SDK's
 * {@code ChatCompletionAccumulator} is not used, because it throws if a server omits a field such as {@code index}.
 */
final class ChatStreamReader {
    private final Consumer<String> deltaConsumer;
    private final ChatCompletion.Builder completion =
            ChatCompletion.builder().id("").model("").created(0);
    private final StringBuilder content = new StringBuilder();
    private final StringBuilder refusal = new StringBuilder();
    private final VendorFieldAccumulator vendorFields = new VendorFieldAccumulator();

    /** By index, because the deltas of parallel calls are interleaved. */
    private final Map<Long, ToolCallAccumulator> toolCalls = new TreeMap<>();

    private JsonField<ChatCompletion.Choice.FinishReason> finishReason = JsonField.ofNullable(null);

    ChatStreamReader(Consumer<String> deltaConsumer) {
        this.deltaConsumer = deltaConsumer;
    }

    /** If the stream was truncated, the completion has no finish reason. */
    ChatCompletion readCompletion(Iterator<ChatCompletionChunk> chunks) {
        deltaConsumer.accept("");
        chunks.forEachRemaining(this::addChunk);
        var message = ChatCompletionMessage.builder()
                .content(content.toString())
                .refusal(refusal.toString())
                .putAllAdditionalProperties(vendorFields.toProperties());
        toolCalls.values().forEach(toolCall -> message.addToolCall(toolCall.toToolCall()));
        var choice = ChatCompletion.Choice.builder()
                .index(0)
                .finishReason(finishReason)
                .logprobs(Optional.empty())
                .message(message.build());
        return completion.addChoice(choice.build()).build();
    }

    private void addChunk(ChatCompletionChunk chunk) {
        // The SDK itself throws for a chunk with a nested error object.
        if (JsonString.of("error").equals(chunk._additionalProperties().get("type"))) {
            throw OpenAiErrors.fromErrorObject(JsonValue.from(chunk));
        }
        chunk._id().asKnown().ifPresent(completion::id);
        chunk._model().asKnown().ifPresent(completion::model);
        chunk._usage().asKnown().ifPresent(completion::usage);
        SdkJson.getList(chunk._choices()).stream().findFirst().ifPresent(this::addChoice);
    }

    private void addChoice(ChatCompletionChunk.Choice choice) {
        choice._finishReason()
                .asKnown()
                .ifPresent(reason -> finishReason =
                        JsonField.of(ChatCompletion.Choice.FinishReason.of(SdkJson.getString(reason._value()))));
        choice._delta().asKnown().ifPresent(this::addDelta);
    }

    private void addDelta(Delta delta) {
        for (Delta.ToolCall toolCall : SdkJson.getList(delta._toolCalls())) {
            toolCalls
                    .computeIfAbsent(SdkJson.getCount(toolCall._index()), _ -> new ToolCallAccumulator())
                    .add(toolCall);
        }
        refusal.append(SdkJson.getString(delta._refusal()));
        vendorFields.add(delta._additionalProperties());
        String text = ChatReplyParser.getText(delta._content());
        content.append(text);
        deltaConsumer.accept(text);
    }

    /** Concatenates a call's arguments. Its id and name are not split, and some servers repeat them in every delta. */
    private static final class ToolCallAccumulator {
        private final StringBuilder arguments = new StringBuilder();
        private final VendorFieldAccumulator vendorFields = new VendorFieldAccumulator();
        private String id = "";
        private String name = "";

        void add(Delta.ToolCall delta) {
            id = id.isEmpty() ? SdkJson.getString(delta._id()) : id;
            delta._function().asKnown().ifPresent(function -> {
                name = name.isEmpty() ? SdkJson.getString(function._name()) : name;
                arguments.append(SdkJson.getString(function._arguments()));
            });
            vendorFields.add(delta._additionalProperties());
        }

        ChatCompletionMessageFunctionToolCall toToolCall() {
            var function = ChatCompletionMessageFunctionToolCall.Function.builder()
                    .name(name)
                    .arguments(arguments.toString())
                    .build();
            return ChatCompletionMessageFunctionToolCall.builder()
                    .id(id)
                    .function(function)
                    .putAllAdditionalProperties(vendorFields.toProperties())
                    .build();
        }
    }
}
