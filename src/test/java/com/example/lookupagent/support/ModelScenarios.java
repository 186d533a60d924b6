package com.example.lookupagent.support;

import static com.example.lookupagent.support.LookupLocker.locker;
import static com.example.lookupagent.support.StubResponse.call;
import static com.example.lookupagent.support.StubResponse.httpError;
import static com.example.lookupagent.support.StubResponse.rawResponse;
import static com.example.lookupagent.support.StubResponse.refusalResponse;
import static com.example.lookupagent.support.StubResponse.serverError;
import static com.example.lookupagent.support.StubResponse.textResponse;
import static com.example.lookupagent.support.StubResponse.ticket;
import static com.example.lookupagent.support.StubResponse.toolCallResponse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Scenarios that must pass in every model mode, streaming and non-streaming. Each mode has a subclass. */
@ParameterizedClass(name = "streamed: {0}")
@ValueSource(booleans = {false, true})
public abstract class ModelScenarios extends ServiceTest {
    @org.junit.jupiter.params.Parameter
    protected boolean streamed;

    protected abstract RunningService getService();

    protected abstract String getApiName();

    protected Client customer() {
        return customer(getService()).streaming(streamed);
    }

    @Test
    void sendsToolOutputsByCallIdAndDeduplicatesLookups() {
        model.enqueue(
                textResponse("Let me look.").withToolCalls(ticket("T-1043"), locker(7), ticket("ｔ－１０４３")),
                textResponse(" It has shipped.\n"));

        Response response = customer().ask("My latest one and my locker?").assertAnswered();

        JsonNode ticketResult = json("{'found':true,'ticket_id':'T-1043','status':'shipped','due':'2027-01-09'}");
        JsonNode lockerResult = json("{'found':true,'holder':'Holder 7 at null'}");
        assertThat(model.request(1).outputs().keySet())
                .containsExactlyElementsOf(model.request(0).callIdsOfReply());
        assertThat(model.request(1).outputs().values()).containsExactly(ticketResult, lockerResult, ticketResult);
        assertThat(response.body().path("lookups").findValues("result")).containsExactly(ticketResult, lockerResult);
        assertThat(response.answer()).isEqualTo("It has shipped.");
        assertThat(response.text("/api")).isEqualTo(getApiName());
        assertThat(response.body().path("usage"))
                .isEqualTo(json("{'model_calls':2,'input_tokens':200,'cached_input_tokens':6,'output_tokens':40}"));
        assertThat(model.request(1).body().path("tools"))
                .isNotEmpty()
                .isEqualTo(model.request(0).body().path("tools"));
    }

    @Test
    void answersInOneModelCallWhenQuestionContainsId() {
        model.enqueue(textResponse("It is paid."));

        Response response = customer().ask("订单ｔ－１０４２到哪了").assertAnswered();

        assertThat(model.request(0).outputs().values())
                .containsExactly(response.body().at("/lookups/0/result"));
        assertThat(response.text("/lookups/0/result/status")).isEqualTo("paid");
        assertThat(model.request(0).body().toString()).contains("订单ｔ－１０４２到哪了");
    }

    @Test
    void sendsEachFoundPrefetchResultWithUniqueCallId() {
        model.enqueue(textResponse("Two of three."));

        assertThat(customer()
                        .ask("T-1042, T-2001 and T-1043")
                        .assertAnswered()
                        .body()
                        .path("lookups"))
                .hasSize(2);

        assertThat(model.request(0).outputs().keySet()).hasSize(2).allMatch(id -> id.matches("call_\\w{24}"));
    }

    @Test
    void restartsOnceWithoutPrefetchedResultsWhenModelRejectsThem() {
        StubResponse rejected = httpError(400, null, getApiName().equals("responses") ? "input[1]" : "messages[2]");
        model.enqueue(rejected, toolCallResponse(ticket("T-1042")), textResponse("It is paid."), rejected, rejected);

        assertThat(customer().ask("T-1042?").assertAnswered().body().path("lookups"))
                .hasSize(1);
        assertThat(model.request(1).outputs()).isEmpty();
        customer().ask("T-1042?").assertProblem(502, "model_rejected");
    }

