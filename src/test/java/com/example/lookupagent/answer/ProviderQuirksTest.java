package com.example.lookupagent.answer;

import static com.example.lookupagent.support.StubResponse.call;
import static com.example.lookupagent.support.StubResponse.httpError;
import static com.example.lookupagent.support.StubResponse.textResponse;
import static com.example.lookupagent.support.StubResponse.toolCallResponse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.lookupagent.conversation.Conversation;
import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.model.Deadline;
import com.example.lookupagent.model.Model;
import com.example.lookupagent.model.ModelFailure;
import com.example.lookupagent.model.Prompt;
import com.example.lookupagent.model.Receipt;
import com.example.lookupagent.model.Reply;
import com.example.lookupagent.model.ResilientModelFactory;
import com.example.lookupagent.model.Usage;
import com.example.lookupagent.support.Client;
import com.example.lookupagent.support.LookupLocker;
import com.example.lookupagent.support.Response;
import com.example.lookupagent.support.RunningService;
import com.example.lookupagent.support.ServiceTest;
import com.example.lookupagent.support.StubResponse;
import com.example.lookupagent.tool.declared.ToolLoader;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.springframework.mock.env.MockEnvironment;

/** Behavior that real providers and gateways require of the loop. */
class ProviderQuirksTest extends ServiceTest {
    private final Client customer = customer(service());

    private static StubResponse previousResponseNotFound() {
        return httpError(400, "previous_response_not_found", "previous_response_id");
    }

    @Test
    void retriesAFollowUpUntilThePreviousResponseIsStored() {
        try (RunningService service = start(
                "resilience4j.retry.instances.follow-up.max-attempts=3",
                "resilience4j.retry.instances.follow-up.wait-duration=10ms")) {
            Client client = customer(service);
            model.enqueue(
                    textResponse("One."), previousResponseNotFound(), previousResponseNotFound(), textResponse("Two."));
            Response second = client.ask("Next?", client.ask("First?")).assertAnswered();

            model.enqueue(previousResponseNotFound(), previousResponseNotFound(), previousResponseNotFound());
            client.ask("Next?", second).assertProblem(410, "conversation_expired");

            assertThat(model.request(3).body().path("previous_response_id").asString())
                    .isEqualTo(model.request(0).responseId());
        }
    }

    @Test
    void neitherCountsNorChargesARetryThatWasNeverSent() {
        Model resilient = service()
                .context()
                .getBean(ResilientModelFactory.class)
                .decorate(new Model() {
                    @Override
                    public Endpoint endpoint() {
                        return new Endpoint("test", "test", "chat", "test");
                    }

                    @Override
                    public Reply send(Prompt prompt, Deadline deadline, Consumer<String> reader) {
                        deadline.check();
                        deadline.cancel(); // The client disconnects before the retry.
                        throw new ModelFailure(ErrorCode.MODEL_UNAVAILABLE, ModelFailure.Kind.TRANSIENT);
                    }
                });
        var prompt = new Prompt("", List.of(), "", List.of(), null, "?", null, true, List.of());

        assertThatThrownBy(() -> resilient.send(prompt, new Deadline(Duration.ofSeconds(5)), null))
                .isInstanceOfSatisfying(ModelFailure.class, failure -> {
                    assertThat(failure.receipt().usage().modelCalls()).isEqualTo(1);
                    assertThat(failure.receipt().tokens()).isZero();
                });
    }

    @Test
    void reportsTheEndpointOfTheModelThatAHookCalled() {
        Model primary = service().context().getBean(ResilientModelFactory.MODEL, Model.class);
        var state = new QuestionState(null, null, Conversation.NEW, Instant.EPOCH, null, primary);
        Model router = new Model() {
            @Override
            public Endpoint endpoint() {
                return new Endpoint("openai", "decisions", "decide", "router");
            }

            @Override
            public Reply send(Prompt prompt, Deadline deadline, Consumer<String> reader) {
                return new Reply("hold", List.of(), "router", null, null, Receipt.of(new Usage(1, 0, 0, 0, 0), 0));
            }
        };

        state.ask(router, null, null);

        assertThat(state.findCalledEndpoint()).contains(router.endpoint());
    }

    @Test
    void readsTheStringNullAsNullForAnOptionalArgument() {
        model.enqueue(
                toolCallResponse(
                        call("list_tickets", "{\"search\":\"null\"}"),
                        call("lookup_locker", "{\"locker_number\":7,\"site\":\"NULL\"}")),
                textResponse("Done."));

        Response response = customer.ask("?").assertAnswered();

        assertThat(response.body().findValues("arguments"))
                .containsExactly(json("{'search':null}"), json("{'locker_number':7,'site':null}"));
        assertThat(response.body().at("/lookups/0/result/rows")).hasSize(2);
    }

    @Test
    void doesNotTakeASchemasBoundsAsEvidence() {
        // The fixture's search argument has maxLength 80.
        model.enqueue(textResponse("You will get $80 back."), textResponse("You will get $80 back."));

        customer.ask("T-1042?").assertProblem(502, "ungrounded_answer");
    }

    @Test
    void loadsJavaToolsWhenNoToolIsDeclared() {
        var tool = new LookupLocker();

        assertThat(new ToolLoader(new MockEnvironment(), List.of(tool)).loadTools(List.of(), null))
                .containsExactly(tool);
    }
}
