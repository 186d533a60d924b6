package com.example.lookupagent.answer;

import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.model.Usage;
import com.example.lookupagent.tool.Lookup;
import java.util.List;
import java.util.Optional;

/** The failure of an admitted question, with its token usage and its lookups up to that point. */
public final class AnswerFailedException extends ProblemException {
    private final transient Usage usage;
    private final transient List<Lookup> lookups;

    AnswerFailedException(ProblemException problem, Usage usage, List<Lookup> lookups) {
        super(problem);
        this.usage = usage;
        this.lookups = lookups;
    }

    public Usage getUsage() {
        return usage;
    }

    /** Returns empty after a refusal or a policy stop, because the lookups would answer the question that was declined. */
    public Optional<List<Lookup>> getDisclosableLookups() {
        boolean wasDeclined = code() == ErrorCode.MODEL_REFUSED || code() == ErrorCode.POLICY_STOP;
        return wasDeclined ? Optional.empty() : Optional.of(lookups);
    }
}
