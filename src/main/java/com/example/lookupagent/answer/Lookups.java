package com.example.lookupagent.answer;

import com.example.lookupagent.conversation.Conversation;
import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.model.Deadline;
import com.example.lookupagent.model.Prompt.ToolOutput;
import com.example.lookupagent.model.Reply.ToolCall;
import com.example.lookupagent.security.Caller;
import com.example.lookupagent.text.Json;
import com.example.lookupagent.tool.Lookup;
import com.example.lookupagent.tool.RunningLookup;
import com.example.lookupagent.tool.ToolRegistry;
import com.example.lookupagent.tool.ValidatedToolCall;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** The lookups of one question. Each distinct call runs once, and no result is cached for another question. */
public final class Lookups {
    private static final int MAX_CALLS_PER_REPLY = 16;

    /** The memory of a result as a JSON tree, relative to its length as a string. */
    private static final int TREE_SIZE_FACTOR = 3;

    private static final String UNCHANGED_NOTE =
            "Just read again. Use the earlier result, which is the same, for the omitted fields.";

    /** A call whose output has not been sent to the model yet. */
    private record PendingCall(ToolCall call, CompletableFuture<Lookup> lookup, boolean isAsync) {}

    private final Map<ValidatedToolCall, RunningLookup> startedLookups = new HashMap<>();

    /** The lookups that the answer is based on. Each future completes after the listener has been notified. */
    private final Map<ValidatedToolCall, CompletableFuture<Lookup>> usedLookups = new LinkedHashMap<>();

    private final List<PendingCall> pendingCalls = new ArrayList<>();

    private final ToolRegistry toolRegistry;
    private final Function<ValidatedToolCall, RunningLookup> executor;
    private final Caller caller;
    private final List<Conversation.LookupReference> previousLookups;
    private final Deadline deadline;
    private final IntConsumer memoryReserver;
    private final AnswerListener listener;

    private boolean anySucceeded;

    /** {@code memoryReserver} receives the size of each result that is sent to the model. */
    Lookups(
            ToolRegistry toolRegistry,
            Function<ValidatedToolCall, RunningLookup> executor,
            QuestionState state,
            IntConsumer memoryReserver,
            AnswerListener listener) {
        this.toolRegistry = toolRegistry;
        this.executor = executor;
        this.caller = state.caller;
        this.previousLookups = state.conversation.subjects();
        this.deadline = state.deadline;
        this.memoryReserver = memoryReserver;
        this.listener = listener;
    }

    /**
     * Runs calls concurrently for a hook. They become the question's lookups only if the hook answers from them.
     *
     * @param calls the lookups to run
     * @param renderer creates the answer from their results, in the same order, or returns empty
     * @return the renderer's result
     */
    public Optional<AnswerText> answerFrom(
            List<ValidatedToolCall> calls, Function<List<Lookup>, Optional<AnswerText>> renderer) {
        List<RunningLookup> running = calls.stream().map(this::startOnce).toList();
        Optional<AnswerText> answer =
                renderer.apply(running.stream().map(deadline::await).toList());
        if (answer.isPresent()) {
            calls.forEach(call -> usedLookups.put(call, startOnce(call).thenApply(this::notifyListener)));
        }
        return answer;
    }

    /**
     * Runs the {@link PrefetchPlan}, and returns the relevant results as calls that the model could have made. A lookup that
     * takes longer than the timeout is omitted, and keeps running in case the model requests it.
     */
    List<ToolOutput> prefetch(PrefetchPlan plan, Duration timeout) {
        // Each of these is completed by its lookup, or with empty at the timeout, whichever comes first.
        Map<ValidatedToolCall, CompletableFuture<Optional<Lookup>>> results = new LinkedHashMap<>();
        List<CompletableFuture<?>> notifications = new ArrayList<>();
        for (ValidatedToolCall call : plan.getCalls()) {
            var result =
                    startOnce(call).thenApply(lookup -> Optional.of(lookup).filter(_ -> plan.isRelevant(call, lookup)));
            results.put(call, result);
            notifications.add(result.thenAccept(lookup -> lookup.ifPresent(listener::onLookup)));
        }
        try {
            var allNotified = CompletableFuture.allOf(notifications.toArray(CompletableFuture[]::new));
            deadline.awaitAtMost(allNotified, timeout);
            // A lookup that waits for a connection may end as overload, which must precede any model request.
            results.forEach((call, result) -> {
                if (!startOnce(call).isDelayedByQueue()) {
                    result.complete(Optional.empty());
                }
            });
            deadline.await(allNotified);
        } finally {
            // Also after a failure: a stream may have sent a lookup, so the audit line must list it.
            results.forEach((call, result) -> {
                if (result.state() == Future.State.SUCCESS && result.resultNow().isPresent()) {
                    usedLookups.put(call, startOnce(call));
                }
            });
        }
        return streamCompleted().map(this::createPrefetchedOutput).toList();
    }

