package com.example.lookupagent.extension.routing;

import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.extension.routing.RoutingDecision.Route;
import com.example.lookupagent.model.Deadline;
import com.example.lookupagent.model.Model;
import com.example.lookupagent.model.Prompt;
import com.example.lookupagent.model.Prompt.Turn;
import com.example.lookupagent.model.Reply;
import com.example.lookupagent.model.Usage;
import com.example.lookupagent.model.openai.OpenAiApiClient;
import com.example.lookupagent.model.openai.OpenAiCall;
import com.example.lookupagent.model.openai.OpenAiErrors;
import com.example.lookupagent.model.openai.SdkJson;
import com.example.lookupagent.text.Json;
import com.openai.models.decisions.Decision;
import com.openai.models.decisions.DecisionChoiceOption;
import com.openai.models.decisions.DecisionChoiceValue;
import com.openai.models.decisions.DecisionCreateParams;
import com.openai.models.decisions.DecisionCreateParams.Question.Choice;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adapts the Decisions API to {@link Model}, so that it gets the same retry, circuit breaker and metrics. */
final class DecisionsModel implements Model {
    private static final Choice ROUTE_QUESTION = Choice.builder()
            .name("route")
            .instructions("Decide how a read-only lookup service should treat the user's last message.")
            .addChoice(createOption(
                    Route.LOOKUP, "It asks about a record that can be looked up, or follows up on an earlier lookup."))
            .addChoice(
                    createOption(Route.HOLD, "It asks for nothing to be looked up yet, or is too unclear to act on."))
            .addChoice(createOption(
                    Route.ESCALATE, "It asks for a person, complains, or wants something changed or refunded."))
            .build();

    private final OpenAiApiClient client;
    private final String model;

    DecisionsModel(OpenAiApiClient client, String model) {
        this.client = client;
        this.model = model;
    }

    @Override
    public Endpoint endpoint() {
        return new Endpoint("openai", "decisions", "decide", model);
    }

    /** Returns a reply for {@link RoutingDecision#fromReply}. */
    @Override
    @SuppressWarnings("MustBeClosedChecker") // OpenAiCall closes the HTTP response.
    public Reply send(Prompt prompt, Deadline deadline, @Nullable Consumer<String> reader) {
        DecisionCreateParams request = DecisionCreateParams.builder()
                .model(model)
                .safetyIdentifier(prompt.pseudonym())
                .input(createTranscript(prompt))
                .addQuestion(ROUTE_QUESTION)
                .build();
        var call = new OpenAiCall(client, deadline, /* isStored= */ false);
        return call.runWithReceipt(() -> {
            Decision decision = call.fetchBody(sdk -> sdk.decisions().create(request));
            decision._usage().asKnown().map(DecisionsModel::toUsage).ifPresent(call::recordUsage);
            return parseDecision(decision).toReply(model);
        });
    }

    private static RoutingDecision parseDecision(Decision decision) {
        Decision.Answer answer = SdkJson.getList(decision._answers()).stream()
                .findFirst()
                .orElseThrow(OpenAiErrors::createInvalidResponseFailure);
        if (answer.isRefusal()) {
            throw new ProblemException(ErrorCode.MODEL_REFUSED);
        }
        Decision.Answer.Choice choice = answer.choice().orElseThrow(OpenAiErrors::createInvalidResponseFailure);
        Route route = choice._choice()
                .asKnown()
                .flatMap(DecisionChoiceValue::string)
                .flatMap(DecisionsModel::findRoute)
                .orElseThrow(OpenAiErrors::createInvalidResponseFailure);
        return new RoutingDecision(route, choice._confidence().asKnown().orElse(0.0));
    }

    private static Optional<Route> findRoute(String label) {
        return Stream.of(Route.values())
                .filter(route -> route.label().equals(label))
                .findFirst();
    }

    private static Usage toUsage(Decision.Usage usage) {
        var details = usage._inputTokensDetails().asKnown();
        return new Usage(
                0,
                SdkJson.getCount(usage._inputTokens()),
                details.map(tokens -> SdkJson.getCount(tokens._cachedTokens())).orElse(0L),
                SdkJson.getCount(usage._outputTokens()),
                details.map(tokens -> SdkJson.getCount(tokens._cacheWriteTokens()))
                        .orElse(0L));
    }

    /** The transcript is JSON, so that a question's text cannot forge an earlier turn. */
    private static String createTranscript(Prompt prompt) {
        record Transcript(List<Turn> earlierTurns, String lastMessage) {}
        return Json.write(new Transcript(prompt.turns(), prompt.question()));
    }

    private static DecisionChoiceOption createOption(Route route, String description) {
        return DecisionChoiceOption.builder()
                .value(route.label())
                .description(description)
                .build();
    }
}
