package com.example.lookupagent.api;

import static com.example.lookupagent.support.StubResponse.textResponse;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.support.Client;
import com.example.lookupagent.support.Response;
import com.example.lookupagent.support.RunningService;
import com.example.lookupagent.support.ServiceTest;
import com.example.lookupagent.text.Json;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import tools.jackson.databind.JsonNode;

/** Tests the feedback endpoint and the transcript log. */
@ExtendWith(OutputCaptureExtension.class)
class FeedbackTest extends ServiceTest {

    private static final RunningService transcriptService =
            service("agent.transcripts=true", "agent.limits.questions-per-minute=6");

    private static Response postFeedback(Client caller, String body) {
        return Client.send(
                caller.request("/v1/feedback").POST(HttpRequest.BodyPublishers.ofString(body.replace('\'', '"'))));
    }

    private static Response askWithCorrection(Client caller) {
        model.enqueue(textResponse("Its number is SF998877665."), textResponse("Sorry, PRIVATE."));
        return caller.ask("PRIVATE \"words\":\n#?").assertAnswered();
    }

    private static JsonNode awaitLogLine(CapturedOutput log, String logger, Response answer) {
        return await().until(
                        () -> getOutput(log)
                                .lines()
                                .filter(line -> line.contains("\"logger_name\":\"" + logger + "\"")
                                        && line.contains(answer.text("/trace_id")))
                                .findFirst()
                                .map(Json::parse)
                                .orElse(null),
                        Objects::nonNull);
    }

    @Test
    void logsConversationIdAndOmitsContentByDefault(CapturedOutput log) {
        Client customer = customer(service());
        Response first = askWithCorrection(customer);
        model.enqueue(
                textResponse("Hello.")
                        .withBodyCustomizer(reply ->
                                reply.withObject("/usage/input_tokens_details").put("cache_write_tokens", 9)),
                textResponse(""));
        List<JsonNode> lines = Stream.of(first, customer.ask("?", first), customer.ask("?"))
                .map(answer -> awaitLogLine(log, "audit", answer))
                .toList();

        assertThat(lines.get(0).path("conversation_id"))
                .isEqualTo(lines.get(1).path("conversation_id"))
                .isNotEqualTo(lines.get(2).path("conversation_id"));
        assertThat(lines)
                .extracting(line -> line.path("faults").toString())
                .containsExactly("[\"figure\"]", "[]", "[]");
        assertThat(lines).extracting(line -> line.path("model").asString()).containsOnly("gpt-6.1-sol");
        assertThat(getOutput(log)).doesNotContain("PRIVATE", "SF998877665");
        assertThat(service().scrapeMetrics())
                .containsPattern("gen_ai_client_token_usage_sum\\{.*\"cache_write\"} [1-9]");
    }

    @Test
    void validatesAndRateLimitsFeedback(CapturedOutput log) {
        Client reviewer = caller(transcriptService, "reviewer", "");
        String feedbackBody = "{'trace_id':' " + "A".repeat(32) + "','helpful':true}";

        assertThat(IntStream.range(0, 7)
                        .map(n -> postFeedback(reviewer, feedbackBody).status()))
                .containsExactly(204, 204, 204, 204, 204, 204, 429);

        Stream.of("{'trace_id':'x','helpful':true}", feedbackBody.replace("true", "null"))
                .forEach(body -> postFeedback(reviewer, body).assertProblem(400, "invalid_request"));
        assertThat(transcriptService.scrapeMetrics()).contains("agent_feedback_total{helpful=\"true\"} 6.0");
        await().untilAsserted(() ->
                assertThat(getOutput(log)).contains("\"caller\":\"reviewer\"", "\"trace_id\":\"" + "a".repeat(32)));
    }

    @Test
    void logsRejectedAnswerInTranscript(CapturedOutput log) {
        Response corrected = askWithCorrection(customer(transcriptService));
        assertThat(awaitLogLine(log, "transcript", corrected).path("rejected"))
                .isEqualTo(json("['Its number is SF998877665.']"));
    }
}
