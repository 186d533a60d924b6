package com.example.lookupagent.extension.store;

import com.example.lookupagent.answer.AnswerHook;
import com.example.lookupagent.answer.QuestionState;
import com.example.lookupagent.conversation.ResponseDeleter;
import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.model.Deadline;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/** Records which responses the provider has stored for each caller, so that all of them can be erased. */
@SuppressWarnings("FutureReturnValueIgnored") // Each write handles its own failure.
class StoredResponseTracker implements AnswerHook, AutoCloseable {
    private static final int MAX_WRITE_ATTEMPTS = 30;
    private static final Executor RETRY_EXECUTOR =
            CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS, Runnable::run);

    private record PendingWrite(
            String pseudonym, long conversationStartMillis, Instant askedAt, List<String> responseIds) {}

    /** Needs no size limit, because only the questions that were in flight when the store went down remain here. */
    private final Set<PendingWrite> pendingWrites = ConcurrentHashMap.newKeySet();

    private final RedisStore store;
    private final ResponseDeleter responseDeleter;
    private final Clock clock;

    StoredResponseTracker(RedisStore store, ResponseDeleter responseDeleter, Clock clock) {
        this.store = store;
        this.responseDeleter = responseDeleter;
        this.clock = clock;
    }

    /**
     * Rejects a conversation that started before its caller was forgotten. The start time survives a token's renewal, so a
     * token that was issued during a store outage is rejected afterwards. During an outage, no response is stored.
     */
    @Override
    public void admit(QuestionState state) {
        boolean isFollowUp = state.conversation.questions() > 0;
        if (isFollowUp) {
            Optional<Long> forgottenAtMillis = store.getForgottenAtMillis(state.caller.pseudonym());
            if (forgottenAtMillis.isEmpty()) {
                state.storeNothing();
            } else if (isRevoked(state.conversation.getStartMillis(), forgottenAtMillis.get())) {
                throw new ProblemException(ErrorCode.CONVERSATION_EXPIRED);
            }
        }
        if (!store.isUp()) {
            state.storeNothing();
        }
    }

    @Override
    public void settle(QuestionState state) {
        List<String> responseIds = state.receipt().storedIds();
        if (!responseIds.isEmpty()) {
            var write = new PendingWrite(
                    state.caller.pseudonym(), state.conversation.getStartMillis(), state.arrived, responseIds);
            pendingWrites.add(write);
            recordResponseIds(write, MAX_WRITE_ATTEMPTS);
        }
    }

    int getPendingCount() {
        return pendingWrites.size();
    }

    /** Deletes the responses if their ids cannot be recorded, or if their caller was forgotten in the meantime. */
    private CompletableFuture<?> recordResponseIds(PendingWrite write, int remainingAttempts) {
        return store.recordResponseIds(write.pseudonym(), write.askedAt(), write.responseIds())
                .thenAccept(forgottenAtMillis -> {
                    boolean hasFailed = forgottenAtMillis.isEmpty();
                    if (hasFailed && remainingAttempts > 1) {
                        RETRY_EXECUTOR.execute(() -> recordResponseIds(write, remainingAttempts - 1));
                        return;
                    }
                    boolean mustDelete =
                            hasFailed || isRevoked(write.conversationStartMillis(), forgottenAtMillis.get());
                    if (pendingWrites.remove(write) && mustDelete) {
                        responseDeleter.scheduleDeletion(write.responseIds());
                    }
                });
    }

    private static boolean isRevoked(long conversationStartMillis, long forgottenAtMillis) {
        return forgottenAtMillis > 0 && forgottenAtMillis >= conversationStartMillis;
    }

    /** Makes a last attempt at each pending write. */
    @Override
    public void close() {
        var attempts =
                pendingWrites.stream().map(write -> recordResponseIds(write, 1)).toList();
        attempts.forEach(CompletableFuture::join);
    }

    /** Revokes the caller's conversations and deletes their responses, adding each deleted id to {@code deletedIds}. */
    void forgetCaller(String pseudonym, Deadline deadline, Set<String> deletedIds) {
        // The tombstone is written first, so that a question in flight finds it and deletes its own responses.
        Instant now = clock.instant();
        store.markForgotten(pseudonym, now);
        Map<String, Instant> batch = store.findResponseIds(pseudonym, now);
        while (!batch.isEmpty()) {
            try {
                responseDeleter.deleteNow(batch, deletedIds::add, deadline);
            } finally {
                // Also after a failure or a timeout, so that a retry resumes from here.
                store.removeResponseIds(
                        pseudonym,
                        batch.keySet().stream().filter(deletedIds::contains).toList());
            }
            batch = store.findResponseIds(pseudonym, now);
        }
    }
}
