package com.example.lookupagent.bench;

import com.example.lookupagent.support.Client;
import com.example.lookupagent.support.Database;
import com.example.lookupagent.support.Issuer;
import com.example.lookupagent.support.Response;
import com.example.lookupagent.support.ServiceProcess;
import com.example.lookupagent.support.StubModel;
import com.example.lookupagent.support.TestSettings;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;

/**
 * Measures the service's own CPU time and latency per answer: {@code ./mvnw -q -Pbenchmark}. The model is a
 * zero-latency stub, so a real model adds its latency for each call. Compare results within one run only.
 */
public final class Benchmark {
    private static final int CONCURRENCY = 4;
    private static final Duration WARM_UP = Duration.ofSeconds(Long.getLong("benchmark.warm-up", 60));
    private static final int ROUNDS = Integer.getInteger("benchmark.seconds", 5);
    private static final String SHORT_QUESTION = "Where's order T-4000";
    private static final Path ROLLBACK_SWITCH_FILE = Path.of("target", "benchmark-percent");

    private record Case(String name, Supplier<Response> request) {}

    private Benchmark() {}

    public static void main(String[] arguments) throws IOException {
        LoggingSystem.get(Benchmark.class.getClassLoader()).setLogLevel("io.zonky", LogLevel.WARN);
        Map<String, List<String>> modes = new LinkedHashMap<>();
        modes.put("chained", List.of());
        modes.put("stateless", List.of("agent.model.state=stateless"));
        modes.put(
                "chat",
                List.of(
                        "agent.rollback.model=gpt-6-sol",
                        "agent.rollback.switch-file=" + Files.writeString(ROLLBACK_SWITCH_FILE, "100")));
        modes.put("routed", List.of("agent.routing.enabled=true", "agent.routing.model=gpt-6-luna"));
        modes.put("http", List.of());
        modes.keySet()
                .removeIf(mode -> !System.getProperty("benchmark.modes", mode).contains(mode));

        System.out.println(
                "| Mode | Case | Model calls | CPU per answer, µs | Median, ms | Answers/s |\n|-|-|-:|-:|-:|-:|");
        try (var issuer = new Issuer();
                var model = new StubModel();
                var api = new BenchmarkApi()) {
            modes.computeIfPresent("http", (_, _) -> api.getSettings());
            for (var mode : modes.entrySet()) {
                try (var database = new Database()) {
                    database.run(
                            "insert into tickets select 'T-' || n, 'buyer', 'paid' from generate_series(4000, 4999) n; analyze");
                    List<String> settings =
                            new ArrayList<>(TestSettings.withFixture(model.url(), database.port(), issuer));
                    settings.addAll(mode.getValue());
                    var log = ProcessBuilder.Redirect.to(new File("target", "benchmark.log"));
                    try (var service =
                            ServiceProcess.start(List.of(arguments), settings, issuer.token("buyer", ""), log)) {
                        if (mode.getKey().equals("http")) {
                            compareHttpWithSql(service);
                        } else {
                            measureMode(mode.getKey(), service, database);
                        }
                    }
                }
            }
        }
    }

    private static void compareHttpWithSql(ServiceProcess service) {
        Client client = service.client();
        List<Case> cases = List.of(
                new Case("by id, SQL", () -> client.ask(SHORT_QUESTION)),
                new Case("by id, HTTP", () -> client.ask("Where's order H-4000")),
                new Case("100 rows, SQL", () -> client.ask("Where are my tickets?")),
                new Case("100 rows of a 1 MB response, HTTP", () -> client.ask("Where are my sales?")));
        warmUp(cases);
        measureCases("http", cases, service);
    }

    private static void warmUp(List<Case> cases) {
        generateLoad(
                () -> cases.get(ThreadLocalRandom.current().nextInt(cases.size()))
                        .request()
                        .get(),
                WARM_UP);
    }

