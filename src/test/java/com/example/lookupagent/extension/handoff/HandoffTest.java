package com.example.lookupagent.extension.handoff;

import static com.example.lookupagent.support.StubResponse.call;
import static com.example.lookupagent.support.StubResponse.textResponse;
import static com.example.lookupagent.support.StubResponse.toolCallResponse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.lookupagent.support.Client;
import com.example.lookupagent.support.LoopbackServer;
import com.example.lookupagent.support.Response;
import com.example.lookupagent.support.RunningService;
import com.example.lookupagent.support.ServiceTest;
import com.example.lookupagent.support.StubResponse;
import com.example.lookupagent.text.Json;
import com.standardwebhooks.Webhook;
import com.sun.net.httpserver.Headers;
import java.net.http.HttpRequest;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import tools.jackson.databind.JsonNode;

@ExtendWith(OutputCaptureExtension.class)
class HandoffTest extends ServiceTest {
    private record Delivery(Headers headers, String body) {
        JsonNode getField(String pointer) {
            return Json.parse(body).at(pointer);
        }

        String getId() {
            return headers.getFirst("webhook-id");
        }
    }

    private static final String SECRET = "whsec_" + Base64.getEncoder().encodeToString(new byte[32]);
    private static final StubResponse.Call HANDOFF_CALL = call("request_handoff", "{\"reason\":\"灯坏了\"}");
    private static final int CLOSE_CONNECTION = 0;

