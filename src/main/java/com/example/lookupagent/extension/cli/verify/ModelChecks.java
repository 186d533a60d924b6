package com.example.lookupagent.extension.cli.verify;

import com.example.lookupagent.answer.AnswerText;
import com.example.lookupagent.dependency.CheckResult;
import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.model.Model;
import com.example.lookupagent.model.Prompt;
import com.example.lookupagent.model.Reply;
import com.example.lookupagent.model.Reply.ToolCall;
import com.example.lookupagent.model.Usage;
import com.example.lookupagent.text.ArgumentSchema;
import com.example.lookupagent.text.Folding;
import com.example.lookupagent.text.Json;
import com.example.lookupagent.tool.ToolSpec;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;

/** The checks of one model. They evaluate item types, accepted ids and token counts, and never the text. */
final class ModelChecks {
    private static final String STATELESS_ADVICE = "Set agent.model.state=stateless.";
    private static final String PREFETCH_ADVICE = "Set agent.anticipate=false.";
    private static final String NO_USAGE = "The provider reports no token usage, so ";

    /** OpenAI caches only a prefix of 1,024 tokens or more. */
    private static final String CACHEABLE_INSTRUCTIONS =
            Probe.INSTRUCTIONS + " " + Probe.PADDING.repeat(Math.ceilDiv(1024, Probe.PADDING_TOKENS));

    /** The first request writes the cache, and the next one may reach another machine. */
    private static final int CACHE_READ_ATTEMPTS = 2;

    private final ProbeSession session;
    private final Model model;
    private final String modelProperty;
    private final String modelAdvice;

    ModelChecks(ProbeSession session, Model model, String modelProperty) {
        this.session = session;
        this.model = model;
        this.modelProperty = modelProperty;
        this.modelAdvice = "Change " + modelProperty + " or OPENAI_BASE_URL.";
    }

    CheckResult checkRequest() {
        String advice =
                "Check OPENAI_API_KEY, OPENAI_BASE_URL, " + modelProperty + " and the settings under agent.model.";
        return runWithAdvice(advice, () -> {
            Reply reply = send(Probe.createPrompt(Probe.TEXT_QUESTION, List.of()));
            if (Folding.isBlank(reply.text())) {
                return CheckResult.fail("The reply has no text. " + modelAdvice);
            }
            return getInputTokens(reply) == 0
                    ? CheckResult.warn(
                            NO_USAGE + "agent.limits.tokens-per-day and total-tokens-per-day have no effect.")
                    : CheckResult.pass(model.endpoint().model() + " replied through the API "
                            + model.endpoint().api() + ".");
        });
    }

    CheckResult checkToolCall() {
        return runWithAdvice(modelAdvice, () -> {
            Prompt prompt = Probe.createPrompt(Probe.TOOL_QUESTION, List.of(Probe.TOOL));
            Reply reply = send(prompt);
            // Whether the model chooses to call is not a protocol fact. It is not forced at first, as the service never
            // is.
            if (reply.calls().isEmpty()) {
                reply = send(Probe.createPrompt(Probe.TOOL_QUESTION, List.of(Probe.FORCED_TOOL)));
            }
            if (reply.calls().isEmpty()) {
                return CheckResult.fail("The reply has no tool call, even with tool_choice=required. " + modelAdvice);
            }
            if (!reply.calls().stream().allMatch(ModelChecks::isValidCall)) {
                return CheckResult.fail(
                        "A call has no id, or does not match the tool's name and schema. " + modelAdvice);
            }
            return checkToolOutputs(prompt, reply);
        });
    }

    /** Offers the service's tools, and runs none. A provider can reject a schema for one keyword or pattern. */
    CheckResult checkToolSchemas(List<ToolSpec> tools) {
        if (tools.isEmpty()) {
            return CheckResult.skip("No tool is enabled.");
        }
        return runWithAdvice("Check the patterns and parameters under agent.tools, and agent.tools.async.", () -> {
            send(Probe.createPrompt(Probe.TEXT_QUESTION, tools));
            return CheckResult.pass("The provider accepted the definitions of " + tools.size() + " tools.");
        });
    }

    CheckResult checkPrefetch() {
        return runWithAdvice(PREFETCH_ADVICE, () -> {
            Prompt prompt = Probe.createPrompt(Probe.TOOL_QUESTION, List.of(Probe.TOOL));
            String callId = "call_" + UUID.randomUUID().toString().replace("-", "");
            var call = new ToolCall(callId, Probe.TOOL.name(), Json.write(new Probe.Arguments("P-1")), false);
            Reply prefetched = send(prompt.append(new Prompt.PrefetchedResults(List.of(Probe.createOutput(call)))));
            if (getInputTokens(prefetched) == 0) {
                return CheckResult.warn(
                        NO_USAGE + "it may have dropped the call. If answers ignore lookups: " + PREFETCH_ADVICE);
            }
            long addedTokens = getInputTokens(prefetched) - getInputTokens(send(prompt));
            return addedTokens < Probe.PADDING_TOKENS
                    ? CheckResult.fail(
                            "The provider accepted the call, but left its output out of the input. " + PREFETCH_ADVICE)
                    : CheckResult.pass("A call that the model never made added " + addedTokens + " input tokens.");
        });
    }

