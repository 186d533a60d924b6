package com.example.lookupagent.answer;

import static com.example.lookupagent.support.LookupLocker.locker;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.lookupagent.conversation.Conversation;
import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.limits.LimitProperties;
import com.example.lookupagent.model.Deadline;
import com.example.lookupagent.model.Model;
import com.example.lookupagent.model.Prompt;
import com.example.lookupagent.model.Prompt.ToolOutput;
import com.example.lookupagent.model.Receipt;
import com.example.lookupagent.model.Reply;
import com.example.lookupagent.model.Reply.ToolCall;
import com.example.lookupagent.security.Caller;
import com.example.lookupagent.support.LookupLocker;
import com.example.lookupagent.text.Json;
import com.example.lookupagent.tool.Lookup;
import com.example.lookupagent.tool.ToolExecutor;
import com.example.lookupagent.tool.ToolRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.MissingNode;

/** Edge cases of the tool loop that need precise control over when each lookup completes. */
class ToolLoopTest {
    private final List<Runnable> submittedTasks = new ArrayList<>();
    private final List<List<String>> sentCallIds = new ArrayList<>();
    private final Deque<List<ToolCall>> queuedToolCalls = new ArrayDeque<>();
    private final List<Lookup> publishedLookups = new CopyOnWriteArrayList<>();
    private final Caller caller = new Caller("x", null, Set.of("lockers:read"));
    private final Deadline deadline = new Deadline(Duration.ofSeconds(5));
    private final QuestionState state =
            new QuestionState(null, caller, Conversation.NEW, Instant.EPOCH, deadline, null);
    private Consumer<String> deltaConsumer;
    private Runnable onModelRequest = () -> {};
    private boolean deferNextLookup;

    private final ToolRegistry toolRegistry = new ToolRegistry(List.of(new LookupLocker()), Set.of("lookup_locker"));
    private final ToolExecutor toolExecutor = new ToolExecutor(
            lookup -> {
                submittedTasks.add(lookup);
                if (deferNextLookup) {
                    deferNextLookup = false;
                } else {
                    lookup.run();
                }
            },
            ObservationRegistry.NOOP);
    private final Lookups lookups = createLookups(publishedLookups::add);

    private Lookups createLookups(Consumer<Lookup> lookupListener) {
        return new Lookups(
                toolRegistry,
                call -> toolExecutor.start(call, Duration.ofSeconds(2)),
                state,
                bytes -> {},
                new AnswerListener() {
                    @Override
                    public void onAdmitted(Deadline deadline) {}

                    @Override
                    public void onLookup(Lookup lookup) {
                        lookupListener.accept(lookup);
                    }
                });
    }

    private PrefetchPlan createPlan(String question, List<Conversation.LookupReference> previousLookups) {
        Conversation conversation =
                Conversation.NEW.addTurn(new Prompt.Turn("?", "."), List.of(), null, previousLookups, Instant.EPOCH);
        var request = new Question(question, null, null, null, null);
        return PrefetchPlan.create(
                new QuestionState(request, caller, conversation, Instant.EPOCH, deadline, null), toolRegistry);
    }

    private static ToolCall lockerCall(String id, int number, boolean async) {
        return new ToolCall(id, "lookup_locker", locker(number).arguments(), async);
    }

    private static Conversation.LookupReference createLookupReference(int number) {
        return new Conversation.LookupReference(
                "lookup_locker", Json.parse(locker(number).arguments()), null);
    }

    private Reply createReply(Prompt prompt) {
        List<ToolOutput> outputs = prompt.getStepsAfterLastReply().stream()
                .flatMap(step -> step instanceof Prompt.ToolResults(var results) ? results.stream() : Stream.empty())
                .toList();
        sentCallIds.add(outputs.stream().map(output -> output.call().callId()).toList());
        onModelRequest.run();
        return new Reply(
                "Done.",
                Objects.requireNonNullElse(queuedToolCalls.poll(), List.of()),
                "m",
                null,
                MissingNode.getInstance(),
                Receipt.NONE);
    }