    @Test
    void continuesConversationAfterFailedFollowUp() {
        model.enqueue(textResponse("First answer."), textResponse(""), textResponse("Second answer."));
        Response first = customer().ask("First question").assertAnswered();
        customer().ask("Lost question", first).assertProblem(502, "empty_answer");

        customer().ask("Second question", first).assertAnswered();

        JsonNode requestBody = model.request(2).body();
        assertThat(requestBody.toString()).doesNotContain("Lost question");
        if (requestBody.path("store").asBoolean()) {
            assertThat(requestBody.path("previous_response_id").asString())
                    .isEqualTo(model.request(0).responseId());
            assertThat(requestBody.toString()).doesNotContain("First question");
        } else {
            assertThat(requestBody.toString())
                    .containsSubsequence("First question", "First answer.", "Second question");
        }
    }

    @Test
    void excludesCommentaryFromAnswer() {
        model.enqueue(textResponse("Thinking. Hm.", "commentary").withMessage("It is paid.", "final_answer"));

        assertThat(customer().ask("T-1042?").assertAnswered().http().body())
                .doesNotContain("Think")
                .contains("It is paid.");
    }

    static Stream<Arguments> failures() {
        return Stream.of(
                arguments(
                        textResponse("It is pa").withIncompleteReason("max_output_tokens"), 502, "response_incomplete"),
                arguments(
                        toolCallResponse(ticket("T-1042")).withIncompleteReason("content_filter"),
                        502,
                        "response_incomplete"),
                arguments(toolCallResponse(), 502, "empty_answer"),
                arguments(textResponse(" \u3000\n"), 502, "empty_answer"),
                arguments(refusalResponse(), 422, "model_refused"),
                arguments(toolCallResponse(ticket("T-1042"), call("refund_order", "{}")), 502, "tool_not_allowed"),
                arguments(toolCallResponse(ticket("T-1042"), ticket("T-10425")), 502, "tool_arguments_invalid"),
                arguments(rawResponse("<html>UPSTREAM-MESSAGE</html>"), 502, "response_failed"),
                arguments(rawResponse("{\"id\":\"resp_1\",\"status\":\"comp"), 502, "response_failed"),
                arguments(rawResponse("{}"), 502, "response_failed"),
                arguments(httpError(401, "invalid_api_key", null), 502, "model_rejected"),
                arguments(httpError(404, "model_not_found", null), 502, "model_rejected"),
                arguments(httpError(403, "misalignment_policy_violation", null), 422, "policy_stop"),
                arguments(httpError(500, "bio_policy", null), 422, "policy_stop"),
                arguments(httpError(400, "invalid_prompt", null), 422, "policy_stop"),
                arguments(httpError(400, "content_filter", "prompt"), 422, "policy_stop"),
                arguments(serverError().withHeader("x-should-retry", "false"), 503, "model_unavailable"),
                arguments(
                        serverError().withHeader("Retry-After", "Fri, 1 Jan 2100 00:00:00 GMT"),
                        503,
                        "model_unavailable"),
                arguments(rawResponse("{\"id\":\"" + "x".repeat(5 << 20) + "\"}"), 502, "response_failed"),
                arguments(httpError(429, "credit_balance_exhausted", null), 503, "model_quota_exhausted"),
                arguments(
                        httpError(429, "rate_limit_exceeded", null).withHeader("Retry-After", "3600"),
                        503,
                        "model_unavailable"),
                arguments(
                        rawResponse("{\"error\":{\"code\":400,\"message\":\"UPSTREAM-MESSAGE\"}}")
                                .withStatus(400),
                        502,
                        "model_rejected"),
                arguments(rawResponse("").withStatus(307).withHeader("Location", "/elsewhere"), 502, "model_rejected"));
    }

    @ParameterizedTest(name = "{index}: {2}")
    @MethodSource("failures")
    void mapsModelFailureToErrorWithoutRetryOrLookup(StubResponse stubResponse, int status, String code) {
        model.enqueue(stubResponse);

        Response response = customer().ask("QUESTION-SECRET").assertProblem(status, code);

        assertThat(response.body().path("lookups")).isEmpty();
        assertThat(response.text("/usage/model_calls")).isEqualTo("1");
        assertThat(response.text("/trace_id")).hasSize(32);
    }

