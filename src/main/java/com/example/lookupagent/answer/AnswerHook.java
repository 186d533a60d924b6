package com.example.lookupagent.answer;

import com.example.lookupagent.model.Prompt;
import java.util.Optional;

/** The extension point for a step in every question. All beans of this type are called, in Spring's {@code @Order}. */
public interface AnswerHook {
    /**
     * Runs after the rate limit and the conversation token have been checked. It may choose the question's model, or
     * disable storage at the provider.
     *
     * @param state the question's context
     * @throws RuntimeException to reject the question; a {@code ProblemException} or Spring's {@code ResponseStatusException}
     *     sets the status
     */
    default void admit(QuestionState state) {}

    /**
     * Answers from lookups alone. It is called even if a token budget is exhausted.
     *
     * @param question the user's text
     * @param state the question's context
     * @param lookups runs tools on behalf of the question
     * @return the answer, or empty to continue with the next hook and then the model
     */
    default Optional<AnswerText> answerWithoutModel(String question, QuestionState state, Lookups lookups) {
        return Optional.empty();
    }

    /**
     * Answers instead of the tool loop.
     *
     * @param state the question's context; use {@link QuestionState#ask} for model requests, so that their tokens count
     * @param prompt the prompt that the loop would start with
     * @return the answer, or empty to continue with the next hook and then the loop
     */
    default Optional<AnswerText> answer(QuestionState state, Prompt prompt) {
        return Optional.empty();
    }

    /**
     * Runs when an admitted question has completed, successfully or not. It must not block or throw.
     *
     * @param state the question's context, with the question, the final receipt and {@link QuestionState#getResult}
     */
    default void settle(QuestionState state) {}
}
