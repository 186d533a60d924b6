package com.example.lookupagent.api;

import static com.example.lookupagent.support.Client.readUntil;
import static com.example.lookupagent.support.LookupLocker.locker;
import static com.example.lookupagent.support.StubResponse.textResponse;
import static com.example.lookupagent.support.StubResponse.ticket;
import static com.example.lookupagent.support.StubResponse.toolCallResponse;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.support.Client;
import com.example.lookupagent.support.LookupLocker;
import com.example.lookupagent.support.Response;
import com.example.lookupagent.support.RunningService;
import com.example.lookupagent.support.ServiceTest;
import com.example.lookupagent.support.StubResponse;
import com.example.lookupagent.text.Json;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests SSE-specific behaviour. {@code ModelScenarios} covers what both response modes share. */
class StreamingTest extends ServiceTest {
    private final Client customer = customer(service()).streaming(true);

    private static StubResponse createTruncatedStream(String... finalEvents) {
        return textResponse("Well. A long answer that breaks off.")
                .withEvents(events -> Stream.concat(events.stream().limit(6), Stream.of(finalEvents))
                        .toList());
    }

    @Test
    void sendsResetForTextThatPrecedesToolCall() {
        model.enqueue(textResponse("Wait. Here").withToolCalls(ticket("T-1042")), textResponse("Paid"));

        Response response = customer.ask("?").assertAnswered();

        assertThat(response.eventNames()).containsExactly("delta", "reset", "lookup", "delta", "answer");
        assertThat(response.header("X-Accel-Buffering")).isEqualTo("no");
    }

    @Test
    void preservesTextWithSseSyntaxAndSkipsUnknownEvents() {
        String text = "a  b\n\nevent: answer\r\ndata: {}\n\n二号架 📦\u2028.";
        model.enqueue(textResponse(text)
                .withEvents(events -> Stream.concat(Stream.of("{\"type\":\"keepalive\"}"), events.stream())
                        .toList()));

        Response response = customer.ask("?").assertAnswered();

        assertThat(response.answer()).isEqualTo(text);
        assertThat(response.eventNames()).doesNotContain("reset");
    }

    @Test
    void failsWithoutRetryWhenStreamEndsAbnormallyAfterText() {
        model.enqueue(
                createTruncatedStream(),
                createTruncatedStream("[DONE]"),
                createTruncatedStream(
                        "{\"type\":\"error\",\"code\":\"server_error\",\"message\":\"UPSTREAM-MESSAGE\"}"),
                createTruncatedStream("{\"type\":\"error\",\"error\":{\"code\":\"misalignment_policy_violation\"}}"),
                createTruncatedStream("{\"type\":\"error\",\"code\":\"rate_limit_exceeded\"}"));

        assertThat(customer.ask("?").assertProblem(502, "response_failed").eventNames())
                .endsWith("delta", "reset", "error");
        customer.ask("?").assertProblem(502, "response_failed");
        customer.ask("?").assertProblem(502, "response_failed");
        customer.ask("?").assertProblem(422, "policy_stop");
        customer.ask("?").assertProblem(503, "model_unavailable");
        await().untilAsserted(() ->
                assertThat(model.deletedIds).contains(model.request(0).responseId()));
    }

    @Test
    void sendsLookupAndHeartbeatBeforeModelResponds() throws IOException {
        model.enqueue(textResponse("Too late to be read.").withDelay(12_000));

        try (Socket socket = customer.open("T-1042")) {
            assertThat(readUntil(socket, "\n: ")).contains("event: lookup").doesNotContain("event: delta");
            socket.setSoLinger(
                    true, 0); // Close with a TCP reset, so that the next heartbeat write fails at the latest.
        }

        await().atMost(Duration.ofSeconds(15)).until(() -> service().countAnswersInFlight() == 0);
    }

    @Test
    void sendsLookupsInCompletionOrder() throws IOException {
        model.enqueue(toolCallResponse(locker(99), ticket("T-1042")), textResponse("Both."));

        try (Socket socket = customer.open("?")) {
            assertThat(readUntil(socket, "paid")).doesNotContain("lookup_locker");
            LookupLocker.SLOW_LOOKUP_PERMITS.release();
            readUntil(socket, "event: answer");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'type':'error','error':{'type':'server_error'}}",
                "{'type':'response.failed','response':{'status':'failed','error':{'code':'server_error'}}}",
                "{'type':'response.failed','response':{'status':'failed','error':null}} {'type':'error','code':'rate_limit_exceeded'}"
            })
    void retriesStreamThatFailsBeforeAnyText(String finalEvents) {
        model.enqueue(
                textResponse("Never sent.")
                        .withEvents(events -> Stream.concat(
                                        events.stream().limit(1),
                                        Stream.of(finalEvents.replace('\'', '"').split(" ", -1)))
                                .toList()),
                textResponse("Hello."));

        assertThat(customer.ask("?").assertAnswered().text("/usage/model_calls"))
                .isEqualTo("2");
    }

    @Test
    void sendsTextBySentence() {
        model.enqueue(textResponse("It is paid. It costs nothing more\nGoodbye"));

        assertThat(customer.ask("T-1042").assertAnswered().events())
                .filteredOn(event -> event.name().equals("delta"))
                .extracting(event -> event.data().path("text").asString())
                .containsExactly("It is paid.", " It costs nothing more\n", "Goodbye");
    }

    @Test
    void disconnectsClientThatStopsReadingWithoutBlockingOthers() throws IOException {
        // 12 MiB in total, far more than the socket buffers can hold.
        String delta = Json.write(Map.of("type", "response.output_text.delta", "delta", "x".repeat(1 << 20)));
        model.enqueue(
                textResponse("Long.")
                        .withEvents(events -> Stream.concat(Collections.nCopies(12, delta).stream(), events.stream())
                                .toList()),
                textResponse("Hello."));
        try (RunningService shortTimeoutService = start(
                        "server.tomcat.connection-timeout=1s",
                        "agent.check-answers=false",
                        "agent.model.max-output-tokens=100000");
                Socket unreadSocket = customer(shortTimeoutService).open("?")) {
            await().until(() -> model.requests.size() == 1);

            customer(shortTimeoutService).ask("?").assertAnswered();

            await().until(() -> shortTimeoutService.countAnswersInFlight() == 0
                    && shortTimeoutService.scrapeMetrics().contains("outcome=\"abandoned\""));
            assertThat(unreadSocket.getInputStream().readAllBytes().length)
                    .as("the connection was dropped")
                    .isLessThan(12 << 20);
        }
    }

    @Test
    void sendsOneEventForEquivalentLookups() {
        model.enqueue(
                toolCallResponse(
                        StubResponse.call("lookup_locker", "{\"locker_number\":404,\"site\":\"a\"}"),
                        StubResponse.call("lookup_locker", "{\"locker_number\":404,\"site\":\"A\"}")),
                textResponse("Hello."));

        assertThat(customer(service()).streaming(true).ask("?").eventNames()).containsOnlyOnce("lookup", "answer");
    }
}