    @Test
    void reportsReasonAndUsageOfIncompleteResponse() {
        model.enqueue(textResponse("It is pa").withIncompleteReason("max_output_tokens"));

        Response response = customer().ask("?").assertProblem(502, "response_incomplete");

        assertThat(List.of(response.text("/reason"), response.text("/usage/output_tokens")))
                .containsExactly("max_output_tokens", "20");
    }

    @Test
    void stopsAtRoundLimitWithoutExecutingLastToolCalls() {
        model.enqueue(
                toolCallResponse(locker(1)),
                toolCallResponse(locker(2)),
                toolCallResponse(locker(3)),
                toolCallResponse(locker(4)));

        assertThat(customer()
                        .ask("?")
                        .assertProblem(502, "round_limit_reached")
                        .body()
                        .path("lookups"))
                .hasSize(3);
    }

    @Test
    void retriesOnlyTheFailedModelRequest() {
        model.enqueue(toolCallResponse(ticket("T-1042")), serverError(), textResponse("It is paid."));

        customer().ask("?").assertAnswered();

        assertThat(model.request(2).body()).isEqualTo(model.request(1).body());
    }

    @Test
    void includesLookupsInOutageErrorButNotInRefusal() {
        model.enqueue(serverError(), rawResponse("<html>").withStatus(502), refusalResponse());

        Response outage = customer().ask("T-1042").assertProblem(503, "model_unavailable");

        assertThat(List.of(outage.text("/lookups/0/result/status"), outage.text("/retry_after")))
                .containsExactly("paid", "1");
        assertThat(customer()
                        .ask("T-1042")
                        .assertProblem(422, "model_refused")
                        .body()
                        .has("lookups"))
                .isFalse();
    }

    @Test
    void sendsLookupErrorToModelUnlessAllLookupsFail() {
        model.enqueue(
                toolCallResponse(locker(13), locker(7)), textResponse("One of two."), toolCallResponse(locker(13)));

        customer().ask("?").assertAnswered();

        assertThat(model.request(1).outputs().values()).first().isEqualTo(json("{'error':'lookup_unavailable'}"));
        customer().ask("?").assertProblem(503, "lookup_unavailable");
    }

    @Test
    void requestsAndValidatesStructuredOutput() {
        String question = "{\"question\":\"T-1042?\",\"format\":\"structured\"}";
        model.enqueue(
                textResponse("{\"answer\":\"Paid.\",\"status\":\"found\"}"),
                textResponse("{\"answer\":\"x\",\"status\":\"perhaps\"}"),
                textResponse("{\"answer\":\" \",\"status\":\"found\"}"));

        Response response = customer().post(question).assertAnswered();

        assertThat(List.of(response.answer(), response.text("/status"))).containsExactly("Paid.", "found");
        assertThat(response.eventNames()).doesNotContain("reset");
        JsonNode format = model.request(0)
                .body()
                .at(getApiName().equals("responses") ? "/text/format" : "/response_format/json_schema");
        assertThat(format.path("strict").asBoolean()).isTrue();
        assertThat(format.at("/schema/properties/status/enum"))
                .isEqualTo(json("['found','not_found','needs_detail','out_of_scope']"));
        customer().post(question).assertProblem(502, "response_failed");
        customer().post(question).assertProblem(502, "empty_answer");
    }

    @Test
    void toleratesMissingIdModelAndUsageFields() {
        model.enqueue(textResponse("Fine.")
                .withBodyCustomizer(reply -> reply.put("usage", "none").remove(List.of("model", "id"))));

        Response response = customer().ask("?").assertAnswered();

        assertThat(response.text("/model")).startsWith("gpt-6");
        assertThat(response.text("/usage/input_tokens")).isEqualTo("0");
    }

