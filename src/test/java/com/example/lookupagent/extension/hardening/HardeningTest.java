package com.example.lookupagent.extension.hardening;

import static com.example.lookupagent.support.Client.readUntil;
import static com.example.lookupagent.support.LookupLocker.locker;
import static com.example.lookupagent.support.StubResponse.httpError;
import static com.example.lookupagent.support.StubResponse.textResponse;
import static com.example.lookupagent.support.StubResponse.ticket;
import static com.example.lookupagent.support.StubResponse.toolCallResponse;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.support.Client;
import com.example.lookupagent.support.LookupLocker;
import com.example.lookupagent.support.RunningService;
import com.example.lookupagent.support.ServiceTest;
import com.example.lookupagent.support.TcpProxy;
import com.example.lookupagent.text.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.tomcat.autoconfigure.TomcatServerProperties;

class HardeningTest extends ServiceTest {
    private final Client customer = customer(service());

    @Test
    void rejectsOversizedBody() {
        byte[] largeBody = Json.MAPPER.writeValueAsBytes(Map.of("question", "x".repeat(128 * 1024)));

        Client.send(customer.request("/v1/answers").POST(BodyPublishers.ofByteArray(largeBody)))
                .assertProblem(413, "request_too_large");
        Client.send(customer.request("/v1/answers")
                        .POST(BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(largeBody))))
                .assertProblem(413, "request_too_large");
    }

    @Test
    void limitsIncompleteBodiesPerCaller() throws IOException {
        List<Socket> sockets = new ArrayList<>();
        String partialRequest =
                "POST /v1/answers HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer " + issuer.token("slow-client", "")
                        + "\r\nContent-Type: application/json\r\nContent-Length: 131072\r\n\r\n{";
        // Exceeds one caller's limit, which is 1/24 of the heap, by 50 requests.
        long requestCount = Runtime.getRuntime().maxMemory() / 24 / (224 * 1024) + 50;
        model.enqueue(textResponse("Hello."));
        try {
            while (sockets.size() < requestCount) {
                sockets.add(new Socket(
                        InetAddress.getLoopbackAddress(),
                        URI.create(customer.url()).getPort()));
                sockets.getLast().getOutputStream().write(partialRequest.getBytes(StandardCharsets.UTF_8));
            }

            await().untilAsserted(() ->
                    caller(service(), "slow-client", "").post("{}").assertProblem(503, "overloaded"));
            customer.ask("?").assertAnswered();
        } finally {
            for (Socket socket : sockets) {
                socket.close();
            }
        }
        await().untilAsserted(
                        () -> caller(service(), "slow-client", "").post("{}").assertProblem(400, "invalid_request"));
    }

    @Test
    void cancelsRetryBackoffWhenClientDisconnects() throws IOException {
        model.enqueue(httpError(429, "rate_limit_exceeded", null).withHeader("Retry-After", "50"));

        try (Socket socket = customer.open("?")) {
            readUntil(socket, "text/event-stream");
            await().until(() -> model.requests.size() == 1);
        }

        await().until(() -> service().countAnswersInFlight() == 0);
    }

    @Test
    void startsNoFurtherRoundAfterClientDisconnects() throws IOException {
        model.enqueue(toolCallResponse(locker(99)));

        try (Socket socket = customer.open("?")) {
            readUntil(socket, "text/event-stream");
            await().until(LookupLocker.SLOW_LOOKUP_PERMITS::hasQueuedThreads);
        }

        // Sooner than the lookup's timeout would end the question.
        await().atMost(Duration.ofSeconds(5)).until(() -> service().countAnswersInFlight() == 0);
        LookupLocker.SLOW_LOOKUP_PERMITS.release();
        assertThat(model.requests).hasSize(1);
    }

    @Test
    void cancelsAnUnstoredRequestWhenTheClientDisconnects() throws IOException {
        var modelProxy = new TcpProxy(model.port());
        RunningService service =
                service("OPENAI_BASE_URL=http://127.0.0.1:" + modelProxy.port() + "/v1", "agent.model.state=stateless");
        model.enqueue(toolCallResponse(ticket("T-1042")).withDelay(600_000));

        Socket socket = caller(service, "disconnecting-client", "").open("?");
        await().until(() -> model.requests.size() == 1);
        socket.close();

        await().until(() -> modelProxy.openConnections() == 0 && service.countAnswersInFlight() == 0);
        await().untilAsserted(() -> assertThat(service.scrapeMetrics()).contains("outcome=\"abandoned\""));
    }

    @Test
    void derivesProcessorCacheSizeFromBulkhead() {
        assertThat(service().context().getBean(TomcatServerProperties.class).getProcessorCache())
                .isEqualTo(2500);
    }

    @Test
    void cancelsNonStreamingAnswerAndDeletesResponsesWhenClientDisconnects() throws IOException {
        model.enqueue(toolCallResponse(locker(99)));
        try (var _ = customer.open("?", "application/json")) {
            await().until(LookupLocker.SLOW_LOOKUP_PERMITS::hasQueuedThreads);
        }

        await().atMost(Duration.ofSeconds(5))
                .until(() -> model.deletedIds.contains(model.request(0).responseId()));
        LookupLocker.SLOW_LOOKUP_PERMITS.release();
        await().untilAsserted(() ->
                assertThat(service().scrapeMetrics()).contains("status=\"499\"", "outcome=\"abandoned\""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"application/json", "text/event-stream"})
    void deletesAResponseWhoseIdArrivesAfterTheClientDisconnected(String accept) throws IOException {
        model.enqueue(textResponse("Hello.").withDelay(2000));
        try (var _ = customer.open("?", accept)) {
            await().until(() -> !model.requests.isEmpty());
        }

        await().until(() -> model.deletedIds.contains(model.request(0).responseId()));
    }
}
