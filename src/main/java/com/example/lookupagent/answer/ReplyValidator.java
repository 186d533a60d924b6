package com.example.lookupagent.answer;

import com.example.lookupagent.grounding.GroundingValidator;
import com.example.lookupagent.grounding.StreamingValidator;
import com.example.lookupagent.grounding.Violation;
import com.example.lookupagent.tool.Lookup;
import java.util.ArrayList;
import java.util.List;

/** The grounding check of one model reply. */
sealed interface ReplyValidator {
    /** Takes a text delta, and returns the text that has passed validation with it. */
    String filterDelta(String delta);

    /** Returns the violations in the complete answer. */
    List<Violation> validate(AnswerText answer);

    /** For {@code agent.check-answers=false}. */
    record Disabled() implements ReplyValidator {
        @Override
        public String filterDelta(String delta) {
            return delta;
        }

        @Override
        public List<Violation> validate(AnswerText answer) {
            return List.of();
        }
    }

    /** Validates the text, and a structured answer's status, against the lookups. */
    record Enabled(GroundingValidator groundingValidator, StreamingValidator textValidator, List<Lookup> lookups)
            implements ReplyValidator {
        @Override
        public String filterDelta(String delta) {
            return textValidator.add(delta);
        }

        @Override
        public List<Violation> validate(AnswerText answer) {
            List<Violation> violations = new ArrayList<>(textValidator.finish(answer.text()));
            boolean claimsFound = answer.status() == Answer.Status.FOUND;
            if (claimsFound || answer.status() == Answer.Status.NOT_FOUND) {
                groundingValidator
                        .validateStructuredStatus(claimsFound, lookups)
                        .ifPresent(violations::add);
            }
            return violations;
        }
    }
}
