package com.example.lookupagent.answer;

import com.example.lookupagent.limits.LimitProperties;
import com.example.lookupagent.limits.LoadShedder;
import com.example.lookupagent.tool.ToolExecutor;
import com.example.lookupagent.tool.ToolRegistry;
import org.springframework.stereotype.Component;

/** Creates the {@link Lookups} of each question. */
@Component
class LookupsFactory {
    private final ToolRegistry toolRegistry;
    private final ToolExecutor toolExecutor;
    private final LimitProperties limits;

    LookupsFactory(ToolRegistry toolRegistry, ToolExecutor toolExecutor, LimitProperties limits) {
        this.toolRegistry = toolRegistry;
        this.toolExecutor = toolExecutor;
        this.limits = limits;
    }

    Lookups createLookups(QuestionState state, LoadShedder.Permit permit, AnswerListener listener) {
        return new Lookups(
                toolRegistry,
                call -> toolExecutor.start(call, limits.lookupTimeout()),
                state,
                permit::reserveMemory,
                listener);
    }
}
