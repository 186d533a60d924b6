package com.example.lookupagent.model.openai;

import static com.example.lookupagent.support.StubResponse.httpError;
import static com.example.lookupagent.support.StubResponse.textResponse;
import static com.example.lookupagent.support.StubResponse.ticket;
import static com.example.lookupagent.support.StubResponse.toolCallResponse;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.support.Client;
import com.example.lookupagent.support.Response;
import com.example.lookupagent.support.ServiceTest;
import com.example.lookupagent.support.StubResponse;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LongConversationTest extends ServiceTest {
    private final Client customer = customer(service());

    private static StubResponse createContextLengthError() {
        return httpError(400, "context_length_exceeded", "input");
    }

    private static List<Boolean> getChainedFlags() {
        return model.requests.stream()
                .map(request -> request.body().has("previous_response_id"))
                .toList();
    }

    @Test
    void startsANewChainAboveTheTokenThresholdAndStillDeletesTheOldOne() {
        model.enqueue(
                textResponse("One."),
                textResponse("Two.")
                        .withBodyCustomizer(reply -> reply.withObject("usage").put("input_tokens", 16_001)),
                textResponse("Three."),
                textResponse("Four."));
        Response last = customer.ask("First?").assertAnswered();
        for (int index = 0; index < 3; index++) {
            last = customer.ask("Next?", last).assertAnswered();
        }
        customer.forget(last);

        assertThat(getChainedFlags()).containsExactly(false, true, false, true);
        assertThat(model.request(2).body().path("input").toString()).contains("First?", "One.", "Two.");
        assertThat(model.deletedIds)
                .contains(model.request(0).responseId(), model.request(3).responseId());
    }

    @Test
    void startsANewChainWithThisQuestionsResultsWhenContextLengthIsExceeded() {
        model.enqueue(
                textResponse("One."),
                toolCallResponse(ticket("T-1042")),
                createContextLengthError(),
                textResponse("It is paid."));

        customer.ask("Next?", customer.ask("First?")).assertAnswered();

        assertThat(getChainedFlags()).containsExactly(false, true, true, false);
        assertThat(model.request(3).body().path("input").toString()).contains("One.", "paid");
    }

    @Test
    void dropsTurnsUntilNoneIsLeftAndThenFails() {
        model.enqueue(textResponse("One."), textResponse("Two."));
        Response second = customer.ask("Second?", customer.ask("First?"));
        Stream.generate(LongConversationTest::createContextLengthError).limit(4).forEach(model::enqueue);

        customer.ask("Third?", second).assertProblem(502, "model_rejected");

        assertThat(model.requests.subList(3, 6))
                .extracting(request -> request.body().path("input").size())
                .containsExactly(5, 3, 1);
    }
}
