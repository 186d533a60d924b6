package com.example.lookupagent.model.openai;

import com.example.lookupagent.error.InvalidPropertyException;
import com.example.lookupagent.model.Prompt;
import com.example.lookupagent.model.Prompt.ToolOutput;
import com.example.lookupagent.model.Prompt.Turn;
import com.example.lookupagent.model.Reply;
import com.example.lookupagent.model.Reply.PreviousResponse;
import com.example.lookupagent.model.Reply.ToolCall;
import com.example.lookupagent.tool.ToolSpec;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.openai.models.Reasoning;
import com.openai.models.ReasoningEffort;
import com.openai.models.responses.EasyInputMessage;
import com.openai.models.responses.FunctionTool;
import com.openai.models.responses.ResponseConfigurationUpdateItemParam;
import com.openai.models.responses.ResponseCreateParams;
import com.openai.models.responses.ResponseCreateParams.PromptCacheOptions;
import com.openai.models.responses.ResponseFormatTextJsonSchemaConfig;
import com.openai.models.responses.ResponseFunctionToolCall;
import com.openai.models.responses.ResponseIncludable;
import com.openai.models.responses.ResponseInputItem;
import com.openai.models.responses.ResponseTextConfig;
import com.openai.models.responses.Tool;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Builds Responses API requests, either chained ({@code store=true}) or stateless. */
final class ResponsesRequestFactory {
    private static final Map<Duration, PromptCacheOptions.Ttl> CACHE_TTLS = Map.of(
            Duration.ofMinutes(30),
            PromptCacheOptions.Ttl.of("30m"),
            Duration.ofHours(12),
            PromptCacheOptions.Ttl.of("12h"));

    private final LoadingCache<ToolSpec, Tool> toolCache = Caffeine.newBuilder().build(ResponsesRequestFactory::toTool);
    private final ResponseCreateParams baseRequest;
    private final String model;
    private final @Nullable String effort;
    private final boolean isStored;
    private final boolean supportsConfigurationUpdate;

    ResponsesRequestFactory(String model, ModelRules rules, ModelProperties properties, boolean isStored) {
        this.model = model;
        this.effort = properties.reasoningEffort() == null
                ? null
                : properties.reasoningEffort().label();
        this.isStored = isStored;
        this.supportsConfigurationUpdate = rules.configurationUpdate();
        this.baseRequest = createBaseRequest(model, properties, isStored);
    }

    boolean isStored() {
        return isStored;
    }

    /** Returns the response to chain from: this question's last reply, else the conversation's, or null for a new chain. */
    @Nullable
    PreviousResponse findPreviousResponse(Prompt prompt) {
        return findStoredReply(prompt).orElseGet(() -> canChainFrom(prompt.previous()) ? prompt.previous() : null);
    }

    /** A chain keeps its initial effort, so a changed effort needs a {@code configuration_update} item or a new chain. */
    boolean canChainFrom(@Nullable PreviousResponse previous) {
        if (previous == null || !isStored) {
            return false;
        }
        boolean hasSameEffort =
                Objects.equals(effort, previous.requestEffort()) && Objects.equals(effort, previous.effort());
        return hasSameEffort || (supportsConfigurationUpdate && effort != null && model.equals(previous.model()));
    }

    /** Returns what the next request needs to chain from {@code responseId}. */
    PreviousResponse createChainReference(String responseId, @Nullable PreviousResponse previous) {
        return new PreviousResponse(responseId, model, getRequestEffort(previous), effort);
    }

    ResponseCreateParams createRequest(Prompt prompt, @Nullable PreviousResponse previous) {
        var request = baseRequest.toBuilder()
                // A chain inherits neither the instructions nor the tools.
                .instructions(prompt.instructions())
                .tools(prompt.tools().stream().map(toolCache::get).toList())
                .safetyIdentifier(prompt.pseudonym())
                .inputOfResponse(createInput(prompt, previous));
        if (previous != null) {
            request.previousResponseId(previous.responseId());
        }
        String requestEffort = getRequestEffort(previous);
        if (requestEffort != null) {
            request.reasoning(Reasoning.builder()
                    .effort(ReasoningEffort.of(requestEffort))
                    .build());
        }
        if (prompt.replySchema() != null) {
            request.text(baseRequest
                    .text()
                    .map(ResponseTextConfig::toBuilder)
                    .orElseGet(ResponseTextConfig::builder)
                    .format(createFormat(prompt.replySchema()))
                    .build());
        }
        return request.build();
    }

    private static ResponseCreateParams createBaseRequest(String model, ModelProperties properties, boolean isStored) {
        var request = ResponseCreateParams.builder()
                .model(model)
                .maxOutputTokens(properties.maxOutputTokens())
                .store(isStored);
        if (!isStored) {
            request.addInclude(ResponseIncludable.REASONING_ENCRYPTED_CONTENT);
        }
        // The builder serializes a null argument as JSON null, so unset properties must be skipped.
        Optional.ofNullable(properties.temperature()).ifPresent(request::temperature);
        Optional.ofNullable(properties.topP()).ifPresent(request::topP);
        if (properties.serviceTier() != null) {
            request.serviceTier(
                    ResponseCreateParams.ServiceTier.of(properties.serviceTier().label()));
        }
        if (properties.verbosity() != null) {
            request.text(ResponseTextConfig.builder()
                    .verbosity(ResponseTextConfig.Verbosity.of(
                            properties.verbosity().label()))
                    .build());
        }
        if (properties.promptCacheTtl() != null) {
            PromptCacheOptions.Ttl ttl = CACHE_TTLS.get(properties.promptCacheTtl());
            if (ttl == null) {
                throw new InvalidPropertyException("agent.model.prompt-cache-ttl", "must be 30m or 12h.");
            }
            request.promptCacheOptions(PromptCacheOptions.builder().ttl(ttl).build());
        }
        return request.build();
    }