    private void runLoop(int maxRounds) {
        runLoop(maxRounds, new StreamedText(_ -> {}, false));
    }

    private void runLoop(int maxRounds, StreamedText text) {
        var properties = new AnswerProperties(null, false, false, false, null);
        var corrector = new AnswerCorrector(properties, toolRegistry, new SimpleMeterRegistry());
        Model stubModel = new Model.Decorator(null) {
            @Override
            public Reply send(Prompt prompt, Deadline unused, Consumer<String> onDelta) {
                deltaConsumer = onDelta;
                return createReply(prompt);
            }
        };
        state.useModel(stubModel);
        new ToolLoop(
                        null,
                        toolRegistry,
                        corrector,
                        new HandoffCoordinator(Optional.empty(), toolRegistry, null),
                        null,
                        List.of(),
                        properties,
                        new LimitProperties(maxRounds, null, null, null, 16_000, 1, 1, null, null))
                .runLoop(
                        new Prompt("", List.of(), "", List.of(), null, "?", null, true, List.of()),
                        state,
                        lookups,
                        text);
    }

    private void scheduleDeferredLookup() {
        deferNextLookup = true;
        CompletableFuture.delayedExecutor(300, TimeUnit.MILLISECONDS)
                .execute(() -> submittedTasks.get(0).run());
    }

    @Test
    void executesIdenticalLookupOnceAcrossRounds() {
        queuedToolCalls.addAll(List.of(
                List.of(lockerCall("a", 1, false), lockerCall("b", 1, false)), List.of(lockerCall("c", 1, false))));

        runLoop(3);

        assertThat(submittedTasks).hasSize(1);
        assertThat(sentCallIds).containsExactly(List.of(), List.of("a", "b"), List.of("c"));
    }

    @Test
    void sendsOnlyFoundPrefetchResultsAndNeverRepeatsPrefetch() {
        List<ToolOutput> prefetched = lookups.prefetch(
                createPlan("locker #1, locker #404, locker #13 and locker #2", List.of(createLookupReference(3))),
                Duration.ofMinutes(1));

        assertThat(prefetched)
                .extracting(output -> output.call().arguments())
                .containsExactly(locker(1).arguments(), locker(2).arguments());
        assertThat(prefetched)
                .extracting(output -> output.call().callId())
                .doesNotHaveDuplicates()
                .allMatch(id -> id.startsWith("call_"));
        assertThat(prefetched.get(0).output()).contains("Holder 1");

        queuedToolCalls.add(List.of(
                lockerCall("again", 1, false), lockerCall("dropped", 404, false), lockerCall("failed", 13, false)));
        runLoop(4);

        assertThat(submittedTasks).hasSize(4);
        assertThat(lookups.getCompletedLookups())
                .isEqualTo(publishedLookups)
                .extracting(lookup -> lookup.getOutcomeLabel())
                .containsExactly("found", "found", "not_found", "failed");
    }

    @Test
    void retainsPublishedPrefetchWhenCancelledDuringSlowerPrefetch() {
        deferNextLookup = true;
        deadline.cancel();

        assertThatThrownBy(() -> lookups.prefetch(
                        createPlan("locker #1, locker #2 and locker #404", List.of()), Duration.ofMinutes(1)))
                .hasMessage(ErrorCode.MODEL_TIMEOUT.detail());
        assertThat(lookups.getCompletedLookups()).hasSize(1).isEqualTo(publishedLookups);
    }

