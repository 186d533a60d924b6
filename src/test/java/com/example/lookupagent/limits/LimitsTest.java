package com.example.lookupagent.limits;

import static com.example.lookupagent.support.LookupLocker.locker;
import static com.example.lookupagent.support.StubResponse.httpError;
import static com.example.lookupagent.support.StubResponse.refusalResponse;
import static com.example.lookupagent.support.StubResponse.serverError;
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
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LimitsTest extends ServiceTest {
    private static final String BREAKER_PREFIX = "resilience4j.circuitbreaker.instances.model.";
    private static final RunningService limitedService = service(
            "agent.limits.questions-per-minute=5",
            "agent.anticipate=false",
            "resilience4j.bulkhead.instances.answers.max-concurrent-calls=2",
            BREAKER_PREFIX + "sliding-window-size=4",
            BREAKER_PREFIX + "minimum-number-of-calls=4",
            BREAKER_PREFIX + "permitted-number-of-calls-in-half-open-state=1",
            BREAKER_PREFIX + "wait-duration-in-open-state=1500ms");

    private static CompletableFuture<Response> askAsync(Client caller) {
        return CompletableFuture.supplyAsync(() -> caller.ask("?"), task -> new Thread(task).start());
    }

    @BeforeEach
    void resetCircuitBreaker() {
        limitedService
                .context()
                .getBean(CircuitBreakerRegistry.class)
                .circuitBreaker("model")
                .reset();
    }

    @Test
    void rateLimitsPerCallerAndStillAllowsErasure() {
        Client limitedCaller = caller(limitedService, "rate-limited", "");
        StubResponse invalidPrompt = textResponse("x")
                .withBodyCustomizer(reply ->
                        reply.put("status", "failed").putObject("error").put("code", "invalid_prompt"));
        model.enqueue(
                textResponse("Fine."),
                refusalResponse(),
                httpError(400, null, null),
                invalidPrompt,
                invalidPrompt,
                textResponse("The circuit breaker is closed."));
        Response first = limitedCaller.ask("?").assertAnswered();
        IntStream.range(0, 4).forEach(n -> limitedCaller.ask("?"));

        Response rejected = limitedCaller.streaming(true).ask("?").assertProblem(429, "rate_limited");

        assertThat(Integer.parseInt(rejected.header("Retry-After"))).isBetween(30, 60);
        assertThat(limitedCaller.forget(first).status()).isEqualTo(204);
        assertThat(caller(limitedService, "customer-1", "")
                        .ask("T-1042")
                        .assertAnswered()
                        .body()
                        .path("lookups"))
                .as("prefetching is disabled")
                .isEmpty();
    }

    @Test
    void shedsLoadImmediatelyWithoutConsumingRateLimit() {
        model.enqueue(
                toolCallResponse(locker(99)),
                toolCallResponse(locker(99)),
                textResponse("One."),
                textResponse("Two."),
                textResponse("Three."));
        var blockedAnswers = Stream.of("one", "two")
                .map(name -> askAsync(caller(limitedService, name, "lockers:read")))
                .toList();
        await().until(() -> model.requests.size() == 2);

        assertThat(caller(limitedService, "rejected", "")
                        .streaming(true)
                        .ask("?")
                        .assertProblem(503, "overloaded")
                        .header("Retry-After"))
                .isEqualTo("1");

        IntStream.range(0, 5)
                .forEach(n -> caller(limitedService, "rejected", "").ask("?").assertProblem(503, "overloaded"));
        LookupLocker.SLOW_LOOKUP_PERMITS.release(2);
        blockedAnswers.forEach(answer -> answer.join().assertAnswered());
        caller(limitedService, "rejected", "").ask("?").assertAnswered();
        assertThat(limitedService.countAnswersInFlight()).isZero();
    }

    @Test
    void opensAndClosesCircuitBreakerWhileStayingHealthy() {
        Client caller = caller(limitedService, "during-outage", "");
        model.enqueue(serverError(), serverError(), serverError(), serverError());
        Stream.of(caller, caller).forEach(client -> client.ask("?").assertProblem(503, "model_unavailable"));

        assertThat(caller.ask("?").assertProblem(503, "model_unavailable").text("/usage/model_calls"))
                .isEqualTo("0");

        assertThat(limitedService.management().get("/actuator/health").status()).isEqualTo(200);
        model.enqueue(textResponse("Back."));
        await().until(() -> caller(limitedService, UUID.randomUUID().toString(), "")
                        .ask("?")
                        .status()
                == 200);
    }

    @Test
    void runsAllRequestsConcurrentlyBelowBulkheadLimit() {
        int callerCount = 230; // More than Tomcat's default of 200 threads.
        IntStream.range(0, callerCount).forEach(n -> model.enqueue(toolCallResponse(locker(99))));
        Client customer = customer(service());
        var answers = IntStream.range(0, callerCount)
                .mapToObj(n -> askAsync(customer))
                .toList();
        try {
            await().atMost(Duration.ofSeconds(30))
                    .until(() -> LookupLocker.SLOW_LOOKUP_PERMITS.getQueueLength() == callerCount);
        } finally {
            IntStream.range(0, callerCount).forEach(n -> model.enqueue(textResponse("Done.")));
            LookupLocker.SLOW_LOOKUP_PERMITS.release(callerCount);
        }

        answers.forEach(answer -> answer.join().assertAnswered());
    }

    @Test
    void completesInFlightAnswersOnShutdown() {
        model.enqueue(
                toolCallResponse(ticket("T-1042")).withDelay(700),
                toolCallResponse(ticket("T-1042")).withDelay(700),
                textResponse("Paid."),
                textResponse("Paid."));
        List<CompletableFuture<Response>> answers;
        try (RunningService stoppingService = start()) {
            answers = Stream.of(false, true)
                    .map(streamed -> askAsync(customer(stoppingService).streaming(streamed)))
                    .toList();
            await().until(() -> model.requests.size() == 2);
        }

        answers.forEach(answer -> assertThat(answer.join().assertAnswered().text("/lookups/0/result/status"))
                .isEqualTo("paid"));
    }

    @Test
    void completesNonStreamingRequestAfterClientDisconnects() throws IOException {
        model.enqueue(textResponse("Hello.").withDelay(500));
        try (RunningService dedicatedService = start()) {
            try (Socket caller = customer(dedicatedService).open("?", "application/json")) {
                await().until(() -> model.requests.size() == 1);
                caller.setSoLinger(true, 0); // Close with a TCP reset, so that the server's write fails.
            }

            // The metric is recorded only after Tomcat completes the request.
            await().untilAsserted(() -> assertThat(dedicatedService.scrapeMetrics())
                    .containsPattern("http_server_requests_seconds_count\\{.*uri=\"/v1/answers\"} 1"));
            // The model request continues until its response id is known.
            await().until(() -> dedicatedService.countAnswersInFlight() == 0);
        }
    }

    @Test
    void rejectsQuestionWhenHeapBudgetIsExhausted() {
        LoadShedder loadShedder = service().context().getBean(LoadShedder.class);

        try (var _ = loadShedder.acquirePermit((int) (Runtime.getRuntime().maxMemory() / 10))) {
            customer(service()).ask("?").assertProblem(503, "overloaded");
        }

        model.enqueue(textResponse("Hello."));
        customer(service()).ask("?").assertAnswered();
    }

    @Test
    void rejectsQuestionWhoseLookupsExceedHeapBudget() {
        model.enqueue(toolCallResponse(locker(99)));
        var answer = askAsync(customer(service()));
        await().until(LookupLocker.SLOW_LOOKUP_PERMITS::hasQueuedThreads);

        try (var _ = service().context().getBean(LoadShedder.class).acquirePermit((int)
                (Runtime.getRuntime().maxMemory() / 8))) {
            LookupLocker.SLOW_LOOKUP_PERMITS.release();
            answer.join().assertProblem(503, "overloaded");
        }
    }
}
