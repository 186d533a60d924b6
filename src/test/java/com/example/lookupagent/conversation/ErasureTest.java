package com.example.lookupagent.conversation;

import static com.example.lookupagent.support.StubResponse.httpError;
import static com.example.lookupagent.support.StubResponse.rawResponse;
import static com.example.lookupagent.support.StubResponse.serverError;
import static com.example.lookupagent.support.StubResponse.textResponse;
import static com.example.lookupagent.support.StubResponse.ticket;
import static com.example.lookupagent.support.StubResponse.toolCallResponse;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.support.Client;
import com.example.lookupagent.support.Response;
import com.example.lookupagent.support.ScriptedModel;
import com.example.lookupagent.support.ServiceTest;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ErasureTest extends ServiceTest {
    private final Client customer = customer(service());

    @Test
    void deletesAllStoredResponsesIdempotentlyForOwnerOnly() {
        model.enqueue(
                toolCallResponse(ticket("T-1042")),
                textResponse("Paid."),
                textResponse("Still paid."),
                httpError(400, "previous_response_not_found", "previous_response_id"));
        Response lastResponse = customer.ask("Sure?", customer.ask("My order?").assertAnswered())
                .assertAnswered();
        List<String> ids = model.requests.stream()
                .map(ScriptedModel.RecordedRequest::responseId)
                .toList();

        caller(service(), "customer-2", "lockers:read")
                .forget(lastResponse)
                .assertProblem(404, "conversation_not_found");
        assertThat(model.deletedIds).doesNotContainAnyElementsOf(ids);

        assertThat(List.of(
                        customer.forget(lastResponse).status(),
                        customer.forget(lastResponse).status()))
                .containsOnly(204);
        assertThat(model.deletedIds).containsAll(ids);
        customer.ask("And now?", lastResponse).assertProblem(410, "conversation_expired");
    }

    @Test
    void returnsErrorWhenDeletionFails() {
        model.enqueue(textResponse("Hello."));
        Response lastResponse = customer.ask("?").assertAnswered();
        model.deleteResponseOverride = serverError();

        customer.forget(lastResponse).assertProblem(503, "model_unavailable");

        assertThat(service().countAnswersInFlight()).isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            404 | <html>Not Found</html>
            404 | {"error":{"message":"Invalid URL (DELETE /v1/responses/ID)"}}
            404 | {"detail":"Not Found"}
            200 | <html>Please log in</html>
            200 | {"deleted":false}
            """)
    void failsWhenResponseDoesNotConfirmDeletion(int status, String body) {
        model.enqueue(textResponse("Hello."));
        Response lastResponse = customer.ask("?").assertAnswered();
        model.deleteResponseOverride = rawResponse(body).withStatus(status);

        customer.forget(lastResponse).assertProblem(502, "model_rejected");
    }
}