    @Test
    void retainsPrefetchWhenCancelledWhilePublishingIt() {
        var sending = new Semaphore(0);
        var streamingLookups = createLookups(lookup -> {
            publishedLookups.add(lookup);
            deadline.cancel();
            sending.acquireUninterruptibly();
        });
        scheduleDeferredLookup();

        try {
            assertThatThrownBy(
                            () -> streamingLookups.prefetch(createPlan("locker #1", List.of()), Duration.ofMinutes(1)))
                    .hasMessage(ErrorCode.MODEL_TIMEOUT.detail());
            assertThat(streamingLookups.getCompletedLookups()).hasSize(1).isEqualTo(publishedLookups);
        } finally {
            sending.release();
        }
    }

    @Test
    void deduplicatesLookupsWithEquivalentArgumentsAndEqualResults() {
        queuedToolCalls.add(Stream.of("a", "Ａ")
                .map(site ->
                        new ToolCall(site, "lookup_locker", "{\"locker_number\":404,\"site\":\"" + site + "\"}", false))
                .toList());

        runLoop(4);

        assertThat(lookups.getCompletedLookups()).hasSize(1).isSubsetOf(publishedLookups);
    }

    @Test
    void failsWhenEveryLookupFails() {
        queuedToolCalls.add(List.of(lockerCall("a", 13, false)));

        assertThatThrownBy(() -> runLoop(4)).hasMessage(ErrorCode.LOOKUP_UNAVAILABLE.detail());
    }

    @Test
    void resetsTextBeforeToolCallAndSuppressesTextWhileCallIsPending() {
        List<String> events = new ArrayList<>();
        var text = new StreamedText(
                new AnswerListener() {
                    @Override
                    public void onAdmitted(Deadline deadline) {}

                    @Override
                    public void onDelta(String text) {
                        events.add(text);
                    }

                    @Override
                    public void onReset() {
                        events.add("reset");
                    }
                },
                true);
        queuedToolCalls.add(List.of(lockerCall("async", 1, true), lockerCall("sync", 2, false)));
        deferNextLookup = true;
        onModelRequest = () -> {
            deltaConsumer.accept("text " + sentCallIds.size());
            if (sentCallIds.size() == 2) {
                submittedTasks.get(0).run();
            }
        };

        runLoop(4, text);

        assertThat(events).containsExactly("text 1", "reset", "text 3");
    }