    /**
     * Runs a reply's calls concurrently, and returns the available outputs in the order of the calls. An unfinished async
     * call stays pending if there is another output to send and a later round can carry its own.
     */
    List<ToolOutput> executeCalls(List<ToolCall> calls, boolean isLastRound) {
        startCalls(calls);
        boolean waitsForAll = isLastRound || pendingCalls.stream().allMatch(PendingCall::isAsync);
        List<ToolOutput> outputs = new ArrayList<>();
        for (Iterator<PendingCall> iterator = pendingCalls.iterator(); iterator.hasNext(); ) {
            PendingCall pending = iterator.next();
            if (waitsForAll || !pending.isAsync() || pending.lookup().isDone()) {
                outputs.add(createOutput(pending.call(), deadline.await(pending.lookup())));
                iterator.remove();
            }
        }
        if (!anySucceeded && pendingCalls.isEmpty()) {
            throw new ProblemException(ErrorCode.LOOKUP_UNAVAILABLE);
        }
        return outputs;
    }

    boolean hasPendingCalls() {
        return !pendingCalls.isEmpty();
    }

    /** For a prompt that no longer contains the model's earlier calls. */
    void clearPendingCalls() {
        pendingCalls.clear();
    }

    /** Stops the lookups that are still running, on the server too. */
    void cancelRunning() {
        startedLookups.values().forEach(lookup -> lookup.cancel(/* mayInterruptIfRunning= */ true));
    }

    /** Returns each completed lookup that the answer is based on, once, in the order of the calls. */
    List<Lookup> getCompletedLookups() {
        Set<Object> seenKeys = new HashSet<>();
        return streamCompleted()
                .filter(lookup -> usedLookups.size() == 1 || seenKeys.add(lookup.getDeduplicationKey()))
                .toList();
    }

    /** Validates all calls before it starts any. */
    private void startCalls(List<ToolCall> calls) {
        if (calls.size() > MAX_CALLS_PER_REPLY) {
            throw new ProblemException(ErrorCode.TOOL_ARGUMENTS_INVALID);
        }
        List<ValidatedToolCall> validatedCalls = calls.stream()
                .map(call -> toolRegistry.validate(call.name(), Json.parse(call.arguments()), caller))
                .toList();
        long distinctIdCount = calls.stream()
                .map(ToolCall::callId)
                .filter(id -> !id.isEmpty())
                .distinct()
                .count();
        if (distinctIdCount < calls.size()) {
            throw new ProblemException(ErrorCode.RESPONSE_FAILED);
        }
        deadline.check();
        for (int index = 0; index < calls.size(); index++) {
            ToolCall call = calls.get(index);
            var lookup = usedLookups.computeIfAbsent(
                    validatedCalls.get(index), validated -> startOnce(validated).thenApply(this::notifyListener));
            // The reply's flag counts only for a tool that was offered as async.
            boolean isAsync = call.async() && toolRegistry.getAsyncToolNames().contains(call.name());
            pendingCalls.add(new PendingCall(call, lookup, isAsync));
        }
    }

    private RunningLookup startOnce(ValidatedToolCall call) {
        return startedLookups.computeIfAbsent(call, executor);
    }

    /** Runs on the lookup's own thread, so that a fast lookup is not delayed by a slow one. */
    private Lookup notifyListener(Lookup lookup) {
        listener.onLookup(lookup);
        return lookup;
    }

    private ToolOutput createOutput(ToolCall call, Lookup lookup) {
        anySucceeded |= !(lookup instanceof Lookup.Failed);
        String json = Json.write(lookup.result());
        memoryReserver.accept(TREE_SIZE_FACTOR * json.length());
        return new ToolOutput(call, json);
    }

    /** A chain is billed again with each request, so the lists in a result that it already has are not sent again. */
    private ToolOutput createPrefetchedOutput(Lookup lookup) {
        ToolOutput full = createOutput(createSyntheticCall(lookup), lookup);
        if (previousLookups.stream().noneMatch(previous -> previous.hasResultOf(lookup))) {
            return full;
        }
        ObjectNode summary = Json.createObject();
        lookup.result()
                .propertyStream()
                .filter(field -> !field.getValue().isContainer())
                .forEach(field -> summary.set(field.getKey(), field.getValue()));
        String abbreviated = Json.write(summary.put("unchanged", UNCHANGED_NOTE));
        return abbreviated.length() < full.output().length()
                ? new ToolOutput(full.call(), full.output(), abbreviated)
                : full;
    }

    private Stream<Lookup> streamCompleted() {
        return usedLookups.keySet().stream().flatMap(call -> findCompleted(call).stream());
    }

    /** Does not wait for the listener, which may still be sending the result. */
    private Optional<Lookup> findCompleted(ValidatedToolCall call) {
        CompletableFuture<Lookup> lookup = startOnce(call);
        return lookup.state() == Future.State.SUCCESS ? Optional.of(lookup.resultNow()) : Optional.empty();
    }

    private static ToolCall createSyntheticCall(Lookup lookup) {
        String callId = "call_" + UUID.randomUUID().toString().replace("-", "").substring(0, 24);
        return new ToolCall(callId, lookup.tool(), Json.write(lookup.arguments()), false);
    }
}
