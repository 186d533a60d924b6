package com.example.lookupagent.extension.rollback;

import com.example.lookupagent.model.Prompt;
import com.example.lookupagent.model.Reply.ToolCall;
import com.example.lookupagent.model.openai.ModelProperties;
import com.example.lookupagent.model.openai.ModelProperties.Tier;
import com.example.lookupagent.model.openai.ModelRules;
import com.example.lookupagent.model.openai.SdkJson;
import com.example.lookupagent.tool.ToolSpec;
import com.openai.models.FunctionDefinition;
import com.openai.models.FunctionParameters;
import com.openai.models.ReasoningEffort;
import com.openai.models.ResponseFormatJsonSchema;
import com.openai.models.ResponseFormatJsonSchema.JsonSchema;
import com.openai.models.chat.completions.ChatCompletionAssistantMessageParam;
import com.openai.models.chat.completions.ChatCompletionCreateParams;
import com.openai.models.chat.completions.ChatCompletionMessageFunctionToolCall;
import com.openai.models.chat.completions.ChatCompletionStreamOptions;
import com.openai.models.chat.completions.ChatCompletionToolMessageParam;
import java.util.Map;
import java.util.Optional;

/** Builds Chat Completions requests. */
final class ChatRequestFactory {
    private final String model;
    private final ModelRules rules;
    private final ModelProperties properties;

    ChatRequestFactory(String model, ModelRules rules, ModelProperties properties) {
        this.model = model;
        this.rules = rules;
        this.properties = properties;
    }

    ChatCompletionCreateParams createRequest(Prompt prompt, boolean isStreaming) {
        var request = createBuilder().safetyIdentifier(prompt.pseudonym());
        prompt.tools().forEach(tool -> request.addFunctionTool(toFunctionDefinition(tool)));
        if (prompt.replySchema() != null) {
            request.responseFormat(createResponseFormat(prompt.replySchema()));
        }
        if (isStreaming) {
            request.streamOptions(
                    ChatCompletionStreamOptions.builder().includeUsage(true).build());
        }
        request.addSystemMessage(prompt.instructions());
        for (Prompt.Turn turn : prompt.turns()) {
            request.addUserMessage(turn.question()).addAssistantMessage(turn.answer());
        }
        request.addUserMessage(prompt.question());
        prompt.steps().forEach(step -> addMessages(request, step));
        return request.build();
    }

    /** Omits what applies only to the primary model: its effort and verbosity, {@code ultrafast}, and what this model does not support. */
    private ChatCompletionCreateParams.Builder createBuilder() {
        var request = ChatCompletionCreateParams.builder()
                .model(model)
                .maxCompletionTokens(properties.maxOutputTokens())
                .store(false);
        if (rules.chatTools() == ModelRules.Support.WITHOUT_REASONING) {
            request.reasoningEffort(ReasoningEffort.NONE);
        }
        if (rules.sampling() != ModelRules.Support.NEVER) {
            Optional.ofNullable(properties.temperature()).ifPresent(request::temperature);
            Optional.ofNullable(properties.topP()).ifPresent(request::topP);
        }
        Tier tier = properties.serviceTier();
        if (tier != null && tier != Tier.ULTRAFAST && rules.supportsTier(tier)) {
            request.serviceTier(ChatCompletionCreateParams.ServiceTier.of(tier.label()));
        }
        return request;
    }

    private static void addMessages(ChatCompletionCreateParams.Builder request, Prompt.Step step) {
        switch (step) {
            case Prompt.PrefetchedResults(var outputs) -> {
                if (!outputs.isEmpty()) {
                    var message = ChatCompletionAssistantMessageParam.builder();
                    outputs.forEach(output -> message.addToolCall(toFunctionToolCall(output.call())));
                    request.addMessage(message.build());
                    outputs.forEach(output -> request.addMessage(toToolMessage(output)));
                }
            }
            case Prompt.ModelReply(var reply) ->
                request.addMessage(SdkJson.toSdkType(reply.raw(), ChatCompletionAssistantMessageParam.class));
            case Prompt.ToolResults(var outputs) ->
                outputs.forEach(output -> request.addMessage(toToolMessage(output)));
            case Prompt.Correction(var text) -> request.addSystemMessage(text);
        }
    }

    private static ChatCompletionMessageFunctionToolCall toFunctionToolCall(ToolCall call) {
        var function = ChatCompletionMessageFunctionToolCall.Function.builder()
                .name(call.name())
                .arguments(call.arguments())
                .build();
        return ChatCompletionMessageFunctionToolCall.builder()
                .id(call.callId())
                .function(function)
                .build();
    }

    private static ChatCompletionToolMessageParam toToolMessage(Prompt.ToolOutput output) {
        return ChatCompletionToolMessageParam.builder()
                .toolCallId(output.call().callId())
                .content(output.output())
                .build();
    }

    private static FunctionDefinition toFunctionDefinition(ToolSpec tool) {
        return FunctionDefinition.builder()
                .name(tool.name())
                .description(tool.description())
                .parameters(SdkJson.toSdkType(tool.parameters(), FunctionParameters.class))
                .strict(true)
                .build();
    }

    private static ResponseFormatJsonSchema createResponseFormat(Map<String, Object> replySchema) {
        var jsonSchema = JsonSchema.builder()
                .name("answer")
                .strict(true)
                .schema(SdkJson.toSdkType(replySchema, JsonSchema.Schema.class))
                .build();
        return ResponseFormatJsonSchema.builder().jsonSchema(jsonSchema).build();
    }
}