    /** A server that ignores previous_response_id still answers, but does not count the earlier input again. */
    CheckResult checkChaining() {
        return runWithAdvice(STATELESS_ADVICE, () -> {
            Reply first = send(Probe.createPrompt(Probe.PADDING + Probe.TEXT_QUESTION, List.of()));
            if (first.stored() == null) {
                return CheckResult.skip("No response is stored, so each request carries its own history.");
            }
            Reply followUp = send(Probe.createFollowUp(first));
            if (getInputTokens(first) == 0) {
                return CheckResult.warn(
                        NO_USAGE + "it may ignore previous_response_id. If in doubt: " + STATELESS_ADVICE);
            }
            String observation = "The follow-up had %d input tokens, and the request before it %d."
                    .formatted(getInputTokens(followUp), getInputTokens(first));
            return getInputTokens(followUp) < getInputTokens(first)
                    ? CheckResult.fail(
                            "The provider ignores previous_response_id. " + observation + " " + STATELESS_ADVICE)
                    : CheckResult.pass(observation);
        });
    }

    CheckResult checkStreaming() {
        return runWithAdvice(modelAdvice, () -> {
            var streamedText = new StringBuilder();
            Reply reply = session.send(model, Probe.createPrompt(Probe.TEXT_QUESTION, List.of()), streamedText::append);
            if (Folding.isBlank(reply.text())
                    || !Folding.key(streamedText.toString()).contains(Folding.key(reply.text()))) {
                return CheckResult.fail("The stream's text deltas do not add up to a reply. " + modelAdvice);
            }
            return getInputTokens(reply) == 0
                    ? CheckResult.warn(NO_USAGE + "a stream does not count against agent.limits.tokens-per-day.")
                    : CheckResult.pass("The text deltas add up to the final reply.");
        });
    }

    CheckResult checkStructuredOutput() {
        String advice = modelAdvice + " Only requests with the format structured need it.";
        return runWithAdvice(advice, () -> {
            Map<String, Object> schema = AnswerText.STRUCTURED.getJsonSchema();
            Reply reply = send(Probe.createPrompt(Probe.INSTRUCTIONS, Probe.TEXT_QUESTION, List.of(), schema));
            return matchesSchema(reply.text(), AnswerText.STRUCTURED)
                    ? CheckResult.pass("The reply matches the schema of a structured answer.")
                    : CheckResult.fail("The reply does not match the JSON schema. " + advice);
        });
    }

    CheckResult checkPromptCache() {
        return runWithAdvice(
                "Check agent.model.prompt-cache-ttl, and the context size of " + modelProperty + ".", () -> {
                    Prompt prompt = Probe.createPrompt(CACHEABLE_INSTRUCTIONS, Probe.TEXT_QUESTION, List.of(), null);
                    send(prompt);
                    for (int attempt = 0; attempt < CACHE_READ_ATTEMPTS; attempt++) {
                        Usage usage = send(prompt).receipt().usage();
                        if (usage.cachedInputTokens() > 0) {
                            return CheckResult.pass("%d of %d input tokens were read from the cache."
                                    .formatted(usage.cachedInputTokens(), usage.inputTokens()));
                        }
                    }
                    return CheckResult.warn(
                            "A repeated prompt was not read from the cache, so input costs the full price."
                                    + " Check that " + modelProperty + " and OPENAI_BASE_URL support prompt caching.");
                });
    }

    /** The provider can accept an output only under the id of its own call. */
    private CheckResult checkToolOutputs(Prompt prompt, Reply reply) {
        return runWithAdvice(reply.stored() == null ? modelAdvice : STATELESS_ADVICE, () -> {
            var outputs = reply.calls().stream().map(Probe::createOutput).toList();
            send(prompt.append(new Prompt.ModelReply(reply), new Prompt.ToolResults(outputs)));
            return CheckResult.pass(
                    "The model called the probe tool, and its output was accepted under the call's id.");
        });
    }

    private Reply send(Prompt prompt) {
        return session.send(model, prompt, null);
    }

    /** Converts a failed request to a result. {@code advice} applies unless the error code has a cause of its own. */
    private static CheckResult runWithAdvice(String advice, Supplier<CheckResult> check) {
        try {
            return check.get();
        } catch (ProblemException failure) {
            String applicableAdvice = switch (failure.code()) {
                case MODEL_UNAVAILABLE -> "Check OPENAI_BASE_URL, OPENAI_PROXY and the account's rate limits.";
                case MODEL_QUOTA_EXHAUSTED -> "Add credit to the account of OPENAI_API_KEY.";
                case MODEL_TIMEOUT -> "Raise agent.model.timeout, or lower agent.model.reasoning-effort.";
                case RESPONSE_INCOMPLETE -> "Raise agent.model.max-output-tokens.";
                default -> advice;
            };
            return CheckResult.fail(Check.describeFailure(failure) + " " + applicableAdvice);
        }
    }

    private static boolean isValidCall(ToolCall call) {
        return !call.callId().isEmpty()
                && call.name().equals(Probe.TOOL.name())
                && matchesSchema(call.arguments(), Probe.ARGUMENTS);
    }

    private static boolean matchesSchema(String json, ArgumentSchema<?> schema) {
        try {
            schema.parse(Json.parse(json));
            return true;
        } catch (ArgumentSchema.ViolationException e) {
            return false;
        }
    }

    private static long getInputTokens(Reply reply) {
        return reply.receipt().usage().inputTokens();
    }
}
