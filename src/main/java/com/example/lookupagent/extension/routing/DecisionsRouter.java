package com.example.lookupagent.extension.routing;

import com.example.lookupagent.answer.Answer;
import com.example.lookupagent.answer.AnswerHook;
import com.example.lookupagent.answer.AnswerText;
import com.example.lookupagent.answer.QuestionState;
import com.example.lookupagent.error.InvalidPropertyException;
import com.example.lookupagent.extension.routing.RoutingDecision.Route;
import com.example.lookupagent.model.Model;
import com.example.lookupagent.model.Prompt;
import com.example.lookupagent.model.ResilientModelFactory;
import com.example.lookupagent.model.openai.ModelCatalog;
import com.example.lookupagent.model.openai.OpenAiApiClient;
import java.util.Optional;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.stereotype.Component;

/** Asks the Decisions API whether to look up, hold or escalate. Only a confident {@code lookup} reaches the tool loop. */
@Component
@ConditionalOnBooleanProperty("agent.routing.enabled")
class DecisionsRouter implements AnswerHook {
    private final Model decisionsModel;
    private final RoutingProperties properties;

    DecisionsRouter(
            OpenAiApiClient client,
            RoutingProperties properties,
            ModelCatalog catalog,
            ResilientModelFactory modelFactory) {
        String model = InvalidPropertyException.requireUnquoted(
                "agent.routing.model",
                InvalidPropertyException.requireValue("agent.routing.model", properties.model()));
        InvalidPropertyException.check(
                catalog.getRules(model).decisions(),
                "agent.routing.model",
                "does not support the Decisions API. Use gpt-6-luna.");
        this.decisionsModel = modelFactory.decorate(new DecisionsModel(client, model));
        this.properties = properties;
    }

    /** Throws if the request fails, so that no tool runs without a decision. */
    @Override
    public Optional<AnswerText> answer(QuestionState state, Prompt prompt) {
        var decision = RoutingDecision.fromReply(state.ask(decisionsModel, prompt, null));
        Route route = decision.confidence() < properties.threshold() ? Route.ESCALATE : decision.route();
        if (route == Route.ESCALATE) {
            state.setHandoffReason("Routing found that the question needs a person, or could not classify it.");
        }
        return switch (route) {
            case LOOKUP -> Optional.empty();
            case HOLD ->
                Optional.of(createAnswer(Answer.Outcome.HOLD, properties.holdText(), Answer.Status.NEEDS_DETAIL));
            case ESCALATE ->
                Optional.of(
                        createAnswer(Answer.Outcome.ESCALATE, properties.escalateText(), Answer.Status.OUT_OF_SCOPE));
        };
    }

    /** No stored response contains this turn, so a follow-up sends the turns and does not chain. */
    private AnswerText createAnswer(Answer.Outcome outcome, String text, Answer.Status status) {
        return new AnswerText(outcome, text, status, decisionsModel.endpoint().model(), null);
    }
}
