package com.example.lookupagent.answer;

import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.model.ModelFailure;
import com.example.lookupagent.model.Prompt;
import com.example.lookupagent.model.Prompt.Correction;
import com.example.lookupagent.model.Prompt.ModelReply;
import com.example.lookupagent.model.Prompt.PrefetchedResults;
import com.example.lookupagent.model.Prompt.Step;
import com.example.lookupagent.model.Prompt.ToolOutput;
import com.example.lookupagent.model.Prompt.ToolResults;
import com.example.lookupagent.model.Prompt.Turn;
import java.util.ArrayList;
import java.util.List;

/** Changes a prompt so that it avoids a model failure. Each change removes its own cause, so none can repeat forever. */
final class PromptRecovery {
    private PromptRecovery() {}

    /** Returns the prompt to send instead, or throws if no change can help. */
    static Prompt recover(Prompt prompt, ModelFailure failure) {
        return switch (failure.kind()) {
            case INPUT_REJECTED -> removePrefetchedResults(prompt, failure);
            case CHAIN_LOST -> replaceLostChain(prompt, failure);
            case CONTEXT_LENGTH_EXCEEDED -> shortenHistory(prompt, failure);
            case TRANSIENT, FAULT, OTHER -> throw failure;
        };
    }

    /** OpenAI accepts tool calls that the model never made, but does not document that. */
    private static Prompt removePrefetchedResults(Prompt prompt, ModelFailure failure) {
        if (prompt.steps().stream().noneMatch(PrefetchedResults.class::isInstance)) {
            throw failure;
        }
        return prompt.withSteps(List.of());
    }

    /** Azure can take seconds to store a response. */
    private static Prompt replaceLostChain(Prompt prompt, ModelFailure failure) {
        if (prompt.findLastReply().isEmpty()) {
            throw prompt.previous() == null ? failure : new ProblemException(ErrorCode.CONVERSATION_EXPIRED);
        }
        return removeReplies(prompt);
    }

    /** Drops the chain first, then the older half of the turns on each further failure, then the prefetched results. */
    private static Prompt shortenHistory(Prompt prompt, ModelFailure failure) {
        List<Turn> turns = prompt.turns();
        if (prompt.previous() != null) {
            return removeReplies(prompt).withNewChain(turns);
        }
        if (!turns.isEmpty()) {
            return removeReplies(prompt).withNewChain(turns.subList(Math.ceilDiv(turns.size(), 2), turns.size()));
        }
        return removePrefetchedResults(prompt, failure);
    }

    /** Sends all tool outputs as prefetched results, so that the request refers to none of this question's responses. */
    private static Prompt removeReplies(Prompt prompt) {
        if (prompt.steps().isEmpty()) {
            return prompt;
        }
        List<ToolOutput> allOutputs = new ArrayList<>();
        for (Step step : prompt.steps()) {
            switch (step) {
                case PrefetchedResults(var outputs) -> allOutputs.addAll(outputs);
                case ToolResults(var outputs) -> allOutputs.addAll(outputs);
                case ModelReply _, Correction _ -> {}
            }
        }
        Prompt merged = prompt.withSteps(List.of(new PrefetchedResults(allOutputs)));
        return prompt.steps().getLast() instanceof Correction correction ? merged.append(correction) : merged;
    }
}
