package com.example.lookupagent.answer;

import com.example.lookupagent.conversation.ConversationTokenCodec;
import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.grounding.Violation;
import com.example.lookupagent.limits.LimitProperties;
import com.example.lookupagent.model.ModelFailure;
import com.example.lookupagent.model.Prompt;
import com.example.lookupagent.model.Prompt.ModelReply;
import com.example.lookupagent.model.Prompt.ToolOutput;
import com.example.lookupagent.model.Reply;
import com.example.lookupagent.tool.ToolRegistry;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.springframework.stereotype.Component;

/** Calls the model, runs the tools that it requests, and repeats until it answers. One loop serves every API and mode. */
@Component
class ToolLoop {
    private final SystemPromptProvider systemPromptProvider;
    private final ToolRegistry toolRegistry;
    private final AnswerCorrector corrector;
    private final HandoffCoordinator handoffCoordinator;
    private final ConversationTokenCodec tokenCodec;
    private final List<AnswerHook> hooks;
    private final AnswerProperties properties;
    private final LimitProperties limits;

    ToolLoop(
            SystemPromptProvider systemPromptProvider,
            ToolRegistry toolRegistry,
            AnswerCorrector corrector,
            HandoffCoordinator handoffCoordinator,
            ConversationTokenCodec tokenCodec,
            List<AnswerHook> hooks,
            AnswerProperties properties,
            LimitProperties limits) {
        this.systemPromptProvider = systemPromptProvider;
        this.toolRegistry = toolRegistry;
        this.corrector = corrector;
        this.handoffCoordinator = handoffCoordinator;
        this.tokenCodec = tokenCodec;
        this.hooks = hooks;
        this.properties = properties;
        this.limits = limits;
    }

    AnswerText generateAnswer(QuestionState state, Lookups lookups, StreamedText streamedText) {
        Prompt prompt = createPrompt(state);
        return hooks.stream()
                .flatMap(hook -> hook.answer(state, prompt).stream())
                .findFirst()
                .orElseGet(() -> runLoop(addPrefetchedResults(prompt, state, lookups), state, lookups, streamedText));
    }

    AnswerText runLoop(Prompt initialPrompt, QuestionState state, Lookups lookups, StreamedText streamedText) {
        Prompt prompt = initialPrompt;
        int remainingRounds = limits.rounds();
        while (true) {
            ReplyValidator validator = corrector.createValidator(prompt, lookups.getCompletedLookups());
            // While an async lookup is pending, the model's text is not the answer, even if it is marked as final.
            UnaryOperator<String> deltaFilter = lookups.hasPendingCalls() ? _ -> "" : validator::filterDelta;
            Reply reply;
            try {
                reply = state.ask(state.getModel(), prompt, streamedText.startReply(deltaFilter));
            } catch (ModelFailure failure) {
                prompt = PromptRecovery.recover(prompt, failure);
                lookups.clearPendingCalls();
                continue;
            }
            remainingRounds--;

            Optional<String> handoffReason = handoffCoordinator.findRequestedReason(reply);
            if (handoffReason.isPresent()) {
                streamedText.discard();
                state.setHandoffReason(handoffReason.get());
                return AnswerText.requestHandoff(reply.model());
            }

            if (reply.calls().isEmpty() && !lookups.hasPendingCalls()) {
                AnswerText answer = AnswerText.of(reply, /* structured= */ prompt.replySchema() != null);
                List<Violation> violations = validator.validate(answer);
                if (violations.isEmpty()) {
                    // Each follow-up pays for the whole chain again, so a long one is replaced by the turns as text.
                    return reply.receipt().tokens() > limits.chainTokens() ? answer.withoutChain() : answer;
                }
                prompt = prompt.append(
                        new ModelReply(reply),
                        corrector.createCorrection(answer, violations, state, remainingRounds > 0));
            } else if (remainingRounds == 0) {
                throw new ProblemException(ErrorCode.ROUND_LIMIT_REACHED);
            } else {
                streamedText.discard();
                List<ToolOutput> outputs = lookups.executeCalls(reply.calls(), /* isLastRound= */ remainingRounds == 1);
                prompt = prompt.append(new ModelReply(reply), new Prompt.ToolResults(outputs));
            }
        }
    }

    private Prompt createPrompt(QuestionState state) {
        return new Prompt(
                systemPromptProvider.getSystemPrompt(),
                handoffCoordinator.addToolSpec(toolRegistry.getOfferedTools(state.caller)),
                tokenCodec.createSafetyIdentifier(state.caller),
                state.conversation.turns(),
                state.conversation.previous(),
                state.question.formatUserMessage(),
                state.question.requiresStructuredAnswer() ? AnswerText.STRUCTURED.getJsonSchema() : null,
                state.mayStore(),
                List.of());
    }

    private Prompt addPrefetchedResults(Prompt prompt, QuestionState state, Lookups lookups) {
        List<ToolOutput> outputs = properties.anticipate()
                ? lookups.prefetch(PrefetchPlan.create(state, toolRegistry), limits.prefetchTimeout())
                : List.of();
        return outputs.isEmpty() ? prompt : prompt.append(new Prompt.PrefetchedResults(outputs));
    }
}
