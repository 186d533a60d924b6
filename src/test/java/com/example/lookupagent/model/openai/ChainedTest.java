package com.example.lookupagent.model.openai;

import static com.example.lookupagent.support.StubResponse.httpError;
import static com.example.lookupagent.support.StubResponse.textResponse;
import static com.example.lookupagent.support.StubResponse.ticket;
import static com.example.lookupagent.support.StubResponse.toolCallResponse;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.support.ModelScenarios;
import com.example.lookupagent.support.Response;
import com.example.lookupagent.support.RunningService;
import com.example.lookupagent.support.StubResponse;
import com.example.lookupagent.support.TestSettings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class ChainedTest extends ModelScenarios {
    @Override
    protected RunningService getService() {
        return service();
    }

    @Override
    protected String getApiName() {
        return "responses";
    }

    @Test
    void chainsWithOnlyTheNewInputAndResendsTheInstructions() {
        model.enqueue(toolCallResponse(ticket("T-1042")), textResponse("It is paid."));

        customer().ask("My order?").assertAnswered();

        JsonNode first = model.request(0).body();
        JsonNode second = model.request(1).body();
        assertThat(model.request(0).header("Authorization")).isEqualTo("Bearer " + TestSettings.API_KEY);
        assertThat(first.propertyNames())
                .filteredOn(name -> !name.equals("stream"))
                .containsExactlyInAnyOrder(
                        "model", "instructions", "tools", "input", "store", "max_output_tokens", "safety_identifier");
        assertThat(first.path("store").asBoolean()).isTrue();
        assertThat(first.path("safety_identifier").asString()).matches("[0-9a-f]{64}");
        assertThat(first.path("tools"))
                .allSatisfy(tool -> assertThat(tool.path("strict").asBoolean()).isTrue());
        assertThat(second.path("previous_response_id").asString())
                .isEqualTo(model.request(0).responseId());
        assertThat(second.path("input")).hasSize(1);
        assertThat(second.path("instructions").asString())
                .contains("not registered")
                .isEqualTo(first.path("instructions").asString());
    }

    @Test
    void sendsPrefetchedCallOnceAndWithoutItemId() {
        model.enqueue(toolCallResponse(ticket("T-1043"), ticket("T-1042")), textResponse("Both."));

        Response response = customer().ask("T-1042 and the next, not T-2001").assertAnswered();

        assertThat(model.request(0).body().at("/input/1").propertyNames())
                .containsExactlyInAnyOrder("type", "call_id", "name", "arguments");
        assertThat(model.request(1).outputs().keySet())
                .containsExactlyElementsOf(model.request(0).callIdsOfReply());
        assertThat(response.body().findValues("arguments"))
                .containsExactly(json("{'ticket_id':'T-1042'}"), json("{'ticket_id':'T-1043'}"));
    }

    @Test
    void removesReasoningAndRejectsUnparsedToolCall() {
        model.enqueue(
                textResponse("<think>Secret. Hm.</think>\n\nIt is paid."),
                textResponse("<tool_call>\nSecret.\n</tool_call>"));

        Response answer = customer().ask("T-1042?").assertAnswered();
        Response problem = customer().ask("T-1042?").assertProblem(502, "response_failed");

        assertThat(answer.answer()).isEqualTo("It is paid.");
        assertThat(answer.http().body() + problem.http().body()).doesNotContain("Secret");
    }

    @Test
    void joinsFinalMessagesAndSkipsUnknownItems() {
        model.enqueue(textResponse("Aside.")
                .withMessage("One.", "final_answer")
                .withMessage("One.", "final_answer")
                .withMessage("Two.", "final_answer")
                .withBodyCustomizer(
                        reply -> reply.withArray("output").insertObject(0).put("type", "novel")));

        assertThat(customer().ask("?").assertAnswered().answer()).isEqualTo("One.\n\nTwo.");
    }

    @ParameterizedTest
    @CsvSource({
        "cancelled,,502,response_incomplete", "queued,,502,response_incomplete", "in_progress,,502,response_incomplete",
        "novel,,502,response_failed", "failed,vector_store_timeout,502,response_failed",
                "failed,bio_policy,422,policy_stop",
        "failed,insufficient_quota,503,model_quota_exhausted"
    })
    void readsTheStatusBeforeTheText(String status, String error, int expectedStatus, String expectedCode) {
        model.enqueue(textResponse("Looks fine.").withBodyCustomizer(reply -> {
            reply.put("status", status);
            if (error != null) {
                reply.putObject("error").put("code", error).put("message", "UPSTREAM-MESSAGE");
            }
        }));

        customer().ask("?").assertProblem(expectedStatus, expectedCode);
    }

    @Test
    void failsOnToolCallsWithoutResponseId() {
        model.enqueue(toolCallResponse(ticket("T-1042")).withBodyCustomizer(reply -> reply.remove("id")));

        customer().ask("?").assertProblem(502, "response_failed");
    }

    @Test
    void deletesStoredResponsesOfFailedQuestion() {
        model.enqueue(
                toolCallResponse(ticket("T-1042")), textResponse("Cut").withIncompleteReason("max_output_tokens"));

        customer().ask("?").assertProblem(502, "response_incomplete");

        await().untilAsserted(() -> assertThat(model.deletedIds)
                .contains(model.request(0).responseId(), model.request(1).responseId()));
    }

    @Test
    void resendsToolOutputsWhenPreviousResponseIsNotFound() {
        StubResponse notFound = httpError(400, "previous_response_not_found", "previous_response_id");
        model.enqueue(
                textResponse("Hello."),
                toolCallResponse(ticket("T-1042")),
                notFound,
                textResponse("It is paid."),
                notFound);
        Response first = customer().ask("Hi").assertAnswered();

        customer().ask("Mine?", first).assertAnswered();

        JsonNode retriedRequest = model.request(3).body();
        assertThat(retriedRequest.path("previous_response_id").asString())
                .isEqualTo(model.request(0).responseId());
        assertThat(retriedRequest.path("input").toString())
                .containsSubsequence("Mine?", "function_call", "paid")
                .doesNotContain("\"id\"");
        customer().ask("Mine?", first).assertProblem(410, "conversation_expired");
    }
}
