package com.example.lookupagent.conversation;

import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.limits.LimitProperties;
import com.example.lookupagent.model.Deadline;
import com.example.lookupagent.model.Model;
import com.example.lookupagent.model.ResilientModelFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.stereotype.Component;

/** Deletes responses that the provider has stored, either synchronously or through a bounded background queue. */
@Component
public class ResponseDeleter implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(ResponseDeleter.class);
    private static final int CONCURRENCY = 8;
    private static final int MAX_PENDING = 10_000;
    private static final Duration SHUTDOWN_TIMEOUT = Duration.ofSeconds(3);

    private final ScheduledThreadPoolExecutor scheduler =
            new ScheduledThreadPoolExecutor(CONCURRENCY, new CustomizableThreadFactory("response-deleter-"));
    private final Set<String> pendingIds = ConcurrentHashMap.newKeySet();
    private final Model model;
    private final Executor executor;
    private final Duration timeout;

    /** Azure can report a new response as not found for half a minute before it has stored it. Tests shorten this. */
    Duration storageDelay = Duration.ofMinutes(1);

    ResponseDeleter(
            @Qualifier(ResilientModelFactory.MODEL) Model model, AsyncTaskExecutor executor, LimitProperties limits) {
        this.model = model;
        this.executor = executor;
        this.timeout = limits.deadline();
    }

    /**
     * Deletes responses, and throws unless all are gone. A response that does not exist counts as deleted.
     *
     * @param questionTimesById for each response id, when its question arrived
     * @param onDeleted receives each deleted id, on any thread
     */
    public void deleteNow(Map<String, Instant> questionTimesById, Consumer<String> onDeleted, Deadline deadline) {
        var remainingIds = new ConcurrentLinkedQueue<>(questionTimesById.keySet());
        // The response to a later question may not be stored yet, so "not found" leads to a second attempt.
        Instant cutoff = Instant.now().minus(timeout).minus(storageDelay);
        // A worker stops at its first failure, so that a provider that is down does not get a request for every id.
        Runnable worker = () -> {
            for (String id = remainingIds.poll(); id != null; id = remainingIds.poll()) {
                if (!model.delete(id, deadline)
                        && questionTimesById.getOrDefault(id, cutoff).isAfter(cutoff)) {
                    enqueue(id, storageDelay);
                }
                onDeleted.accept(id);
            }
        };
        deadline.await(CompletableFuture.allOf(Stream.generate(() -> CompletableFuture.runAsync(worker, executor))
                .limit(Math.min(CONCURRENCY, questionTimesById.size()))
                .toArray(CompletableFuture[]::new)));
    }

    /** Deletes responses in the background, with one retry. Ids that cannot be deleted are logged. */
    public void scheduleDeletion(List<String> ids) {
        ids.forEach(id -> enqueue(id, Duration.ZERO));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task logs its own failure.
    private void enqueue(String id, Duration delay) {
        if (pendingIds.size() >= MAX_PENDING || scheduler.isShutdown()) {
            logUndeleted(List.of(id), ErrorCode.OVERLOADED);
        } else if (pendingIds.add(id)) {
            boolean isLastAttempt = !delay.isZero();
            scheduler.schedule(() -> deleteInBackground(id, isLastAttempt), delay.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    private void deleteInBackground(String id, boolean isLastAttempt) {
        boolean isDeleted = false;
        try (var deadline = new Deadline(timeout)) {
            isDeleted = model.delete(id, deadline);
        } catch (RuntimeException e) {
            if (isLastAttempt) {
                logUndeleted(List.of(id), ProblemException.from(e).code());
            }
        }
        pendingIds.remove(id);
        if (!isDeleted && !isLastAttempt) {
            enqueue(id, storageDelay);
        }
    }

    private static void logUndeleted(List<String> ids, ErrorCode cause) {
        log.atWarn()
                .addKeyValue("code", cause.label())
                .addKeyValue("response_ids", ids)
                .log("Could not delete responses");
    }

    /** Lets the deletions that are due finish, and logs the ids of the others. */
    @Override
    public void close() {
        scheduler.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
        scheduler.shutdown();
        try {
            scheduler.awaitTermination(SHUTDOWN_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        scheduler.shutdownNow();
        if (!pendingIds.isEmpty()) {
            logUndeleted(List.copyOf(pendingIds), ErrorCode.OVERLOADED);
        }
    }
}
