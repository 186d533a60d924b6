package com.example.lookupagent.extension.documents;

import com.example.lookupagent.tool.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;

/**
 * Times indexing and searching: {@code ./mvnw -q test-compile exec:java -Dexec.classpathScope=test -Dexec.mainClass=} and this
 * class. It generates 10,000 pages whose words follow Zipf's law, or takes a directory and queries as arguments.
 */
public final class DocumentBenchmark {
    private static final int PAGE_COUNT = 10_000;
    private static final int VOCABULARY_SIZE = 50_000;
    private static final Random RANDOM = new Random(1);

    private DocumentBenchmark() {}

    public static void main(String[] arguments) throws IOException {
        Path directory = arguments.length > 0 ? Path.of(arguments[0]) : generatePages();
        List<String> queries = arguments.length > 1
                ? List.of(arguments).subList(1, arguments.length)
                : Stream.generate(() -> generateText(12)).limit(2000).toList();

        long heapBefore = measureHeap();
        long startNanos = System.nanoTime();
        Tool<Map<String, ?>> tool = DocumentSearchTest.declareSearch(directory);
        System.out.printf(
                Locale.ROOT,
                "Indexed in %.1f s, into %d MiB of heap%n",
                (System.nanoTime() - startNanos) / 1e9,
                (measureHeap() - heapBefore) >> 20);

        for (String phase : List.of("cold", "warm")) {
            long[] nanos = IntStream.range(0, 2000)
                    .mapToLong(index -> timeSearch(tool, queries.get(index % queries.size())))
                    .sorted()
                    .toArray();
            System.out.printf(
                    Locale.ROOT,
                    "Search, %s: median %.2f ms, 99th percentile %.2f ms%n",
                    phase,
                    nanos[1000] / 1e6,
                    nanos[1980] / 1e6);
        }
        queries.stream()
                .limit(Math.max(0, arguments.length - 1))
                .forEach(query -> System.out.println(
                        query + ": " + DocumentSearchTest.search(tool, query).findValuesAsString("url")));
    }

    private static long timeSearch(Tool<Map<String, ?>> tool, String query) {
        long startNanos = System.nanoTime();
        Assertions.assertFalse(DocumentSearchTest.search(tool, query).isEmpty());
        return System.nanoTime() - startNanos;
    }

    /** Each page has five sections of 100 words, about 3 KB in all. */
    private static Path generatePages() throws IOException {
        Path directory = Files.createDirectories(Path.of("target", "benchmark-pages"));
        for (int page = 0; page < PAGE_COUNT; page++) {
            String sections = Stream.generate(() -> "## " + generateText(3) + "\n" + generateText(100) + "\n")
                    .limit(5)
                    .collect(Collectors.joining("\n"));
            Files.writeString(directory.resolve(page + ".md"), "# " + generateText(3) + "\n" + sections);
        }
        return directory;
    }

    private static String generateText(int wordCount) {
        return IntStream.range(0, wordCount)
                .mapToObj(_ -> "wor" + Integer.toString((int) Math.pow(VOCABULARY_SIZE, RANDOM.nextDouble()), 36))
                .collect(Collectors.joining(" "));
    }

    private static long measureHeap() {
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}
