package com.example.lookupagent.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.awaitility.Awaitility;

/** The packaged application, running in a child process. */
public record ServiceProcess(Process process, Client client) implements AutoCloseable {
    /** Starts the process and blocks until its readiness probe succeeds. */
    public static ServiceProcess start(
            List<String> javaArguments, List<String> settings, String token, ProcessBuilder.Redirect log)
            throws IOException {
        int port = freePort();
        int managementPort = freePort();
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(javaArguments);
        command.addAll(TestSettings.arguments(
                settings, List.of("server.port=" + port, "management.server.port=" + managementPort)));
        var builder = new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log);
        // The child process must not inherit a developer's API key or base URL.
        builder.environment().keySet().removeIf(name -> name.startsWith("OPENAI_"));
        var service = new ServiceProcess(builder.start(), new Client("http://127.0.0.1:" + port, token, false));
        Runtime.getRuntime().addShutdownHook(new Thread(service.process::destroyForcibly));
        Client management = new Client("http://127.0.0.1:" + managementPort, null, false);
        Awaitility.await()
                .atMost(Duration.ofMinutes(5))
                .failFast("The service process exited before it was ready", () -> !service.process.isAlive())
                .ignoreException(UncheckedIOException.class)
                .until(() -> management.get("/actuator/health/readiness").status() == 200);
        return service;
    }

    public Duration cpuTime() {
        return process.info().totalCpuDuration().orElseThrow();
    }

    public static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    /**
     * Sends SIGTERM through the process handle. Unlike {@link Process#destroy}, this keeps the output streams open
     * while the JVM shuts down.
     */
    @Override
    public void close() {
        process.toHandle().destroy();
        process.onExit().join();
    }
}
