package com.example.lookupagent.extension.store;

import static com.example.lookupagent.support.LookupLocker.locker;
import static com.example.lookupagent.support.StubResponse.textResponse;
import static com.example.lookupagent.support.StubResponse.ticket;
import static com.example.lookupagent.support.StubResponse.toolCallResponse;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.support.Client;
import com.example.lookupagent.support.ExternalPrograms;
import com.example.lookupagent.support.LookupLocker;
import com.example.lookupagent.support.Response;
import com.example.lookupagent.support.RunningService;
import com.example.lookupagent.support.ScriptedModel;
import com.example.lookupagent.support.ServiceProcess;
import com.example.lookupagent.support.ServiceTest;
import com.example.lookupagent.support.TcpProxy;
import com.example.lookupagent.text.Digest;
import io.lettuce.core.RedisClient;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.sync.RedisCommands;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** Two replicas and a real Valkey or Redis. */
@ExtendWith(OutputCaptureExtension.class)
class StoreTest extends ServiceTest {
    private static Process server;
    private static TcpProxy storeProxy;
    private static RedisClient client;
    private static RedisCommands<String, String> redis;
    private static RunningService firstReplica;
    private static RunningService secondReplica;

    @BeforeAll
    static void startStoreAndReplicas() throws IOException {
        File program = ExternalPrograms.require(StoreTest.class, "valkey-server", "redis-server");
        int port = ServiceProcess.freePort();
        server = new ProcessBuilder(program.getPath(), "--bind", "127.0.0.1", "--port", "" + port, "--save", "")
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        client = RedisClient.create("redis://127.0.0.1:" + port);
        redis = await().ignoreExceptions()
                .until(client::connect, Objects::nonNull)
                .sync();
        storeProxy = new TcpProxy(port);
        String[] settings = {
            "agent.store.url=redis://127.0.0.1:" + storeProxy.port(),
            "agent.limits.questions-per-minute=6",
            "agent.limits.tokens-per-day=1000"
        };
        firstReplica = start(settings);
        secondReplica = start(settings);
    }

    @AfterAll
    static void stopStoreAndReplicas() {
        Stream.of(firstReplica, secondReplica).filter(Objects::nonNull).forEach(RunningService::close);
        Optional.ofNullable(client).ifPresent(RedisClient::shutdown);
        Optional.ofNullable(server).ifPresent(Process::destroy);
    }

    @BeforeEach
    void restoreStore() {
        storeProxy.setUp();
        await().until(() -> Stream.of(firstReplica, secondReplica)
                .allMatch(replica -> createClient(replica, "" + UUID.randomUUID())
                                .forgetCaller("{}")
                                .status()
                        == 204));
        // An earlier test's outage may have left a write that is retried a second later.
        await().until(() -> firstReplica.scrapeMetrics().contains("agent_store_waiting 0.0"));
    }

    private static Client createClient(RunningService replica, String subject) {
        return caller(replica, subject, "");
    }

    private static Client createAdminClient() {
        return caller(secondReplica, "admin " + UUID.randomUUID(), "callers:forget");
    }

    private static List<String> getResponseIds() {
        return model.requests.stream()
                .map(ScriptedModel.RecordedRequest::responseId)
                .toList();
    }

    private static String getResponseIdsKey(String subject) {
        return "lookup-agent:responses:" + Digest.sha256(subject);
    }

    @Test
    void sharesRateLimitBetweenReplicas() {
        IntStream.range(0, 6).forEach(n -> model.enqueue(textResponse("Hello.")));

        assertThat(IntStream.range(0, 10)
                        .map(n -> createClient(n % 2 == 0 ? firstReplica : secondReplica, "rate-limited")
                                .ask("?")
                                .status()))
                .containsExactly(200, 200, 200, 200, 200, 200, 429, 429, 429, 429);
    }

    @Test
    void rejectsAForgottenCallersTokenThatWasRenewedDuringAnOutage() {
        Client client = createClient(firstReplica, "renewing-caller");
        model.enqueue(textResponse("One."), textResponse("Two."));
        Response first = client.ask("?").assertAnswered();
        assertThat(client.forgetCaller("{}").status()).isEqualTo(204);
        storeProxy.setDown(true);
        Response renewed = client.ask("?", first).assertAnswered();
        restoreStore();

        client.ask("?", renewed).assertProblem(410, "conversation_expired");
    }

