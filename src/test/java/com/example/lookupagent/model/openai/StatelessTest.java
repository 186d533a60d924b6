package com.example.lookupagent.model.openai;

import static com.example.lookupagent.support.StubResponse.textResponse;
import static com.example.lookupagent.support.StubResponse.ticket;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.support.ModelScenarios;
import com.example.lookupagent.support.Response;
import com.example.lookupagent.support.RunningService;
import java.math.BigDecimal;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class StatelessTest extends ModelScenarios {
    @Override
    protected RunningService getService() {
        return service("agent.model.state=stateless");
    }

    @Override
    protected String getApiName() {
        return "responses";
    }

    @Test
    void replaysOutputItemsUnchangedAndInOrder() {
        model.enqueue(
                textResponse("Looking.", "commentary")
                        .withToolCalls(ticket("T-1042"))
                        .withBodyCustomizer(reply -> {
                            reply.withArray("output")
                                    .insertObject(1)
                                    .put("type", "novel")
                                    .putNull("nothing")
                                    .put("score", new BigDecimal("0.5"));
                            reply.withObject("/output/0").put("novel_field", "kept");
                        }),
                textResponse("It is paid."));

        Response response = customer().ask("My order?").assertAnswered();

        JsonNode second = model.request(1).body();
        assertThat(second.path("store").asBoolean()).isFalse();
        assertThat(second.has("previous_response_id")).isFalse();
        assertThat(second.path("include")).isEqualTo(json("['reasoning.encrypted_content']"));
        assertThat(second.path("input").valueStream().toList().subList(1, 5))
                .containsExactlyElementsOf(model.request(0).reply().path("output"));
        assertThat(customer().forget(response).status()).isEqualTo(204);
        assertThat(model.deletedIds).doesNotContain(model.request(1).responseId());
    }

    @Test
    void continuesConversationAcrossChainedAndStatelessModes() {
        model.enqueue(textResponse("One."), textResponse("Two."), textResponse("Three."));

        Response chained = customer(service()).ask("First").assertAnswered();
        customer(service())
                .ask("Third", customer().ask("Second", chained).assertAnswered())
                .assertAnswered();

        assertThat(model.request(2).body().has("previous_response_id")).isFalse();
        assertThat(model.request(2).body().path("input").findValuesAsString("content"))
                .containsExactly("First", "One.", "Second", "Two.", "Third");
        assertThat(model.request(2).body().path("input").findValuesAsString("phase"))
                .containsExactly("final_answer", "final_answer");
    }
}
