package com.example.lookupagent.answer;

import static com.example.lookupagent.support.StubResponse.refusalResponse;
import static com.example.lookupagent.support.StubResponse.textResponse;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.support.Response;
import com.example.lookupagent.support.RunningService;
import com.example.lookupagent.support.ServiceTest;
import com.example.lookupagent.support.TestSettings;
import com.example.lookupagent.text.Digest;
import com.example.lookupagent.text.Json;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What reaches the model and the hooks besides the question's text. */
class QuestionContextTest extends ServiceTest {
    static class RecordingHook implements AnswerHook {
        final List<QuestionState> endedQuestions = new CopyOnWriteArrayList<>();

        @Override
        public void settle(QuestionState state) {
            endedQuestions.add(state);
        }
    }

    private static Response askOnPage(String question, String context) {
        return customer(service()).post(Json.write(Map.of("question", question, "context", context)));
    }

    @ParameterizedTest
    @CsvSource({"When does this come?, T-1043", "And T-1042?, T-1042"})
    void prefetchesThePagesRecordUnlessTheQuestionNamesOne(String question, String expectedId) {
        model.enqueue(textResponse("OK."));

        Response response = askOnPage(question, "Ticket\nT-1043").assertAnswered();

        assertThat(response.body().path("lookups").findValuesAsString("ticket_id"))
                .containsOnly(expectedId);
        assertThat(model.request(0).body().at("/input/0/content").asString())
                .isEqualTo(question + "\n\n[The page shows: Ticket T-1043]");
    }

    @Test
    void rejectsALongContext() {
        assertThat(askOnPage("Hi", "x".repeat(201))
                        .assertProblem(400, "invalid_request")
                        .text("/detail"))
                .contains("`context`", "200");
    }

    @Test
    void showsHooksTheRedactedQuestionAndItsResult() {
        try (RunningService service = start(List.of(RecordingHook.class))) {
            model.enqueue(textResponse("It is paid."), refusalResponse());

            Response first =
                    customer(service).ask("T-1042, card 4111111111111111").assertAnswered();
            customer(service).ask("And?", first).assertProblem(422, "model_refused");

            List<QuestionState> ended = service.context().getBean(RecordingHook.class).endedQuestions;
            assertThat(ended.get(0).question.question()).isEqualTo("T-1042, card [card number]");
            assertThat(ended.get(0).getResult())
                    .isInstanceOfSatisfying(
                            QuestionResult.Answered.class,
                            result -> assertThat(result.answer().answer()).isEqualTo("It is paid."));
            assertThat(ended.get(1).conversation.turns().toString()).doesNotContain("4111");
            assertThat(ended.get(1).getResult()).isInstanceOfSatisfying(QuestionResult.Failed.class, result -> {
                assertThat(result.problem().code()).isEqualTo(ErrorCode.MODEL_REFUSED);
                assertThat(result.lookups()).hasSize(1);
            });
        }
    }

    @Test
    void sendsTheDocumentedKeyedHashAsSafetyIdentifier() throws Exception {
        model.enqueue(textResponse("Hello."));
        var mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(Base64.getDecoder().decode(TestSettings.CONVERSATION_KEY), "HmacSHA256"));

        caller(service(), "7001", "").ask("Hi").assertAnswered();

        byte[] expected = mac.doFinal(("safety_identifier:" + Digest.sha256("7001")).getBytes(StandardCharsets.UTF_8));
        assertThat(model.request(0).body().path("safety_identifier").asString())
                .isEqualTo(HexFormat.of().formatHex(expected));
    }
}