    private static Optional<PreviousResponse> findStoredReply(Prompt prompt) {
        return prompt.findLastReply().map(Reply::stored);
    }

    /** Changing the request's own effort would invalidate the prompt cache for the entire chain. */
    private @Nullable String getRequestEffort(@Nullable PreviousResponse previous) {
        return previous == null ? effort : previous.requestEffort();
    }

    /** Returns the items that follow {@code previous}, or the entire conversation if it is null. */
    private List<ResponseInputItem> createInput(Prompt prompt, @Nullable PreviousResponse previous) {
        if (findStoredReply(prompt).isPresent()) {
            return toInputItems(prompt.getStepsAfterLastReply(), ToolOutput::output);
        }
        List<ResponseInputItem> items = new ArrayList<>();
        if (previous == null) {
            for (Turn turn : prompt.turns()) {
                items.add(createMessage(EasyInputMessage.Role.USER, turn.question()));
                items.add(createFinalAnswer(turn.answer()));
            }
        } else if (effort != null && !effort.equals(previous.effort())) {
            items.add(createEffortUpdate(effort));
        }
        items.add(createMessage(EasyInputMessage.Role.USER, prompt.question()));
        items.addAll(toInputItems(prompt.steps(), previous == null ? ToolOutput::output : ToolOutput::chainedOutput));
        return items;
    }

    private static List<ResponseInputItem> toInputItems(
            List<Prompt.Step> steps, Function<ToolOutput, String> outputText) {
        List<ResponseInputItem> items = new ArrayList<>();
        for (Prompt.Step step : steps) {
            switch (step) {
                case Prompt.PrefetchedResults(var outputs) -> {
                    outputs.forEach(output -> items.add(createPrefetchedCall(output.call())));
                    outputs.forEach(output -> items.add(createCallOutput(output.call(), outputText.apply(output))));
                }
                // All items, in order: a function call is rejected without the reasoning item that preceded it.
                case Prompt.ModelReply(var reply) ->
                    reply.raw().forEach(item -> items.add(SdkJson.toSdkType(item, ResponseInputItem.class)));
                case Prompt.ToolResults(var outputs) ->
                    outputs.forEach(output -> items.add(createCallOutput(output.call(), output.output())));
                case Prompt.Correction(var text) -> items.add(createMessage(EasyInputMessage.Role.DEVELOPER, text));
            }
        }
        return items;
    }

    private static ResponseInputItem createMessage(EasyInputMessage.Role role, String text) {
        return ResponseInputItem.ofEasyInputMessage(
                EasyInputMessage.builder().role(role).content(text).build());
    }

    /** Without a phase, the model may treat an earlier answer as commentary. */
    private static ResponseInputItem createFinalAnswer(String text) {
        return ResponseInputItem.ofEasyInputMessage(EasyInputMessage.builder()
                .role(EasyInputMessage.Role.ASSISTANT)
                .phase(EasyInputMessage.Phase.FINAL_ANSWER)
                .content(text)
                .build());
    }

    private static ResponseInputItem createEffortUpdate(String effort) {
        var reasoning = ResponseConfigurationUpdateItemParam.Reasoning.builder()
                .effort(ReasoningEffort.of(effort))
                .build();
        return ResponseInputItem.ofConfigurationUpdate(ResponseConfigurationUpdateItemParam.builder()
                .reasoning(reasoning)
                .build());
    }

    /** The item has no {@code id}, because the API would then require a matching reasoning item. */
    private static ResponseInputItem createPrefetchedCall(ToolCall call) {
        return ResponseInputItem.ofFunctionCall(ResponseFunctionToolCall.builder()
                .callId(call.callId())
                .name(call.name())
                .arguments(call.arguments())
                .build());
    }

    private static ResponseInputItem createCallOutput(ToolCall call, String output) {
        return ResponseInputItem.ofFunctionCallOutput(ResponseInputItem.FunctionCallOutput.builder()
                .callId(call.callId())
                .output(output)
                .build());
    }

    private static ResponseFormatTextJsonSchemaConfig createFormat(Map<String, Object> replySchema) {
        return ResponseFormatTextJsonSchemaConfig.builder()
                .name("answer")
                .strict(true)
                .schema(SdkJson.toSdkType(replySchema, ResponseFormatTextJsonSchemaConfig.Schema.class))
                .build();
    }

    private static Tool toTool(ToolSpec spec) {
        var function = FunctionTool.builder()
                .name(spec.name())
                .description(spec.description())
                .parameters(SdkJson.toSdkType(spec.parameters(), FunctionTool.Parameters.class))
                .strict(true);
        if (spec.async()) {
            function.async(true);
        }
        return Tool.ofFunction(function.build());
    }
}
