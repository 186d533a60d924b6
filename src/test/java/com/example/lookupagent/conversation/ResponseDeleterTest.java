package com.example.lookupagent.conversation;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.limits.LimitProperties;
import com.example.lookupagent.model.Deadline;
import com.example.lookupagent.model.Model;
import com.example.lookupagent.model.Prompt;
import com.example.lookupagent.model.Reply;
import com.example.lookupagent.support.ServiceTest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.task.SimpleAsyncTaskExecutor;

class ResponseDeleterTest extends ServiceTest {
    private final Queue<String> requestedIds = new ConcurrentLinkedQueue<>();
    private final Set<String> storedIds = ConcurrentHashMap.newKeySet();
    private final Semaphore deletePermits = new Semaphore(0);

    /** Creates a deleter whose stub provider finds a response only on the second delete request. */
    private ResponseDeleter createResponseDeleter() {
        Model delayedStorageModel = new Model() {
            @Override
            public boolean delete(String id, Deadline deadline) {
                deletePermits.acquireUninterruptibly();
                requestedIds.add(id);
                return !storedIds.add(id);
            }

            @Override
            public Endpoint endpoint() {
                throw new UnsupportedOperationException();
            }

            @Override
            public Reply send(Prompt prompt, Deadline deadline, Consumer<String> reader) {
                throw new UnsupportedOperationException();
            }
        };
        var responseDeleter = new ResponseDeleter(
                delayedStorageModel,
                new SimpleAsyncTaskExecutor(),
                new LimitProperties(1, Duration.ofMinutes(1), null, null, 16_000, 1, 1, null, null));
        responseDeleter.storageDelay = Duration.ofMillis(50);
        return responseDeleter;
    }

    @Test
    void retriesDeletionOnlyForRecentResponseThatWasNotFound() {
        deletePermits.release(100);
        try (var responseDeleter = createResponseDeleter();
                var deadline = new Deadline(Duration.ofMinutes(1))) {
            responseDeleter.deleteNow(Map.of("old", Instant.EPOCH, "recent", Instant.now()), id -> {}, deadline);
            responseDeleter.scheduleDeletion(List.of("failed"));

            await().untilAsserted(() ->
                    assertThat(requestedIds).containsExactlyInAnyOrder("old", "recent", "recent", "failed", "failed"));
        }
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void limitsConcurrencyToEightAndLogsIdsOverQueueCapacity(CapturedOutput log) {
        try (var responseDeleter = createResponseDeleter()) {
            responseDeleter.scheduleDeletion(
                    IntStream.rangeClosed(1, 10_001).mapToObj(n -> "resp_" + n).toList());

            await().during(Duration.ofMillis(200)).until(() -> deletePermits.getQueueLength() == 8);
            await().untilAsserted(() ->
                    assertThat(getOutput(log)).contains("resp_10001").doesNotContain("resp_10000"));
            deletePermits.release(100_000);
            await().until(() -> requestedIds.size()
                    == 20_000); // Drain the queue, or close() would log every pending ID during the next test.
        }
    }
}