    @Test
    void acceptsSixteenToolCallsAndRejectsSeventeen() {
        queuedToolCalls.add(IntStream.range(20, 36)
                .mapToObj(n -> lockerCall("c" + n, n, false))
                .toList());
        queuedToolCalls.add(IntStream.range(40, 57)
                .mapToObj(n -> lockerCall("c" + n, n, false))
                .toList());

        assertThatThrownBy(() -> runLoop(4)).hasMessage(ErrorCode.TOOL_ARGUMENTS_INVALID.detail());
        assertThat(submittedTasks).hasSize(16);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", ""})
    void rejectsDuplicateOrEmptyCallId(String secondId) {
        queuedToolCalls.add(List.of(lockerCall("a", 1, false), lockerCall(secondId, 2, false)));

        assertThatThrownBy(() -> runLoop(4)).hasMessage(ErrorCode.RESPONSE_FAILED.detail());
    }

    @Test
    void continuesWhenAllLookupsOfLaterRoundFail() {
        queuedToolCalls.addAll(List.of(List.of(lockerCall("a", 1, false)), List.of(lockerCall("b", 13, false))));

        runLoop(4);

        assertThat(lookups.getCompletedLookups())
                .extracting(Lookup::getOutcomeLabel)
                .containsExactly("found", "failed");
    }

    @Test
    void sendsCompletedAsyncOutputInNextRequest() {
        queuedToolCalls.add(List.of(lockerCall("async", 1, true), lockerCall("sync", 2, false)));

        runLoop(4);

        assertThat(sentCallIds).containsExactly(List.of(), List.of("async", "sync"));
    }

    @Test
    void waitsForAsyncLookupWhenNoOtherOutputIsAvailable() {
        queuedToolCalls.add(List.of(lockerCall("async", 1, true)));
        scheduleDeferredLookup();

        runLoop(4);

        assertThat(sentCallIds).containsExactly(List.of(), List.of("async"));
    }

    @Test
    void waitsForAnAsyncLookupBeforeTheLastRequest() {
        queuedToolCalls.add(List.of(lockerCall("async", 1, true), lockerCall("sync", 2, false)));
        scheduleDeferredLookup();

        runLoop(2);

        assertThat(sentCallIds).containsExactly(List.of(), List.of("async", "sync"));
    }

    @Test
    void continuesAfterFailedLookupWhileAsyncLookupIsPending() {
        queuedToolCalls.add(List.of(lockerCall("async", 1, true), lockerCall("sync", 13, false)));
        deferNextLookup = true;
        onModelRequest = () -> {
            if (sentCallIds.size() == 2) {
                assertThat(lookups.getCompletedLookups()).hasSize(1);
                submittedTasks.get(0).run();
            }
        };

        runLoop(4);

        assertThat(sentCallIds).containsExactly(List.of(), List.of("sync"), List.of("async"));
    }

    @Test
    void clearsPendingCallsForRestart() {
        deferNextLookup = true;
        lookups.executeCalls(List.of(lockerCall("async", 1, true), lockerCall("sync", 2, false)), false);

        lookups.clearPendingCalls();

        assertThat(lookups.hasPendingCalls()).isFalse();
    }

    @Test
    void executesNoLookupAfterCancellation() {
        queuedToolCalls.add(List.of(lockerCall("a", 1, false)));
        onModelRequest = deadline::cancel;

        assertThatThrownBy(() -> runLoop(4)).hasMessage(ErrorCode.MODEL_TIMEOUT.detail());
        assertThat(submittedTasks).isEmpty();
    }

    @Test
    void countsSuccessfulPrefetchAsSuccessfulLookup() {
        lookups.prefetch(createPlan("locker #1", List.of()), Duration.ofMinutes(1));
        queuedToolCalls.add(List.of(lockerCall("a", 13, false)));

        runLoop(4);

        assertThat(sentCallIds).containsExactly(List.of(), List.of("a"));
    }

    @Test
    void prefetchesAtMostEightDistinctRecords() {
        String question = IntStream.of(1, 1, 0, 2, 3, 4, 5, 6, 7, 8, 9)
                .mapToObj(n -> "locker #" + n)
                .collect(Collectors.joining(" "));

        lookups.prefetch(createPlan(question, List.of()), Duration.ofMinutes(1));

        assertThat(lookups.getCompletedLookups())
                .extracting(lookup -> lookup.arguments().path("locker_number").asInt())
                .containsExactly(1, 2, 3, 4, 5, 6, 7, 8);
    }

    @Test
    void prefetchesMostRecentLookupReferencesThatAreStillValid() {
        List<Conversation.LookupReference> previousLookups = new ArrayList<>(IntStream.rangeClosed(1, 8)
                .mapToObj(ToolLoopTest::createLookupReference)
                .toList());
        previousLookups.addAll(List.of(
                createLookupReference(0), new Conversation.LookupReference("lookup_gone", Json.createObject(), null)));

        lookups.prefetch(createPlan("And now?", previousLookups), Duration.ofMinutes(1));

        assertThat(lookups.getCompletedLookups())
                .extracting(lookup -> lookup.arguments().path("locker_number").asInt())
                .containsExactly(3, 4, 5, 6, 7, 8);
    }

    @Test
    void reportsTimedOutLookupAsFailed() {
        deferNextLookup = true;
        queuedToolCalls.add(List.of(lockerCall("a", 1, false)));

        assertThatThrownBy(() -> runLoop(4)).hasMessage(ErrorCode.LOOKUP_UNAVAILABLE.detail());
        assertThat(publishedLookups).extracting(Lookup::getOutcomeLabel).containsExactly("failed");
    }
}
