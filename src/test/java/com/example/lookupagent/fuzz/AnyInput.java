package com.example.lookupagent.fuzz;

import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.support.Client;
import com.example.lookupagent.support.LookupLocker;
import com.example.lookupagent.support.LoopbackServer;
import com.example.lookupagent.support.Response;
import com.example.lookupagent.support.ServiceTest;
import com.example.lookupagent.support.StubResponse;
import com.example.lookupagent.support.WireFormat;
import com.example.lookupagent.text.Digest;
import com.example.lookupagent.text.Folding;
import com.example.lookupagent.text.Json;
import com.example.lookupagent.tool.sql.DeclaredToolFixture;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.util.function.SingletonSupplier;
import tools.jackson.databind.JsonNode;

/**
 * Fuzz targets for every source of untrusted input. Any input must produce an answer or a problem response, never
 * {@code internal_error}. Run with Jazzer: {@code ./mvnw -Pfuzz -Dfuzz.target=REPLY}.
 */
public final class AnyInput extends ServiceTest {
    enum Target {
        BODY,
        CHAT,
        QUESTION,
        ARGUMENTS,
        TOKEN,
        REPLY,
        ANSWER,
        DECLARATION
    }

    /** The stub's response to the next model request. Later requests get a default text response. */
    private static final AtomicReference<StubResponse> nextResponse = new AtomicReference<>();

    private static final LoopbackServer openAi = new LoopbackServer(exchange -> {
        JsonNode request = Json.MAPPER.readTree(exchange.getRequestBody());
        StubResponse stub = exchange.getRequestMethod().equals("POST") ? nextResponse.getAndSet(null) : null;
        WireFormat reply = WireFormat.of(stub == null ? StubResponse.textResponse("Done.") : stub, request);
        LoopbackServer.send(
                exchange,
                request.path("stream").asBoolean(false) ? "text/event-stream" : "application/json",
                reply.body());
    });
    private static final List<Client> CLIENTS = createClients();

    /** Created lazily: during class initialization, the stub server's thread would deadlock on this class. */
    private static final Supplier<String> VALID_TOKEN =
            SingletonSupplier.of(() -> CLIENTS.get(0).ask("?").assertAnswered().conversation());

    private AnyInput() {}

    private static List<Client> createClients() {
        String url = "OPENAI_BASE_URL=" + openAi.url();
        // Malformed replies must not keep the circuit breaker open, or inputs would not reach the parsers.
        String breakerProperty = "resilience4j.circuitbreaker.instances.model.wait-duration-in-open-state=1ms";
        return Stream.of("chained", "stateless")
                .map(state -> caller(
                        service(
                                url,
                                breakerProperty,
                                "agent.model.state=" + state,
                                "spring.config.import=classpath:fuzz.yaml"),
                        "customer-1",
                        "lockers:read"))
                .flatMap(client -> Stream.of(client, client.streaming(true)))
                .toList();
    }

    /** Jazzer calls this before it reads the corpus. */
    public static void fuzzerInitialize() throws IOException {
        Path corpus = Files.createDirectories(
                Path.of("target", "fuzz", getSelectedTarget().name()));
        for (String seed : getSeeds(getSelectedTarget())) {
            Files.writeString(corpus.resolve(Digest.sha256(seed)), seed);
        }
    }

    public static void fuzzerTestOneInput(byte[] input) {
        checkInput(getSelectedTarget(), input);
    }

    private static Target getSelectedTarget() {
        return Target.valueOf(System.getProperty("fuzz.target"));
    }