    private static final List<Delivery> deliveries = new CopyOnWriteArrayList<>();
    private static final AtomicInteger helpDeskStatus = new AtomicInteger();
    private static final LoopbackServer helpDesk = new LoopbackServer(exchange -> {
        deliveries.add(new Delivery(
                exchange.getRequestHeaders(),
                new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8)));
        if (helpDeskStatus.get() != CLOSE_CONNECTION) {
            exchange.getResponseHeaders().add("Location", "/elsewhere");
            exchange.sendResponseHeaders(helpDeskStatus.get(), -1);
        }
        exchange.close();
    });
    private static final RunningService service = startWithHandoff();

    private static RunningService startWithHandoff(String... overrides) {
        Stream<String> settings =
                Stream.of("agent.handoff.url=" + helpDesk.url() + "/URL-SECRET", "agent.handoff.secret=" + SECRET);
        return start(Stream.concat(settings, Stream.of(overrides)).toArray(String[]::new));
    }

    private static Response requestHandoff(Client caller, Map<String, ?> body) {
        return Client.send(caller.request("/v1/handoff").POST(HttpRequest.BodyPublishers.ofString(Json.write(body))));
    }

    private static Client createNewCaller() {
        return caller(service, UUID.randomUUID().toString(), "");
    }

    @BeforeEach
    void resetHelpDesk() {
        deliveries.clear();
        helpDeskStatus.set(202);
    }

    @AfterAll
    static void stopAll() {
        service.close();
        helpDesk.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"chained", "stateless"})
    void deliversTheConversationAndContinuesIt(String mode) throws Exception {
        try (RunningService shop = startWithHandoff("agent.model.state=" + mode)) {
            model.enqueue(textResponse("It is paid."), toolCallResponse(HANDOFF_CALL), textResponse("Still paid."));
            Client customer = customer(shop);

            Response first = customer.ask("T-1042?").assertAnswered();
            Response second = customer.ask("坏了，卡号4111111111111111", first);
            customer.ask("And meanwhile?", second).assertAnswered();

            assertThat(second.text("/outcome")).isEqualTo("escalate");
            assertThat(second.answer()).contains("人工客服");
            assertThat(deliveries).hasSize(1);
            Delivery delivery = deliveries.getFirst();
            Map<String, List<String>> headers = new HashMap<>();
            delivery.headers().forEach((name, values) -> headers.put(name.toLowerCase(Locale.ROOT), values));
            new Webhook(SECRET).verify(delivery.body(), headers);
            assertThat(Stream.of(
                                    "/caller",
                                    "/reason",
                                    "/question",
                                    "/turns/0/answer",
                                    "/lookups/0/result/status",
                                    "/trace_id")
                            .map(pointer -> delivery.getField(pointer).asString()))
                    .containsExactly(
                            "customer-1", "灯坏了", "坏了，卡号[card number]", "It is paid.", "paid", second.text("/trace_id"));
            // The handoff call has no output, so a request that chained from it would be rejected.
            assertThat(model.request(2).body().has("previous_response_id")).isFalse();
            assertThat(model.request(2).body().path("input").toString()).contains(second.answer());
            assertThat(model.request(0).body().path("instructions").asString()).doesNotContain("cannot reach a person");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {503, 401, 302, CLOSE_CONNECTION})
    void tellsTheCustomerNothingUnlessTheHelpDeskAccepts(int status, CapturedOutput log) {
        helpDeskStatus.set(status);
        model.enqueue(toolCallResponse(HANDOFF_CALL));

        Response response = createNewCaller().streaming(true).ask("A person, please");

        assertThat(response.text("/code")).isEqualTo("handoff_unavailable");
        assertThat(response.eventNames()).containsExactly("error");
        assertThat(deliveries).hasSize(status == CLOSE_CONNECTION ? 2 : 1);
        await().until(() -> getOutput(log).contains("\"handoff\":\"failed\""));
        assertThat(getOutput(log)).doesNotContain("URL-SECRET", "灯坏了");
        assertThat(service.scrapeMetrics())
                .containsPattern("agent_handoffs_total\\{[^}]*result=\"failed\"[^}]*} [1-9]");
    }

    @Test
    void repeatsTheIdOnlyForARetryAndCountsOnlyDeliveries() {
        Client customer = createNewCaller();
        helpDeskStatus.set(503);
        requestHandoff(customer, Map.of("question", "Help")).assertProblem(503, "handoff_unavailable");
        helpDeskStatus.set(202);

        List<Response> responses = Stream.generate(() -> requestHandoff(customer, Map.of("question", "Help")))
                .limit(6)
                .toList();

        assertThat(responses).extracting(Response::status).containsExactly(200, 200, 200, 200, 200, 429);
        assertThat(Long.parseLong(responses.getLast().header("Retry-After"))).isBetween(3000L, 3600L);
        assertThat(deliveries.get(0).getId()).isEqualTo(deliveries.get(1).getId());
        assertThat(deliveries.stream().map(Delivery::getId).distinct()).hasSize(5);
    }

    @Test
    void keepsTheLimitUnderConcurrentRequests() {
        Client customer = createNewCaller();
        try (var executor = Executors.newVirtualThreadPerTaskExecutor()) {
            IntStream.range(0, 12)
                    .forEach(_ -> executor.execute(() -> requestHandoff(customer, Map.of("question", "Help"))));
        }

        assertThat(deliveries).hasSize(5);
    }

    @Test
    void worksWithAnExhaustedBudgetAndAFullConversationInTheConfiguredLanguage() {
        try (RunningService shop = startWithHandoff(
                "agent.limits.tokens-per-day=1",
                "agent.conversation.max-questions=1",
                "agent.handoff.default-language=de",
                "agent.handoff.text.de=Weitergeleitet.")) {
            model.enqueue(textResponse("Hallo."));
            Response first = customer(shop).ask("Hallo").assertAnswered();
            customer(shop).ask("Hallo").assertProblem(429, "budget_exhausted");

            Response handoff = requestHandoff(
                    customer(shop),
                    Map.of("question", "Hilfe", "context", "Ticket T-1043", "conversation", first.conversation()));

            assertThat(handoff.answer()).isEqualTo("Weitergeleitet.");
            assertThat(deliveries
                            .getFirst()
                            .getField("/lookups/0/result/status")
                            .asString())
                    .isEqualTo("shipped");
        }
    }

    @Test
    void sendsNothingForADryRun() {
        Response response = requestHandoff(createNewCaller(), Map.of("question", "Help", "dry_run", true));

        assertThat(response.text("/outcome")).isEqualTo("escalate");
        assertThat(deliveries).isEmpty();
    }

    @Test
    void offersNoHandoffWithoutAUrl() {
        model.enqueue(toolCallResponse(HANDOFF_CALL));

        customer(service()).ask("A person, please").assertProblem(502, "tool_not_allowed");

        assertThat(model.request(0).body().path("instructions").asString()).contains("cannot reach a person");
        assertThat(model.request(0).body().path("tools").toString()).doesNotContain("request_handoff");
        assertThat(requestHandoff(customer(service()), Map.of("question", "Help"))
                        .status())
                .isEqualTo(404);
    }

    @ParameterizedTest
    @CsvSource({
        "agent.handoff.secret=, agent.handoff.secret is required",
        "agent.handoff.secret=whsec_SECRET, agent.handoff.secret must be",
        "agent.handoff.url=desk.example/SECRET, agent.handoff.url must be",
        "agent.handoff.default-language=fr, agent.handoff.text.fr is required"
    })
    void rejectsAnInvalidProperty(String setting, String message) {
        assertThatThrownBy(() -> startWithHandoff(setting).close())
                .rootCause()
                .hasMessageContaining(message)
                .hasMessageNotContaining("SECRET");
    }
}
