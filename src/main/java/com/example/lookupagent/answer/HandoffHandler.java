package com.example.lookupagent.answer;

import com.example.lookupagent.tool.Lookup;
import com.example.lookupagent.tool.ToolSpec;
import java.util.List;

/** The extension point that hands a conversation to a person. If there is such a bean, it receives every {@code escalate}. */
public interface HandoffHandler {
    /**
     * Defines the tool with which the model requests a handoff.
     *
     * @return a tool that has the string argument {@code reason}
     */
    ToolSpec getToolSpec();

    /**
     * Notifies the help desk, and returns only when it has accepted the conversation.
     *
     * @param state the question's context, with the reason for the handoff
     * @param lookups this question's lookups, and what the previous answer found, read again
     * @return the answer's text
     * @throws ProblemException if no person was notified
     */
    String handOff(QuestionState state, List<Lookup> lookups);
}
