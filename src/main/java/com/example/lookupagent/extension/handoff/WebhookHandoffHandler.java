package com.example.lookupagent.extension.handoff;

import com.example.lookupagent.answer.HandoffHandler;
import com.example.lookupagent.answer.QuestionState;
import com.example.lookupagent.audit.AuditLog;
import com.example.lookupagent.conversation.Conversation;
import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.limits.CounterStore;
import com.example.lookupagent.limits.CounterStore.CounterValue;
import com.example.lookupagent.limits.CounterStore.Increment;
import com.example.lookupagent.text.Digest;
import com.example.lookupagent.text.Json;
import com.example.lookupagent.text.LowerCaseEnum;
import com.example.lookupagent.text.StrictSchema;
import com.example.lookupagent.tool.Lookup;
import com.example.lookupagent.tool.ToolSpec;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.springframework.stereotype.Component;

/** Hands a conversation to the help desk at {@code agent.handoff.url}, within each caller's hourly limit. */
@Component
@ConditionalOnHandoffUrl
class WebhookHandoffHandler implements HandoffHandler {
    record Arguments(
            @JsonPropertyDescription("For the support team: what the user needs, in one sentence")
            String reason) {}

    /** The value of the audit field {@code handoff}, and of the metric's label {@code result}. */
    private enum HandoffResult implements LowerCaseEnum {
        DELIVERED,
        FAILED,
        RATE_LIMITED,
        DRY_RUN
    }

    private static final ToolSpec TOOL_SPEC = new ToolSpec(
            "request_handoff",
            "Passes the conversation to the support team, and tells the user so. Call it if the user asks for a person, or needs"
                    + " something done that you cannot do. It is the only way to reach a person, so never promise one in an answer.",
            new StrictSchema<>(Arguments.class).getJsonSchema(),
            /* async= */ false);

    private static final Duration RATE_WINDOW = Duration.ofHours(1);

    /** A caller's handoffs run one at a time, because only a delivered one counts against the limit. */
    private final LoadingCache<String, Lock> callerLocks =
            Caffeine.newBuilder().weakValues().build(_ -> new ReentrantLock());

    private final Map<HandoffResult, Counter> resultCounters = new EnumMap<>(HandoffResult.class);
    private final HandoffProperties properties;
    private final HandoffTexts texts;
    private final WebhookSender sender;
    private final CounterStore counterStore;
    private final AuditLog auditLog;
    private final Clock clock;

    WebhookHandoffHandler(
            HandoffProperties properties,
            CounterStore counterStore,
            AuditLog auditLog,
            Clock clock,
            MeterRegistry meters) {
        this.properties = properties;
        this.texts = new HandoffTexts(properties);
        this.sender = new WebhookSender(properties, clock);
        this.counterStore = counterStore;
        this.auditLog = auditLog;
        this.clock = clock;
        for (HandoffResult result : HandoffResult.values()) {
            resultCounters.put(result, meters.counter("agent.handoffs", "result", result.label()));
        }
    }

    @Override
    public ToolSpec getToolSpec() {
        return TOOL_SPEC;
    }

    @Override
    public String handOff(QuestionState state, List<Lookup> lookups) {
        if (Boolean.TRUE.equals(state.question.dryRun())) {
            recordResult(state, HandoffResult.DRY_RUN);
            return texts.getText(state);
        }
        Lock callerLock = callerLocks.get(state.caller.pseudonym());
        if (!tryLock(callerLock)) {
            throw rejectCaller(state, properties.timeout());
        }
        try {
            deliver(state, lookups);
        } finally {
            callerLock.unlock();
        }
        return texts.getText(state);
    }

    private void deliver(QuestionState state, List<Lookup> lookups) {
        String counterKey = "handoff:" + state.caller.pseudonym();
        CounterValue delivered =
                counterStore.add(List.of(Increment.read(counterKey))).getFirst();
        if (delivered.value() >= properties.perHour()) {
            throw rejectCaller(state, Duration.between(clock.instant(), delivered.expiresAt()));
        }
        String body = Json.write(HandoffEvent.of(state, lookups, auditLog.getTraceId()));
        if (!sender.send(createWebhookId(state, delivered.value()), body)) {
            recordResult(state, HandoffResult.FAILED);
            throw new ProblemException(ErrorCode.HANDOFF_UNAVAILABLE);
        }
        counterStore.add(List.of(new Increment(counterKey, 1, RATE_WINDOW)));
        recordResult(state, HandoffResult.DELIVERED);
    }

    /**
     * Returns the same id for a retry of the same turn. A first question has no conversation yet, so the hour and the number
     * of delivered handoffs distinguish it from an equal question in another conversation.
     */
    private static String createWebhookId(QuestionState state, long deliveredCount) {
        Conversation conversation = state.conversation;
        String turn = conversation.questions() == 0
                ? state.arrived.truncatedTo(ChronoUnit.HOURS) + "/" + deliveredCount
                : conversation.id() + "/" + conversation.questions();
        return "msg_"
                + Digest.sha256(String.join("\n", state.caller.pseudonym(), turn, state.question.question()))
                        .substring(0, 32);
    }

    private boolean tryLock(Lock lock) {
        try {
            return lock.tryLock(properties.timeout().toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private ProblemException rejectCaller(QuestionState state, Duration retryAfter) {
        recordResult(state, HandoffResult.RATE_LIMITED);
        return ProblemException.retryAfter(ErrorCode.RATE_LIMITED, retryAfter);
    }

    private void recordResult(QuestionState state, HandoffResult result) {
        state.addAuditField("handoff", result.label());
        Objects.requireNonNull(resultCounters.get(result)).increment();
    }
}