    @Test
    void chargesAFailedQuestionToTheBudgetOnEveryReplica() {
        model.enqueue(
                textResponse("")
                        .withBodyCustomizer(reply -> reply.withObject("usage").put("input_tokens", 5000)),
                textResponse("Hello."));
        createClient(firstReplica, "over-budget").ask("?").assertProblem(502, "empty_answer");
        await().until(() ->
                !redis.keys("*tokens*" + Digest.sha256("over-budget")).isEmpty());

        assertThat(createClient(secondReplica, "over-budget")
                        .ask("?")
                        .assertProblem(429, "budget_exhausted")
                        .header("Retry-After"))
                .isNotNull();
        createClient(secondReplica, "within-budget").ask("?").assertAnswered();
    }

    @Test
    void erasesEveryBranchOfOneCallerAndAuditsRequester(CapturedOutput log) {
        model.enqueue(
                textResponse("Kept."),
                toolCallResponse(ticket("T-9999")),
                textResponse("One."),
                textResponse("Two."),
                textResponse("Three."),
                textResponse("Anew."),
                textResponse("On."),
                textResponse("Still."));
        Response otherCallersAnswer =
                createClient(firstReplica, "other-caller").ask("?").assertAnswered();
        Response first = createClient(firstReplica, "erased-caller").ask("?").assertAnswered();
        Stream.of(firstReplica, secondReplica)
                .forEach(replica ->
                        createClient(replica, "erased-caller").ask("?", first).assertAnswered());
        await().until(() -> redis.zcard(getResponseIdsKey("erased-caller")) == 4);
        assertThat(redis.keys("*"))
                .allSatisfy(key -> assertThat(redis.ttl(key)).isNotEqualTo(-1))
                .noneMatch(key -> key.contains("erased-caller"));

        assertThat(caller(secondReplica, "privacy", "callers:forget")
                        .forgetCaller("{'caller':' erased-caller\\n'}")
                        .status())
                .isEqualTo(204);

        assertThat(model.deletedIds)
                .containsAll(getResponseIds().subList(1, 5))
                .doesNotContain(getResponseIds().get(0));
        createClient(firstReplica, "erased-caller").ask("?", first).assertProblem(410, "conversation_expired");
        createClient(secondReplica, "erased-caller")
                .ask("?", createClient(secondReplica, "erased-caller").ask("?").assertAnswered())
                .assertAnswered();
        createClient(secondReplica, "other-caller").ask("?", otherCallersAnswer).assertAnswered();
        await().untilAsserted(() -> assertThat(getOutput(log))
                .contains("\"caller\":\"privacy\",\"subject\":\"erased-caller\",\"deleted\":4,\"code\":\"none\""));
    }

    @Test
    void deletesResponsesOfQuestionInFlightDuringErasure() {
        model.enqueue(toolCallResponse(locker(99)), textResponse("Done."));
        Client inFlightClient = caller(firstReplica, "in-flight", "lockers:read");
        var answer = CompletableFuture.supplyAsync(() -> inFlightClient.ask("?"));
        await().until(LookupLocker.SLOW_LOOKUP_PERMITS::hasQueuedThreads);

        assertThat(createClient(secondReplica, "in-flight").forgetCaller("{}").status())
                .isEqualTo(204);
        LookupLocker.SLOW_LOOKUP_PERMITS.release();

        inFlightClient.ask("?", answer.join().assertAnswered()).assertProblem(410, "conversation_expired");
        await().untilAsserted(() -> assertThat(model.deletedIds).containsAll(getResponseIds()));
    }

    @Test
    void resumesInterruptedErasureAndReturns204OnlyWhenComplete() {
        IntStream.range(0, 500).forEach(n -> redis.zadd(getResponseIdsKey("many-responses"), 1000 + n, "old_" + n));
        redis.expire(getResponseIdsKey("many-responses"), 600);
        model.remainingSuccessfulDeletes.set(300);

        createAdminClient().forgetCaller("{'caller':'many-responses'}").assertProblem(503, "model_unavailable");
        assertThat(redis.zcard(getResponseIdsKey("many-responses"))).isEqualTo(200);

        model.remainingSuccessfulDeletes.set(200);
        assertThat(createAdminClient()
                        .forgetCaller("{'caller':'many-responses'}")
                        .status())
                .isEqualTo(204);
        assertThat(model.deletedIds).filteredOn(id -> id.startsWith("old_")).hasSize(500);
    }

