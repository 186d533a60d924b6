package com.example.lookupagent.answer;

import static com.example.lookupagent.support.LookupLocker.locker;
import static com.example.lookupagent.support.StubResponse.httpError;
import static com.example.lookupagent.support.StubResponse.refusalResponse;
import static com.example.lookupagent.support.StubResponse.textResponse;
import static com.example.lookupagent.support.StubResponse.ticket;
import static com.example.lookupagent.support.StubResponse.toolCallResponse;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.security.Caller;
import com.example.lookupagent.support.Client;
import com.example.lookupagent.support.LoopbackServer;
import com.example.lookupagent.support.Response;
import com.example.lookupagent.support.RunningService;
import com.example.lookupagent.support.ServiceTest;
import com.example.lookupagent.support.StubResponse;
import com.example.lookupagent.text.Json;
import com.example.lookupagent.tool.Result;
import com.example.lookupagent.tool.Tool;
import io.micrometer.tracing.exporter.SpanExportingPredicate;
import io.micrometer.tracing.otel.bridge.OtelFinishedSpan;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import tools.jackson.databind.JsonNode;

@ExtendWith(OutputCaptureExtension.class)
class ObservabilityTest extends ServiceTest {
    private static final List<String> exportedPayloads = new CopyOnWriteArrayList<>();
    private static final LoopbackServer collector = new LoopbackServer(exchange -> {
        exportedPayloads.add(new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.ISO_8859_1));
        LoopbackServer.send(exchange, "application/x-protobuf", "");
    });
    private static final RunningService service = start(
            List.of(SpanRecorder.class, FailingTool.class),
            "management.opentelemetry.tracing.export.otlp.endpoint=" + collector.url() + "/v1/traces",
            "management.opentelemetry.tracing.export.schedule-delay=50ms",
            "management.tracing.sampling.probability=1");

    private static List<JsonNode> getAuditLines(CapturedOutput log) {
        return getOutput(log)
                .lines()
                .filter(line -> line.contains("\"logger_name\":\"audit\""))
                .map(Json.MAPPER::readTree)
                .toList();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void omitsBodiesFromSpringLogsAtTraceLevel(boolean streamed, CapturedOutput log) {
        model.enqueue(textResponse("ANSWER-SECRET"));
        Client customer = customer(service).streaming(streamed);

        withSpringTracing(() -> {
            Response answer = customer.ask("QUESTION-SECRET").assertAnswered();
            customer.post("{\"question\": UNQUOTED_SECRET}").assertProblem(400, "invalid_request");
            customer.post("{\"question\": \"?\", \"format\": \"FORMAT-SECRET\"}")
                    .assertProblem(400, "invalid_request");
            customer.streaming(false).forget(answer);
            String lastTraceId = customer.ask("").text("/trace_id");

            await().until(() -> getOutput(log).matches("(?s).*\"audit\"[^\n]*" + lastTraceId + ".*"));
            assertThat(getOutput(log))
                    .contains("DispatcherServlet")
                    .doesNotContain("SECRET", answer.conversation().substring(50, 80), customer.token());
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void writesOneAuditLineWithTraceIdOfErrorResponse(boolean streamed, CapturedOutput log) {
        model.enqueue(
                toolCallResponse(ticket("T-9999"), locker(13)),
                textResponse("ANSWER-SECRET").withIncompleteReason("max_output_tokens"));

        Response problem = caller(service, "staff\n9", "tickets:read:all lockers:read")
                .streaming(streamed)
                .ask("QUESTION-SECRET T-1043");

        await().until(() -> getOutput(log).matches("(?s).*\"audit\"[^\n]*" + problem.text("/trace_id") + "[^\n]*\n.*"));

        assertThat(getAuditLines(log))
                .filteredOn(line -> line.path("traceId").asString().equals(problem.text("/trace_id")))
                .singleElement()
                .satisfies(line -> {
                    assertThat(Stream.of("caller", "outcome", "code")
                                    .map(field -> line.path(field).asString()))
                            .containsExactly("staff\n9", "error", "response_incomplete");
                    assertThat(line.path("lookups").findValuesAsString("result"))
                            .containsExactly("found", "not_found", "failed");
                    assertThat(line.at("/lookups/0/arguments")).isEqualTo(json("{'ticket_id':'T-1043'}"));
                    assertThat(line.path("usage")).isEqualTo(problem.body().path("usage"));
                    assertThat(line.path("response_ids"))
                            .extracting(JsonNode::asString)
                            .containsExactly(
                                    model.request(0).responseId(),
                                    model.request(1).responseId());
                    assertThat(line.path("request_ids")).isEqualTo(json("['req_1','req_2']"));
                });
        assertThat(getOutput(log)).doesNotContain("SECRET");
    }

    @Test
    void logsCodeAndParameterOfModelErrorWithoutItsMessage(CapturedOutput log) {
        model.enqueue(
                toolCallResponse(ticket("T-1042")), httpError(400, "unsupported_parameter", "previous_response_id"));

        customer(service).ask("?").assertProblem(502, "model_rejected");

        await().untilAsserted(() -> assertThat(getOutput(log))
                .contains("unsupported_parameter", "previous_response_id", "agent.model.state=stateless")
                .doesNotContain("UPSTREAM-MESSAGE"));
    }

    @Test
    void logsStackFramesOfUnexpectedExceptionWithoutItsMessages(CapturedOutput log) {
        ProblemException problem =
                ProblemException.from(new IllegalStateException("SECRET", new IOException("SECRET")));

        assertThat(problem.code()).isEqualTo(ErrorCode.INTERNAL_ERROR);
        await().untilAsserted(() -> assertThat(getOutput(log))
                .contains("java.io.IOException", "ObservabilityTest")
                .doesNotContain("SECRET"));
    }

    @Test
    void exportsSpansAndMetricsWithoutContentOrCallerIds() {
        model.enqueue(textResponse("ANSWER-SECRET"), refusalResponse());
        customer(service).ask("QUESTION-SECRET T-1042").assertAnswered();
        customer(service).ask("QUESTION-SECRET").assertProblem(422, "model_refused");

        await().untilAsserted(() -> assertThat(exportedPayloads.toString())
                .contains(
                        "invoke_agent",
                        "chat gpt-6.1-sol",
                        "execute_tool lookup_ticket",
                        "gen_ai.usage.input_tokens",
                        "model_refused"));
        assertThat(exportedPayloads + service.scrapeMetrics())
                .doesNotContain("SECRET", "UPSTREAM-MESSAGE", "customer-1", "T-1042");
        assertThat(service.scrapeMetrics())
                .containsPattern("agent_answers_seconds_count\\{.*error_type=\"model_refused\".*outcome=\"error\"")
                .containsPattern("agent_lookups_seconds_count\\{.*gen_ai_tool_name=\"lookup_ticket\".*result=\"found\"")
                .containsPattern("gen_ai_client_token_usage_sum\\{.*gen_ai_token_type=\"output\"")
                .containsPattern("gen_ai_client_operation_duration_seconds_bucket\\{.*error_type=\"none\"")
                .containsPattern("gen_ai_client_operation_duration_seconds_bucket\\{.*error_type=\"model_refused\"");
    }

    /** A tool that throws exceptions whose messages contain the question. */
    static class FailingTool extends Tool<FailingTool.NoArguments> {
        record NoArguments() {}

        FailingTool() {
            super("failing", "Fails.", NoArguments.class);
        }

        @Override
        public boolean isOfferedTo(Caller caller) {
            return caller.has("failing");
        }

        @Override
        public Result run(NoArguments arguments, Caller caller) {
            LoggerFactory.getLogger(FailingTool.class).info("The tool's own line");
            throw new NoClassDefFoundError("ROW-SECRET");
        }

        @Override
        public List<NoArguments> named(String question) {
            if (question.equals("?")) {
                return List.of();
            }
            if (question.endsWith("error")) {
                throw new LinkageError(question);
            }
            if (question.endsWith("cancelled")) {
                throw new CancellationException();
            }
            throw new NumberFormatException(question);
        }
    }

    @ParameterizedTest
    @CsvSource({"false, exception", "true, exception", "false, error", "true, error"})
    void mapsToolBugToInternalErrorWithoutExportingItsMessage(boolean streamed, String kind, CapturedOutput log) {
        String traceId = caller(service, "customer-1", "failing")
                .streaming(streamed)
                .ask("QUESTION-SECRET " + kind)
                .assertProblem(500, "internal_error")
                .text("/trace_id");

        await().until(() -> SpanRecorder.finishedSpans.stream()
                .anyMatch(span -> span.getName().equals("invoke_agent")
                        && span.getTraceId().equals(traceId)));
        assertThat(SpanRecorder.finishedSpans + getOutput(log)).doesNotContain("QUESTION-SECRET");
        await().untilAsserted(() -> assertThat(getAuditLines(log))
                .filteredOn(line -> line.path("traceId").asString().equals(traceId))
                .extracting(line -> line.path("code").asString())
                .containsExactly("internal_error"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void returnsInternalErrorWhenToolThrowsCancellationException(boolean streamed) {
        caller(service, "customer-1", "failing")
                .streaming(streamed)
                .ask("cancelled")
                .assertProblem(500, "internal_error");
    }

    @Test
    void propagatesTraceIdToToolAndLogsItsErrorType(CapturedOutput log) {
        model.enqueue(toolCallResponse(StubResponse.call("failing", "{}")));

        String traceId = caller(service, "customer-1", "failing")
                .ask("?")
                .assertProblem(503, "lookup_unavailable")
                .text("/trace_id");

        await().untilAsserted(() -> assertThat(getOutput(log))
                .containsPattern("The tool's own line.*" + traceId)
                .containsPattern("failing failed: NoClassDefFoundError.*" + traceId)
                .doesNotContain("SECRET"));
    }

    /** Records every finished span. */
    static class SpanRecorder {
        static final List<SpanData> finishedSpans = new CopyOnWriteArrayList<>();

        @Bean
        SpanExportingPredicate recordingPredicate() {
            return span -> finishedSpans.add(OtelFinishedSpan.toOtel(span));
        }
    }

    @Test
    void recordsClientSpanWithoutErrorTypeForSuccessfulModelRequest() {
        model.enqueue(textResponse("Hello."));

        customer(service).ask("?").assertAnswered();

        await().untilAsserted(() -> assertThat(SpanRecorder.finishedSpans)
                .filteredOn(span -> span.getName().startsWith("chat ")
                        && span.getStatus().getStatusCode() != io.opentelemetry.api.trace.StatusCode.ERROR)
                .isNotEmpty()
                .allSatisfy(span -> {
                    assertThat(span.getKind()).isEqualTo(SpanKind.CLIENT);
                    assertThat(span.getAttributes().toString())
                            .contains("gen_ai.response.id")
                            .doesNotContain("error.type");
                }));
    }

    @Test
    void logsUpstreamStatusAndSuggestsBaseUrlOn404(CapturedOutput log) {
        model.enqueue(httpError(503, null, null), httpError(404, null, null));

        customer(service).ask("?").assertProblem(502, "model_rejected");

        await().untilAsserted(() -> assertThat(getOutput(log)).contains("status=503", "status=404", "OPENAI_BASE_URL"));
    }

    @Test
    void countsCorrectionsAndFailuresByKindWithoutLoggingAnswerText(CapturedOutput log) {
        model.enqueue(textResponse("It cost $987654."), textResponse("It was refunded."));

        String traceId = customer(service)
                .ask("T-1042")
                .assertProblem(502, "ungrounded_answer")
                .text("/trace_id");

        assertThat(service.scrapeMetrics())
                .contains(
                        "agent_check_corrections_total{kind=\"figure\"} 1.0",
                        "agent_check_failures_total{kind=\"status\"} 1.0");
        await().untilAsserted(() -> assertThat(getOutput(log)).contains(traceId).doesNotContain("$987654", "refunded"));
    }
}
