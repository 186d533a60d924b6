package com.example.lookupagent.extension.routing;

import static com.example.lookupagent.support.StubResponse.rawResponse;
import static com.example.lookupagent.support.StubResponse.serverError;
import static com.example.lookupagent.support.StubResponse.textResponse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.lookupagent.model.openai.ModelCatalog;
import com.example.lookupagent.model.openai.ModelCatalogProperties;
import com.example.lookupagent.support.Client;
import com.example.lookupagent.support.Response;
import com.example.lookupagent.support.ServiceTest;
import com.example.lookupagent.support.StubResponse;
import com.example.lookupagent.text.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RoutingTest extends ServiceTest {
    private final Client customer = customer(service(
            "agent.routing.enabled=true", "agent.routing.model=gpt-6-luna", "agent.routing.escalate-text=Call us."));

    private static StubResponse decisionResponse(String choice, double confidence) {
        return rawResponse(Json.write(Map.of(
                "answers", List.of(Map.of("type", "choice", "choice", choice, "confidence", confidence)),
                "usage", Map.of("input_tokens", 5))));
    }

    @Test
    void continuesAfterAConfidentLookupAndCountsBothCalls() {
        model.enqueue(decisionResponse("lookup", 0.7), textResponse("Paid."));

        Response response = customer.ask("T-1042").assertAnswered();

        assertThat(model.request(0).path()).isEqualTo("/v1/decisions");
        assertThat(model.request(0).body().findValuesAsString("value")).containsExactly("lookup", "hold", "escalate");
        assertThat(List.of(response.text("/lookups/0/result/status"), response.text("/usage/input_tokens")))
                .containsExactly("paid", "105");
    }

    @ParameterizedTest
    @CsvSource({
        "hold,0.9,hold,Nothing",
        "escalate,0.9,escalate,Call us.",
        "lookup,0.69,escalate,Call us.",
        "hold,0.4,escalate,Call us."
    })
    void holdsOrEscalatesWithoutLookup(String choice, double confidence, String outcome, String text) {
        model.enqueue(decisionResponse(choice, confidence));

        Response response = customer.streaming(true).ask("T-1042").assertAnswered();

        assertThat(response.text("/outcome")).isEqualTo(outcome);
        assertThat(response.answer()).startsWith(text);
        assertThat(response.eventNames()).containsExactly("delta", "answer");
    }

    @Test
    void runsNoToolWithoutADecision() {
        model.enqueue(
                rawResponse("{\"answers\":[{\"type\":\"refusal\"}]}"),
                decisionResponse("refund", 1),
                rawResponse("{}"),
                serverError(),
                serverError());

        customer.ask("T-1042").assertProblem(422, "model_refused");
        customer.ask("T-1042").assertProblem(502, "response_failed");
        customer.ask("T-1042").assertProblem(502, "response_failed");
        assertThat(customer.ask("T-1042")
                        .assertProblem(503, "model_unavailable")
                        .body()
                        .path("lookups"))
                .isEmpty();
    }

    @Test
    void sendsHeldTurnToRouterAndModel() {
        model.enqueue(decisionResponse("hold", 1), decisionResponse("lookup", 1), textResponse("Very well."));

        customer.ask("Go ahead", customer.ask("Wait a moment").assertAnswered()).assertAnswered();

        assertThat(model.requests.subList(1, 3))
                .allSatisfy(request ->
                        assertThat(request.body().toString()).containsSubsequence("Wait a moment", "Go ahead"));
    }

    @Test
    void rejectsModelWithoutDecisionsSupport() {
        var catalog = new ModelCatalog(new ModelCatalogProperties(List.of()));

        assertThatThrownBy(() -> new DecisionsRouter(
                        null, new RoutingProperties(true, "gpt-6-sol", 0.7, "-", "-"), catalog, null))
                .hasMessageContaining("agent.routing.model");
    }
}