    @Test
    void prefetchesCuedListForQuestionAndFollowUp() {
        model.enqueue(textResponse("T-1043 has shipped.\nT-1042 is paid."), textResponse("T-1043 has shipped."));

        Response first = customer().ask("Where are ＭＹ  tickets?").assertAnswered();
        Response second = customer().ask("And now?", first).assertAnswered();

        assertThat(first.body().at("/lookups/0/result/rows").findValuesAsString("ticket_id"))
                .containsExactly("T-1043", "T-1042");
        assertThat(second.body().path("lookups")).isEqualTo(first.body().path("lookups"));
        assertThat(model.request(1).outputs().values())
                .containsExactly(first.body().at("/lookups/0/result"));
    }

    @Test
    void includesCurrentDateInEveryModelRequest() {
        model.enqueue(toolCallResponse(locker(7)), textResponse("Done."));

        customer().ask("?").assertAnswered();

        assertThat(model.requests)
                .allSatisfy(request -> assertThat(request.body().toString())
                        .containsPattern("Today is \\w+day, 20\\d\\d-\\d\\d-\\d\\d"));
    }

    @Test
    void restartsWithoutPrefetchedResultsUnless400NamesUnrelatedParameter() {
        model.enqueue(httpError(400, null, null), textResponse("Hello."), httpError(400, null, "temperature"));

        customer().ask("T-1042?").assertAnswered();
        customer().ask("T-1042?").assertProblem(502, "model_rejected");
    }

    @Test
    void retriesWhenShouldRetryHeaderIsTrue() {
        model.enqueue(httpError(409, null, null).withHeader("x-should-retry", "true"), textResponse("Hello."));

        assertThat(customer().ask("?").assertAnswered().text("/usage/model_calls"))
                .isEqualTo("2");
    }

    @Test
    void correctsUngroundedAnswerWithoutExposingRejectedSentence() {
        model.enqueue(
                textResponse("It is paid. It cost $59.90 in all. Goodbye."),
                textResponse("It is paid."),
                textResponse("Yes."));

        Response response = customer().ask("T-1042?").assertAnswered();
        customer().ask("Sure?", response).assertAnswered();

        assertThat(response.answer()).isEqualTo("It is paid.");
        assertThat(response.http().body()).doesNotContain("59.90", "Goodbye");
        assertThat(model.request(1).body().toString()).contains("Drop \\\"$59.90");
        assertThat(model.request(2).body().toString())
                .as("turns stored in the conversation token")
                .doesNotContain("59.90");
    }

    @Test
    void returnsErrorWithLookupsWhenCorrectionIsAlsoUngrounded() {
        model.enqueue(textResponse("It was refunded. Sorry."), textResponse("It has shipped. Sorry."));

        Response response = customer().ask("T-1042?").assertProblem(502, "ungrounded_answer");

        assertThat(response.text("/lookups/0/result/status")).isEqualTo("paid");
        assertThat(response.http().body()).doesNotContain("refunded", "shipped", "Sorry");
    }

    @Test
    void allowsToolCallsDuringCorrectionWithinRoundLimit() {
        model.enqueue(
                textResponse("It has shipped."), toolCallResponse(ticket("T-1043")), textResponse("It has shipped."));
        customer().ask("?").assertAnswered();

        model.enqueue(
                toolCallResponse(locker(1)),
                toolCallResponse(locker(2)),
                toolCallResponse(locker(3)),
                textResponse("It has shipped."));
        customer().ask("?").assertProblem(502, "ungrounded_answer");
    }

    @Test
    void validatesStructuredStatusAgainstLookups() {
        StubResponse found = textResponse("{\"answer\":\"All is well.\",\"status\":\"found\"}");
        StubResponse notFound = textResponse("{\"answer\":\"All is well.\",\"status\":\"not_found\"}");
        model.enqueue(found, notFound, notFound, found);

        customer().post("{\"question\":\"?\",\"format\":\"structured\"}").assertProblem(502, "ungrounded_answer");
        assertThat(customer()
                        .post("{\"question\":\"T-1042\",\"format\":\"structured\"}")
                        .assertAnswered()
                        .text("/status"))
                .isEqualTo("found");
    }
}
