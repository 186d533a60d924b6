package com.example.lookupagent.extension.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.lookupagent.dependency.CheckResult;
import com.example.lookupagent.dependency.Dependency;
import com.example.lookupagent.limits.CounterStore;
import com.example.lookupagent.support.ExternalPrograms;
import com.example.lookupagent.support.ServiceProcess;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Connects to real servers: standalone, as a cluster of three nodes, and behind Sentinel. */
class StoreConnectionTest {
    /** The user in docs/store.md. As on Redis Enterprise, it may run CLUSTER NODES but not CLUSTER MYID. */
    private static final String ACL_USER =
            "user agent on >SECRET ~lookup-agent:* +eval +get +psetex +incrby +pttl +pexpire"
                    + " +zadd +zrem +zrangebyscore +zremrangebyscore +info +cluster|nodes";

    /** Covers two reconnection attempts. */
    private static final Duration OBSERVATION_PERIOD = Duration.ofMillis(2500);

    private static final Duration RETENTION = Duration.ofDays(1);

    private final Map<Integer, Process> serversByPort = new HashMap<>();
    private final List<StoreConnection> connections = new ArrayList<>();

    @TempDir
    private Path directory;

    @AfterEach
    void stopServers() {
        connections.forEach(StoreConnection::close);
        serversByPort.keySet().forEach(this::killServer);
    }