    /** Returns valid inputs for the seed corpus. */
    static List<String> getSeeds(Target target) {
        return switch (target) {
            case BODY -> List.of("{\"question\":\"订单T-1042和收纳盒A呢？\",\"conversation\":\"\",\"format\":\"structured\"}");
            case CHAT -> List.of("""
{"messages":[{"role":"assistant","parts":[{"type":"x","output":{}}],"metadata":{"conversation":""}},
{"role":"user","parts":[{"type":"text","text":"T-1042?"}]}]}""");
            case QUESTION -> List.of("Please, where's my ticket t1043?", "请问Ｔ－１０４２到哪了", "show my tickets");
            case ARGUMENTS ->
                List.of(
                        "{\"day\":\"2027-01-09\",\"least\":1.5,\"n\":7,\"open\":true,\"status\":\"paid\",\"skip\":1}",
                        "{\"ticket_id\":\"T-1042\"}",
                        "{\"search\":\"pa_d\"}",
                        "{\"locker_number\":7,\"site\":null}");
            case TOKEN -> List.of(VALID_TOKEN.get());
            case ANSWER ->
                List.of(
                        "T-1042 is not paid, and T-1043 已发货，预计1月9日送达。It cost $1,200.50 on Jan. 9th, 2027 (01/09/2027).\nHolder 7");
            case DECLARATION -> List.of("""
                    id: {name: id, pattern: '^T-\\d{4}$'}
                    sql: select * from tickets where id = :id
                    columns: [status, due]
                    owner: holder
                    quote: [due]
                    status-words: [[paid, 付款]]
                    description: One.""", """
                    sql: select * from tickets where holder = :customer and id like :search
                    columns: [id]
                    owner: holder
                    limit: 5
                    cue: a|b
                    description: All.""");
            case REPLY ->
                Stream.of("{}", "{\"stream\":true}")
                        .map(request -> WireFormat.of(
                                        StubResponse.textResponse("Hi", "final_answer")
                                                .withToolCalls(StubResponse.ticket("T-1042")),
                                        Json.MAPPER.readTree(request))
                                .body())
                        .toList();
        };
    }

    static void checkInput(Target target, byte[] input) {
        String text = new String(input, StandardCharsets.UTF_8);
        Client client = CLIENTS.get(0);
        switch (target) {
            case BODY ->
                assertNoInternalError(
                        Client.send(client.request("/v1/answers").POST(BodyPublishers.ofByteArray(input))));
            case CHAT -> {
                var reply = Client.exchange(client.request("/v1/chat").POST(BodyPublishers.ofByteArray(input)));
                Assertions.assertFalse(reply.statusCode() == 500 || reply.body().contains("internal_error: "));
            }
            case QUESTION -> assertNoInternalError(CLIENTS.get(1).ask(text));
            case TOKEN -> {
                Response response = client.post(Json.write(Map.of("question", "?", "conversation", text)));
                assertNoInternalError(response);
                // A blank token starts a new conversation.
                Assertions.assertEquals(
                        Folding.isBlank(text) || Folding.trim(text).equals(VALID_TOKEN.get()),
                        response.status() == 200);
            }
            case DECLARATION ->
                DeclaredToolFixture.assertLoadsOrReportsProperty(
                        service().context().getBean(JdbcTemplate.class), text);
            case ANSWER -> {
                nextResponse.set(StubResponse.textResponse(text));
                assertNoInternalError(CLIENTS.get(1).ask("T-1042, T-1043 and locker #7"));
            }
            case ARGUMENTS -> {
                String tool = text.contains("ticket")
                        ? "lookup_ticket"
                        : text.contains("locker")
                                ? "lookup_locker"
                                : text.contains("search") ? "list_tickets" : "filter_tickets";
                LookupLocker.SLOW_LOOKUP_PERMITS.release();
                nextResponse.set(StubResponse.toolCallResponse(StubResponse.call(tool, text)));
                assertNoInternalError(client.ask("?"));
                LookupLocker.SLOW_LOOKUP_PERMITS.drainPermits();
            }
            case REPLY ->
                CLIENTS.stream()
                        .filter(modeClient -> modeClient.streams() == text.startsWith("d"))
                        .forEach(modeClient -> {
                            nextResponse.set(StubResponse.rawResponse(text));
                            assertNoInternalError(modeClient.ask("?"));
                        });
        }
    }

    private static void assertNoInternalError(Response response) {
        if (response.status() == 200) {
            response.assertAnswered();
        } else {
            Assertions.assertNotEquals(
                    ErrorCode.INTERNAL_ERROR,
                    Json.MAPPER.treeToValue(response.body().required("code"), ErrorCode.class));
        }
    }
}
