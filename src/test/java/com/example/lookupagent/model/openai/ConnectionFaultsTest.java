package com.example.lookupagent.model.openai;

import static com.example.lookupagent.support.LookupLocker.locker;
import static com.example.lookupagent.support.StubResponse.httpError;
import static com.example.lookupagent.support.StubResponse.textResponse;
import static com.example.lookupagent.support.StubResponse.ticket;
import static com.example.lookupagent.support.StubResponse.toolCallResponse;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.support.Client;
import com.example.lookupagent.support.Database;
import com.example.lookupagent.support.LookupLocker;
import com.example.lookupagent.support.Response;
import com.example.lookupagent.support.RunningService;
import com.example.lookupagent.support.ServiceTest;
import com.example.lookupagent.support.StubResponse;
import com.example.lookupagent.support.TcpProxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Network faults during a model request or a database query. */
class ConnectionFaultsTest extends ServiceTest {
    private static final TcpProxy modelProxy = new TcpProxy(model.port());
    private static final TcpProxy databaseProxy = new TcpProxy(database.port());
    private static final RunningService service = service(
            "OPENAI_BASE_URL=http://127.0.0.1:" + modelProxy.port() + "/v1",
            "spring.datasource.url=" + Database.url(databaseProxy.port()),
            "spring.datasource.hikari.connection-timeout=500",
            // Avoids background deletions, so that each connection belongs to the current test.
            "agent.model.state=stateless",
            "agent.model.timeout=1500ms",
            "agent.limits.deadline=2500ms");

    @BeforeEach
    void resetModelProxy() {
        modelProxy.setDown(false);
    }

    @Test
    void reportsAResetInTheMiddleOfABody() {
        model.enqueue(textResponse("Truncated."));
        modelProxy.resetDuringNextResponse();

        customer(service).ask("?").assertProblem(502, "response_failed");
    }

    @Test
    void retriesStreamThatIsResetBeforeAnyText() {
        model.enqueue(textResponse("Truncated."), textResponse("Complete."));
        modelProxy.resetDuringNextResponse();

        assertThat(customer(service).streaming(true).ask("?").assertAnswered().answer())
                .isEqualTo("Complete.");
    }

    @Test
    void closesConnectionOnOversizedEvent() {
        model.enqueue(textResponse("Long.").withEvents(events -> List.of("x".repeat(5 << 20))));

        customer(service).streaming(true).ask("?").assertProblem(502, "response_failed");

        await().until(() -> modelProxy.openConnections() == 0);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void closesConnectionWhenBodyStalls(boolean streamed) {
        model.enqueue(textResponse("Truncated."));
        modelProxy.stallDuringNextResponse();

        customer(service).streaming(streamed).ask("?").assertProblem(504, "model_timeout");

        await().until(() -> modelProxy.openConnections() == 0);
    }

    @Test
    void keepsOneDeadlineOverAllRounds() {
        model.enqueue(
                toolCallResponse(locker(1)).withDelay(1000),
                toolCallResponse(locker(2)).withDelay(1000),
                textResponse("Too late.").withDelay(1000));

        assertThat(customer(service)
                        .ask("?")
                        .assertProblem(504, "model_timeout")
                        .body()
                        .path("lookups"))
                .hasSize(2);
    }

    @Test
    void doesNotWaitForALookupPastTheDeadline() {
        model.enqueue(toolCallResponse(locker(99)));
        try {
            customer(service).ask("?").assertProblem(504, "model_timeout");
        } finally {
            LookupLocker.SLOW_LOOKUP_PERMITS.release();
        }
    }

    @Test
    void appliesIdleTimeoutToStreamsAndTotalTimeoutOtherwise() {
        model.enqueue(
                textResponse("Slow and steady.").withChunkedDelay(1800),
                textResponse("Slow and steady.").withChunkedDelay(1800));

        // The other tests' short deadline could expire first.
        try (RunningService withDefaultDeadline = start("agent.model.state=stateless", "agent.model.timeout=1500ms")) {
            customer(withDefaultDeadline).streaming(true).ask("?").assertAnswered();
            customer(withDefaultDeadline).ask("?").assertProblem(504, "model_timeout");
        }
    }

    @Test
    void doesNotCountStalePooledConnectionsAsAttempts() {
        IntStream.range(0, 6).forEach(_ -> model.enqueue(textResponse("Warm.").withDelay(300)));
        Client customer = customer(service);
        IntStream.range(0, 6)
                .mapToObj(_ -> CompletableFuture.supplyAsync(
                        () -> customer.ask("?").assertAnswered(), task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
        modelProxy.closeConnections();
        model.enqueue(textResponse("Fresh."));

        assertThat(customer.ask("?").assertAnswered().text("/usage/model_calls"))
                .isEqualTo("1");
    }

    @Test
    void retriesOnceAfterConnectFailure() {
        modelProxy.setDown(true);

        Response response = customer(service).ask("?").assertProblem(503, "model_unavailable");

        assertThat(List.of(response.text("/usage/model_calls"), response.header("Retry-After")))
                .containsExactly("2", "1");
    }

    @Test
    void honorsRetryAfter() {
        model.enqueue(httpError(429, "slow_down", null).withHeader("Retry-After", "1"), textResponse("Now."));

        customer(service).ask("?").assertAnswered();

        assertThat(Duration.ofNanos(model.request(1).nanos() - model.request(0).nanos()))
                .isGreaterThanOrEqualTo(Duration.ofSeconds(1));
    }

    @Test
    void disablesSdkAndOkHttpRetries() {
        StubResponse overloaded = httpError(503, "server_is_overloaded", null).withHeader("Retry-After", "0");
        model.enqueue(
                overloaded,
                overloaded,
                httpError(408, null, null),
                httpError(503, null, null).withHeader("Retry-After", "99999999999"));

        customer(service).ask("?").assertProblem(503, "model_unavailable");
        customer(service).ask("?").assertProblem(503, "model_unavailable");
    }

    @Test
    void reportsADatabaseOutageStaysReadyAndRecovers() {
        databaseProxy.setDown(true);
        model.enqueue(toolCallResponse(ticket("T-1042")));
        try {
            assertThat(customer(service)
                            .ask("T-1042")
                            .assertProblem(503, "lookup_unavailable")
                            .text("/lookups/0/result/error"))
                    .isEqualTo("lookup_unavailable");
            assertThat(service.management().get("/actuator/health/readiness").status())
                    .isEqualTo(200);
        } finally {
            databaseProxy.setDown(false);
        }
        await().until(() -> {
            // The answer states no status, so that it also passes grounding while the lookup still fails.
            model.enqueue(textResponse("OK."));
            return customer(service)
                    .ask("T-1042")
                    .assertAnswered()
                    .body()
                    .at("/lookups/0/result/found")
                    .asBoolean(false);
        });
    }
}
