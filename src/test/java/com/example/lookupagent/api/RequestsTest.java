package com.example.lookupagent.api;

import static com.example.lookupagent.support.StubResponse.serverError;
import static com.example.lookupagent.support.StubResponse.textResponse;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.answer.Answer;
import com.example.lookupagent.answer.Question;
import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.model.Usage;
import com.example.lookupagent.support.Client;
import com.example.lookupagent.support.Response;
import com.example.lookupagent.support.ServiceTest;
import com.example.lookupagent.text.Json;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Tests request parsing, request validation and the OpenAPI document. */
class RequestsTest extends ServiceTest {
    private final Client customer = customer(service());

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "{",
                "[]",
                "null",
                "'broken pipe'",
                "{}",
                "{'question':null}",
                "{'question':7}",
                "{'question':true}",
                "{'question':['SECRET']}",
                "{'question':' \u3000\u00A0\u200B'}",
                "{'question':'\\ud800'}",
                "{'question':'SECRET'} {}",
                "{'question':'?','format':'SECRET'}",
                "{'question':'?','format':1}",
                "{'question':'?','conversation':1}"
            })
    void rejectsInvalidBodyWithProblemJsonEvenWhenStreaming(String body) {
        assertThat(customer.streaming(true)
                        .post(body.replace('\'', '"'))
                        .assertProblem(400, "invalid_request")
                        .events())
                .isEmpty();
    }

    @Test
    void measuresQuestionLengthInCodePoints() {
        model.enqueue(textResponse("Fine."));

        customer.ask("📦".repeat(2000)).assertAnswered();
        assertThat(customer.ask("x".repeat(2001))
                        .assertProblem(400, "invalid_request")
                        .text("/detail"))
                .contains("2000");
    }

    @Test
    void acceptsBodyWithByteOrderMarkAndCrlf() {
        model.enqueue(textResponse("{\"answer\":\"Fine.\",\"status\":\"out_of_scope\"}"));

        assertThat(customer.post("\uFEFF{\r\n\"question\":\"?\",\"conversation\":\"\",\"format\":\" Structured\"}\r\n")
                        .assertAnswered()
                        .answer())
                .isEqualTo("Fine.");
    }

    @Test
    void rejectsDeeplyNestedBody() {
        customer.post("{\"x\":" + "[".repeat(50_000)).assertProblem(400, "invalid_request");
    }

    @Test
    void returnsProblemDetailsForHttpClientErrors() {
        var body = BodyPublishers.ofString("{}");

        assertThat(customer.get("/v1/answers")
                        .assertProblem(405, "invalid_request")
                        .header("Allow"))
                .isEqualTo("POST");
        customer.get("/v1/SECRET").assertProblem(404, "invalid_request");
        customer.get("/v1//answers;SECRET").assertProblem(400, "invalid_request");
        customer.withToken("x".repeat(30_000)).get("/v1/answers").assertProblem(400, "invalid_request");
        Client.send(customer.request("/v1/answers")
                        .setHeader("Accept", "text/html")
                        .POST(body))
                .assertProblem(406, "invalid_request");
        Client.send(customer.request("/v1/answers")
                        .setHeader("Content-Type", "text/plain")
                        .POST(body))
                .assertProblem(415, "invalid_request");
        Client.send(customer.request("/v1/answers")
                        .setHeader("Content-Type", "application/json;charset=SECRET")
                        .POST(body))
                .assertProblem(415, "invalid_request");
        Client.send(customer.request("/v1/conversations/forget").POST(body)).assertProblem(400, "invalid_request");
    }

    @Test
    void omitsContentFromToString() {
        var answer =
                new Answer(Answer.Outcome.ANSWERED, "SECRET", null, List.of(), "SECRET", "m", "a", Usage.NONE, null);

        assertThat(List.of(
                                new Question("SECRET", "SECRET", null, "SECRET", null),
                                answer,
                                new ConversationController.ForgetRequest("SECRET"))
                        .toString())
                .doesNotContain("SECRET");
    }

    @Test
    void documentsEveryFieldEventAndErrorCodeInOpenApi() {
        model.enqueue(textResponse("Paid."), serverError(), serverError());
        JsonNode api = service().anonymous().get("/v3/api-docs").body();
        JsonNode schemas = api.at("/components/schemas");
        JsonNode answer = customer.ask("T-1042").assertAnswered().body();

        assertThat(schemas.at("/Answer/properties").propertyNames()).containsAll(answer.propertyNames());
        assertThat(schemas.at("/Usage/properties").propertyNames())
                .containsExactlyInAnyOrderElementsOf(answer.path("usage").propertyNames());
        assertThat(schemas.at("/Problem/properties").propertyNames())
                .containsAll(customer.ask("?").body().propertyNames());
        assertThat(schemas.at("/Problem/properties/code/enum")).isEqualTo(Json.MAPPER.valueToTree(ErrorCode.values()));
        assertThat(schemas.at("/Question/properties/format/enum")).isEqualTo(json("['text','structured']"));
        assertThat(api.findValuesAsString("$ref"))
                .allSatisfy(ref ->
                        assertThat(api.at(ref.substring(1)).isObject()).as(ref).isTrue());
        assertThat(api.at("/paths/~1v1~1answers/post/responses/200/content/application~1json/schema/$ref")
                        .asString())
                .endsWith("/Answer");
        assertThat(api.at("/paths/~1v1~1answers/post/responses/200").toString())
                .contains("`lookup`", "`delta`", "`reset`", "`answer`", "`error`");
        assertThat(api.path("paths").propertyNames()).first().isEqualTo("/v1/answers");
        assertThat(api.at("/info/description").asString())
                .contains("20 questions", "`lookup_locker(locker_number, site)`", "`list_tickets(search)`")
                .containsSubsequence("`lookup_ticket(ticket_id)`", "`tickets:read:all`", "`status`, `due`");
        assertThat(api.at("/components/securitySchemes/bearer/scheme").asString())
                .isEqualTo("bearer");
    }

    @Test
    void reportsUnknownFieldByName() {
        assertThat(customer.post("{\"question\":\"?\",\"conversation_id\":\"x\"}")
                        .assertProblem(400, "invalid_request")
                        .text("/detail"))
                .contains("conversation_id");
        customer.post("{\"question\":\"?\",\"<b>SECRET\":\"x\"}").assertProblem(400, "invalid_request");
    }

    @Test
    void ignoresRequestedCharsetAndAcceptsBlankFormat() {
        model.enqueue(textResponse("好的。"));

        Response response = Client.send(customer.request("/v1/answers")
                .setHeader("Accept", "application/json;charset=GBK")
                .POST(BodyPublishers.ofString("{\"question\":\"?\",\"format\":\"\"}")));

        assertThat(response.assertAnswered().answer()).isEqualTo("好的。");
        assertThat(response.text("/trace_id")).hasSize(32);
    }
}