    @Test
    void usesLocalLimitsAndDisablesResponseStorageDuringOutage() {
        IntStream.range(0, 6).forEach(n -> model.enqueue(textResponse("Hello.")));
        Response before =
                createClient(firstReplica, "during-outage").ask("First?").assertAnswered();
        storeProxy.setDown(true);

        IntStream.range(0, 5)
                .forEach(n -> createClient(firstReplica, "during-outage")
                        .ask("?", before)
                        .assertAnswered());

        createClient(firstReplica, "during-outage").ask("?").assertProblem(429, "rate_limited");
        createClient(firstReplica, "during-outage").forgetCaller("{}").assertProblem(503, "store_unavailable");
        assertThat(firstReplica.scrapeMetrics()).contains("agent_store_up 0.0");
        assertThat(model.requests.subList(1, 6))
                .allSatisfy(request -> assertThat(request.body().toString())
                        .contains("\"store\":false", "First?")
                        .doesNotContain("previous_response_id"));
    }

    @Test
    void recordsPendingResponseIdsAfterRecovery() {
        askWithOutageMidRequest(firstReplica, "recorded-late");
        assertThat(firstReplica.scrapeMetrics()).contains("agent_store_waiting 1.0");

        restoreStore();

        await().until(() -> redis.zcard(getResponseIdsKey("recorded-late")) == 2);
        assertThat(model.deletedIds).doesNotContainAnyElementsOf(getResponseIds());
    }

    @Test
    void deletesUnrecordedResponsesOnShutdown() {
        try (RunningService stoppingReplica = start("agent.store.url=redis://127.0.0.1:" + storeProxy.port())) {
            askWithOutageMidRequest(stoppingReplica, "never-recorded");
        }

        assertThat(model.deletedIds).containsAll(getResponseIds());
    }

    @Test
    void disablesResponseStorageWhileStoreRejectsWrites() {
        model.enqueue(textResponse("Hello."));
        redis.configSet("min-replicas-to-write", "1");
        try {
            createClient(firstReplica, "read-only").ask("?").assertAnswered();

            assertThat(model.request(0).body().toString()).contains("\"store\":false");
            assertThat(firstReplica.scrapeMetrics()).contains("agent_store_up 0.0");
        } finally {
            redis.configSet("min-replicas-to-write", "0");
        }
    }

    private static void askWithOutageMidRequest(RunningService replica, String subject) {
        model.enqueue(toolCallResponse(locker(99)), textResponse("Done."));
        var answer = CompletableFuture.supplyAsync(
                () -> caller(replica, subject, "lockers:read").ask("?"));
        await().until(LookupLocker.SLOW_LOOKUP_PERMITS::hasQueuedThreads);
        storeProxy.setDown(true);
        LookupLocker.SLOW_LOOKUP_PERMITS.release();
        answer.join().assertAnswered();
    }

    /** Never regenerate the fixture: existing stores contain keys in this format. */
    @Test
    void erasesIdsStoredInVersion1Format() throws IOException {
        redis.eval(Files.readString(Path.of("src/test/resources/formats/store-v1.lua")), ScriptOutputType.STATUS);

        assertThat(createAdminClient().forgetCaller("{'caller':'customer-1'}").status())
                .isEqualTo(204);

        assertThat(model.deletedIds).contains("resp_first", "resp_second");
    }

    @Test
    void chargesStreamCancelledBeforeUsageWasReported() throws IOException {
        model.enqueue(textResponse("Too late.").withDelay(2000).withChunkedDelay(2000));

        try (var _ = createClient(firstReplica, "disconnected").open("?")) {
            await().until(() -> model.requests.size() == 1);
        }

        await().until(() ->
                !redis.keys("*tokens*" + Digest.sha256("disconnected")).isEmpty());
        createClient(secondReplica, "disconnected").ask("?").assertProblem(429, "budget_exhausted");
    }

    @Test
    void flushesTokenUsageAfterRecovery() {
        model.enqueue(textResponse("Hello.")
                .withBodyCustomizer(reply -> reply.withObject("usage").put("input_tokens", 5000)));
        storeProxy.setDown(true);
        createClient(firstReplica, "charged-late").ask("?").assertAnswered();

        restoreStore();

        await().until(() ->
                !redis.keys("*tokens*" + Digest.sha256("charged-late")).isEmpty());
        createClient(secondReplica, "charged-late").ask("?").assertProblem(429, "budget_exhausted");
    }
}
