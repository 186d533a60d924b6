package com.example.lookupagent.extension.handoff;

import com.example.lookupagent.answer.QuestionState;
import com.example.lookupagent.model.Prompt.Turn;
import com.example.lookupagent.tool.Lookup;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The webhook's body.
 *
 * @param turns the earlier questions and answers, oldest first
 */
record HandoffEvent(
        String type,
        String conversationId,
        String caller,
        @Nullable String customer,
        @Nullable String tenant,
        String reason,
        String question,
        @Nullable String context,
        List<Turn> turns,
        List<Lookup> lookups,
        @Nullable String traceId) {
    static HandoffEvent of(QuestionState state, List<Lookup> lookups, @Nullable String traceId) {
        return new HandoffEvent(
                "handoff.requested",
                Objects.requireNonNull(state.conversation.id()),
                state.caller.id(),
                state.caller.customer(),
                state.caller.tenant(),
                state.getHandoffReason(),
                state.question.question(),
                state.question.context(),
                state.conversation.turns(),
                lookups,
                traceId);
    }

    /** Omits all fields, so that they cannot reach a log. */
    @Override
    public String toString() {
        return "HandoffEvent";
    }
}
