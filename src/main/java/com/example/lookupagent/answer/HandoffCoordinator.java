package com.example.lookupagent.answer;

import com.example.lookupagent.limits.LimitProperties;
import com.example.lookupagent.model.Reply;
import com.example.lookupagent.text.Json;
import com.example.lookupagent.tool.ToolRegistry;
import com.example.lookupagent.tool.ToolSpec;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;
import org.springframework.util.Assert;

/** Connects the optional {@link HandoffHandler} to the model and to every answer whose outcome is {@code escalate}. */
@Component
class HandoffCoordinator {
    private final Optional<HandoffHandler> handler;
    private final ToolRegistry toolRegistry;
    private final LimitProperties limits;

    HandoffCoordinator(Optional<HandoffHandler> handler, ToolRegistry toolRegistry, LimitProperties limits) {
        this.handler = handler;
        this.toolRegistry = toolRegistry;
        this.limits = limits;
        Assert.state(
                toolRegistry.getTools().stream().noneMatch(tool -> isHandoffTool(tool.name())),
                "A tool has the same name as the handoff tool");
    }

    /** The handoff is no lookup, so it is not in the registry, where prefetch and MCP would find it. */
    List<ToolSpec> addToolSpec(List<ToolSpec> lookupTools) {
        return Stream.concat(lookupTools.stream(), handler.map(HandoffHandler::getToolSpec).stream())
                .toList();
    }

    /** Returns the reason if the reply requests a handoff. Malformed arguments do not keep a customer from a person. */
    Optional<String> findRequestedReason(Reply reply) {
        return reply.calls().stream()
                .filter(call -> isHandoffTool(call.name()))
                .findFirst()
                .map(call -> Json.parse(call.arguments()).path("reason").stringValue(""));
    }

    /** Hands an escalated conversation over, and returns the answer that says so. Any other answer is returned unchanged. */
    AnswerText completeEscalation(AnswerText answer, QuestionState state, Lookups lookups) {
        if (answer.outcome() != Answer.Outcome.ESCALATE || handler.isEmpty()) {
            return answer;
        }
        try {
            lookups.prefetch(PrefetchPlan.createForHandoff(state, toolRegistry), limits.prefetchTimeout());
        } catch (CompletionException e) {
            // The database is overloaded. The help desk gets the lookups that have completed.
        }
        state.deadline.check();
        return answer.withText(handler.get().handOff(state, lookups.getCompletedLookups()));
    }

    private boolean isHandoffTool(String name) {
        return handler.filter(present -> present.getToolSpec().name().equals(name))
                .isPresent();
    }
}
