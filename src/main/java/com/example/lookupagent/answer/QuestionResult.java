package com.example.lookupagent.answer;

import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.tool.Lookup;
import java.util.List;

/** How an admitted question has ended. */
public sealed interface QuestionResult {
    /** Returns the lookups that had completed. */
    List<Lookup> lookups();

    /** The caller received an answer, with any outcome. */
    record Answered(Answer answer) implements QuestionResult {
        @Override
        public List<Lookup> lookups() {
            return answer.lookups();
        }
    }

    /** The question failed, or its client disconnected. */
    record Failed(ProblemException problem, List<Lookup> lookups) implements QuestionResult {}
}