    @Test
    void connectsAsDocumentedAclUser() throws Exception {
        assertCommandsSucceed(startStore("redis://agent:SECRET@127.0.0.1:" + startServer(ACL_USER)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"eval", "get", "psetex", "incrby", "zadd", "zrem", "zrangebyscore"})
    void failsStartUpIfStoreRejectsCommand(String command) throws Exception {
        int port = startServer(ACL_USER + " -" + command);

        assertThatThrownBy(() -> startStore("redis://agent:SECRET@127.0.0.1:" + port))
                .hasMessageContaining("rejects a required command")
                .hasMessageNotContaining("SECRET");
    }

    @ParameterizedTest
    @ValueSource(strings = {"store:6379", "http://store", "redis://:SECRET#1@store"})
    void rejectsInvalidUrlWithoutRevealingIt(String url) {
        assertThatThrownBy(() -> startStore(url))
                .hasMessageStartingWith("agent.store.url")
                .hasMessageNotContaining("SECRET");
    }

    @Test
    void sendsNoCommandsWhileIdle() throws Exception {
        int port = startServer("");
        waitUntilUp(startStore("redis://127.0.0.1:" + port));
        runCli(port, "config", "resetstat");

        Thread.sleep(OBSERVATION_PERIOD);

        assertThat(runCli(port, "info", "commandstats").lines())
                .filteredOn(line -> line.startsWith("cmdstat_"))
                .allMatch(line -> line.startsWith("cmdstat_config"));
    }

    @Test
    void reportsOutageWhileIdle() throws Exception {
        int port = startServer("");
        RedisStore store = startStore("redis://127.0.0.1:" + port);
        waitUntilUp(store);

        killServer(port);

        await().until(() -> !store.isUp());
    }

    @ParameterizedTest
    @CsvSource({"'', PASS, accepts", "maxmemory 1, FAIL, agent.store.url", "requirepass SECRET, FAIL, agent.store.url"})
    void reportsAvailabilityAsDependency(String configuration, CheckResult.Status status, String expectedDetail)
            throws Exception {
        RedisStore store = startStore("redis://127.0.0.1:" + startServer(configuration));
        CheckResult result =
                ((Dependency.Server) store.getDependencies().getFirst()).check().get();
        assertThat(result.status()).isEqualTo(status);
        assertThat(result.detail()).contains(expectedDetail);
    }

    @Test
    void reconnectsAfterServerClosesIdleConnection() throws Exception {
        int port = startServer("");
        RedisStore store = startStore("redis://127.0.0.1:" + port);
        waitUntilUp(store);

        runCli(port, "client", "kill", "type", "normal");

        assertCommandsSucceed(store);
    }

    @ParameterizedTest
    @ValueSource(strings = {"maxmemory", "min-replicas-to-write"})
    void staysDownUntilServerAcceptsWrites(String parameter) throws Exception {
        int port = startServer(parameter + " 1");
        RedisStore store = startStore("redis://127.0.0.1:" + port);
        assertStaysDown(store);

        runCli(port, "config", "set", parameter, "0");

        assertCommandsSucceed(store);
    }

    @Test
    void connectsToClusterThroughOneNodeWithoutClusterMyId() throws Exception {
        int port = startCluster().get(1);

        assertCommandsSucceed(startStore("redis://agent:SECRET@127.0.0.1:" + port));
    }

    @Test
    void staysDownWhileOneShardIsUnreachable() throws Exception {
        List<Integer> ports = startCluster();
        RedisStore store = startStore("redis://127.0.0.1:" + ports.getFirst());
        waitUntilUp(store);

        killServer(ports.getLast());

        await().until(() -> !store.isUp());
        assertStaysDown(store);
    }

    @Test
    void staysDownUntilEveryShardAcceptsWrites() throws Exception {
        List<Integer> ports = startCluster();
        runCli(ports.getLast(), "config", "set", "min-replicas-to-write", "1");
        RedisStore store = startStore("redis://127.0.0.1:" + ports.getFirst());
        assertStaysDown(store);

        runCli(ports.getLast(), "config", "set", "min-replicas-to-write", "0");

        assertCommandsSucceed(store);
    }

    @Test
    void connectsToPrimaryThroughSentinel() throws Exception {
        int sentinelPort = startSentinel(startServer(""), "");

        assertCommandsSucceed(startStore("redis-sentinel://127.0.0.1:" + sentinelPort + "#shop"));
    }

    @Test
    void sendsUrlPasswordToSentinelThatRequiresOne() throws Exception {
        int port =
                startSentinel(startServer("requirepass SECRET"), "sentinel auth-pass shop SECRET\nrequirepass SECRET");
        int stoppedPort = startServer("");
        killServer(stoppedPort);

        for (var ports : List.of(List.of(port, stoppedPort), List.of(stoppedPort, port))) {
            RedisStore store = startStore(
                    "redis-sentinel://:SECRET@127.0.0.1:%d,127.0.0.1:%d#shop".formatted(ports.get(0), ports.get(1)));
            waitUntilUp(store);
        }
    }

    @Test
    void sendsUrlUsernameToSentinelThatRequiresOne() throws Exception {
        int port = startSentinel(startServer(ACL_USER), "user default off\nuser agent on >SECRET +@all");

        assertCommandsSucceed(startStore("redis-sentinel://agent:SECRET@127.0.0.1:" + port + "#shop"));
    }

    @Test
    void sendsNoCredentialsToSentinelThatRequiresNone() throws Exception {
        int port = startSentinel(startServer(ACL_USER), "");

        assertCommandsSucceed(startStore("redis-sentinel://agent:SECRET@127.0.0.1:" + port + "#shop"));
    }

    @Test
    void usesSeparateSentinelPassword() throws Exception {
        int port = startSentinel(startServer(ACL_USER), "requirepass OTHER-SECRET");

        assertCommandsSucceed(startStore("redis-sentinel://agent:SECRET@127.0.0.1:" + port + "#shop", "OTHER-SECRET"));
    }

    @Test
    void rejectsSentinelPasswordWithoutSentinelUrl() {
        assertThatThrownBy(() -> startStore("redis://127.0.0.1:1", "SECRET"))
                .hasMessageStartingWith("agent.store.sentinel-password")
                .hasMessageNotContaining("SECRET");
    }

    private RedisStore startStore(String url) {
        return startStore(url, "");
    }

    private RedisStore startStore(String url, String sentinelPassword) {
        var connection = new StoreConnection(new RedisConnector(new StoreProperties(url, sentinelPassword, RETENTION)));
        connections.add(connection);
        var store = new RedisStore(connection, "lookup-agent:", RETENTION, RETENTION);
        store.start();
        return store;
    }

    private static void assertCommandsSucceed(RedisStore store) {
        waitUntilUp(store);
        Instant now = Instant.ofEpochMilli(System.currentTimeMillis());
        for (String pseudonym : List.of("a", "b", "c", "d", "e", "f")) {
            String responseId = "resp_" + pseudonym;
            var increment = new CounterStore.Increment(pseudonym, 2, Duration.ofMinutes(1));
            store.markForgotten(pseudonym, now);
            assertThat(store.recordResponseIds(pseudonym, now, List.of(responseId))
                            .join())
                    .contains(now.toEpochMilli());
            assertThat(store.findResponseIds(pseudonym, now)).isEqualTo(Map.of(responseId, now));
            assertThat(store.incrementCounter(increment).join())
                    .map(CounterStore.CounterValue::value)
                    .contains(2L);
        }
    }

    private static void assertStaysDown(RedisStore store) throws InterruptedException {
        Instant end = Instant.now().plus(OBSERVATION_PERIOD);
        while (Instant.now().isBefore(end)) {
            assertThat(store.isUp()).isFalse();
            Thread.sleep(20);
        }
    }

    private static void waitUntilUp(RedisStore store) {
        await().until(store::isUp);
    }

    private static ConditionFactory await() {
        return Awaitility.await().atMost(Duration.ofSeconds(30));
    }

    private int startServer(String configuration, String... options) throws IOException {
        int port = ServiceProcess.freePort();
        Path workingDirectory = Files.createDirectory(directory.resolve("server-" + port));
        Files.writeString(
                workingDirectory.resolve("redis.conf"), "bind 127.0.0.1\nport " + port + "\n" + configuration);
        File server = ExternalPrograms.require(StoreConnectionTest.class, "valkey-server", "redis-server");
        List<String> command = new ArrayList<>(List.of(server.getPath(), "redis.conf"));
        command.addAll(List.of(options));
        serversByPort.put(
                port,
                new ProcessBuilder(command)
                        .directory(workingDirectory.toFile())
                        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                        .start());
        await().ignoreExceptions().untilAsserted(() -> new Socket(InetAddress.getLoopbackAddress(), port).close());
        return port;
    }

    private int startSentinel(int primaryPort, String configuration) throws IOException {
        return startServer("sentinel monitor shop 127.0.0.1 " + primaryPort + " 1\n" + configuration, "--sentinel");
    }

    /** Returns the ports of three primaries, each of which keeps serving its own slots when another fails. */
    private List<Integer> startCluster() throws Exception {
        List<Integer> ports = new ArrayList<>();
        List<String> arguments = new ArrayList<>(List.of("--cluster", "create"));
        for (int i = 0; i < 3; i++) {
            ports.add(startServer("cluster-enabled yes\ncluster-require-full-coverage no\ncluster-port "
                    + ServiceProcess.freePort() + "\n" + ACL_USER));
            arguments.add("127.0.0.1:" + ports.getLast());
        }
        arguments.add("--cluster-yes");
        runCli(ports.getFirst(), arguments.toArray(String[]::new));
        for (int port : ports) {
            await().until(() -> runCli(port, "cluster", "info").contains("cluster_state:ok"));
        }
        return ports;
    }

    private void killServer(int port) {
        serversByPort.get(port).destroyForcibly().onExit().join();
    }

    private static String runCli(int port, String... arguments) throws IOException, InterruptedException {
        File cli = ExternalPrograms.require(StoreConnectionTest.class, "valkey-cli", "redis-cli");
        List<String> command = new ArrayList<>(List.of(cli.getPath(), "-h", "127.0.0.1", "-p", Integer.toString(port)));
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }
}