    private static void measureMode(String mode, ServiceProcess service, Database database) {
        Client client = service.client();
        Client streamingClient = client.streaming(true);
        Response nineteenthResponse = Stream.iterate(
                        client.ask(SHORT_QUESTION), last -> client.ask(SHORT_QUESTION, last.assertAnswered()))
                .skip(18)
                .findFirst()
                .orElseThrow();
        String sixteenIds = IntStream.range(4000, 4016).mapToObj(n -> "T-" + n).collect(Collectors.joining(", "));
        String longQuestion = "我想问一下, it has been a while. ".repeat(80).substring(0, 2000 - SHORT_QUESTION.length() - 1)
                + " " + SHORT_QUESTION;
        List<Case> cases = List.of(
                new Case("non-streaming", () -> client.ask(SHORT_QUESTION)),
                new Case("streaming", () -> streamingClient.ask(SHORT_QUESTION)),
                new Case("id not prefetched", () -> client.ask("Where's order T 4000")),
                new Case("a list of 100 rows", () -> client.ask("Where are my tickets?")),
                new Case("twentieth question", () -> client.ask(SHORT_QUESTION, nineteenthResponse)),
                new Case("sixteen lookups", () -> client.ask(sixteenIds)),
                new Case("2,000 characters", () -> client.ask(longQuestion)));

        warmUp(cases);
        measureCases(mode, cases, service);
        measureCases(mode, List.of(new Case("a thousand rows", cases.get(0).request())), service);
        database.run(
                "insert into tickets select 'old-' || n, 'buyer', 'paid' from generate_series(1, 999000) n; analyze");
        measureCases(mode, List.of(new Case("a million rows", cases.get(0).request())), service);
    }

    /** Runs the cases round-robin, one second each, so that JIT compilation and machine noise affect all equally. */
    private static void measureCases(String mode, List<Case> cases, ServiceProcess service) {
        Map<Case, Duration> cpuTimes = new HashMap<>();
        Map<Case, LongStream> latencies = new HashMap<>();
        for (int round = 0; round < ROUNDS; round++) {
            for (Case benchmarkCase : cases) {
                Duration cpuTimeBefore = service.cpuTime();
                latencies.merge(
                        benchmarkCase,
                        generateLoad(benchmarkCase.request(), Duration.ofSeconds(1)),
                        LongStream::concat);
                cpuTimes.merge(benchmarkCase, service.cpuTime().minus(cpuTimeBefore), Duration::plus);
            }
        }
        for (Case benchmarkCase : cases) {
            long[] nanos = latencies.get(benchmarkCase).sorted().toArray();
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %s | %s | %d | %.1f | %d |%n",
                    mode,
                    benchmarkCase.name(),
                    benchmarkCase.request().get().text("/usage/model_calls"),
                    cpuTimes.get(benchmarkCase).toNanos() / nanos.length / 1000,
                    nanos[nanos.length / 2] / 1e6,
                    nanos.length / ROUNDS);
        }
    }

    /** Generates load and returns each request's latency in nanoseconds. Throws if an answer is incorrect. */
    private static LongStream generateLoad(Supplier<Response> request, Duration duration) {
        long endNanos = System.nanoTime() + duration.toNanos();
        Supplier<LongStream> caller = () -> {
            LongStream.Builder latencies = LongStream.builder();
            for (long startNanos = System.nanoTime(); startNanos < endNanos; startNanos = System.nanoTime()) {
                Assertions.assertTrue(request.get().assertAnswered().answer().contains("paid"));
                latencies.add(System.nanoTime() - startNanos);
            }
            return latencies.build();
        };
        var callers = Stream.generate(() -> CompletableFuture.supplyAsync(caller, task -> new Thread(task).start()))
                .limit(CONCURRENCY)
                .toList();
        return callers.stream()
                .map(CompletableFuture::join)
                .reduce(LongStream::concat)
                .orElseThrow();
    }
}
