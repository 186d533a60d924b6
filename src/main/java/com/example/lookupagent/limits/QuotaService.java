package com.example.lookupagent.limits;

import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.limits.CounterStore.CounterValue;
import com.example.lookupagent.limits.CounterStore.Increment;
import com.example.lookupagent.security.Caller;
import com.example.lookupagent.text.LowerCaseEnum;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Enforces each caller's rate limit and the daily token budgets. The counters' keys are a stored format. */
@Component
public class QuotaService {
    /** The state of the token budgets when a question arrives. */
    public sealed interface BudgetStatus {
        record Available() implements BudgetStatus {}

        record Exhausted(Duration timeUntilReset) implements BudgetStatus {}
    }

    /** The kinds of request. Each has a separate rate limit of the same size. */
    public enum RequestKind implements LowerCaseEnum {
        ASK,
        FEEDBACK,
        FORGET
    }

    private static final String ALL_CALLERS = "all";
    private static final Duration RATE_WINDOW = Duration.ofMinutes(1);

    /** A budget counter has the date in its key, and must outlast a day on which the clocks change. */
    private static final Duration BUDGET_TTL = Duration.ofHours(26);

    private final CounterStore counters;
    private final LimitProperties limits;
    private final Clock clock;

    QuotaService(CounterStore counters, LimitProperties limits, Clock clock, MeterRegistry meters) {
        this.counters = counters;
        this.limits = limits;
        this.clock = clock;
        meters.gauge("agent.budget.spent.tokens", this, QuotaService::getTokensUsedToday);
        Gauge.builder("agent.budget.limit.tokens", limits::totalTokensPerDay).register(meters);
    }

    /**
     * Counts a question, and throws {@code rate_limited} if the caller is over their limit. An exhausted budget is returned
     * instead of thrown, because a question may not need the model.
     */
    public BudgetStatus admitQuestion(Caller caller) {
        Map<String, Long> budgets = new LinkedHashMap<>();
        Optional.ofNullable(limits.tokensPerDay()).ifPresent(tokens -> budgets.put(caller.pseudonym(), tokens));
        Optional.ofNullable(limits.totalTokensPerDay()).ifPresent(tokens -> budgets.put(ALL_CALLERS, tokens));

        // One batch, so that a shared store needs one round trip.
        List<Increment> batch = new ArrayList<>(List.of(createRateIncrement(RequestKind.ASK, caller)));
        budgets.keySet().forEach(owner -> batch.add(Increment.read(getBudgetKey(owner))));
        Iterator<CounterValue> values = counters.add(batch).iterator();

        checkRequestCount(values.next());
        if (budgets.values().stream().allMatch(budget -> values.next().value() < budget)) {
            return new BudgetStatus.Available();
        }
        ZonedDateTime midnight = LocalDate.now(clock).plusDays(1).atStartOfDay(clock.getZone());
        return new BudgetStatus.Exhausted(Duration.between(clock.instant(), midnight.toInstant()));
    }

    /** Counts a request that uses no tokens, and throws {@code rate_limited} if the caller is over their limit. */
    public void checkRateLimit(RequestKind kind, Caller caller) {
        checkRequestCount(
                counters.add(List.of(createRateIncrement(kind, caller))).getFirst());
    }

    public void recordUsage(Caller caller, long tokens) {
        if (tokens > 0) {
            var owners =
                    limits.tokensPerDay() == null ? List.of(ALL_CALLERS) : List.of(ALL_CALLERS, caller.pseudonym());
            owners.forEach(owner -> counters.addAsync(new Increment(getBudgetKey(owner), tokens, BUDGET_TTL)));
        }
    }

    private long getTokensUsedToday() {
        return counters.add(List.of(Increment.read(getBudgetKey(ALL_CALLERS))))
                .getFirst()
                .value();
    }

    private void checkRequestCount(CounterValue requests) {
        if (requests.value() > limits.questionsPerMinute()) {
            throw ProblemException.retryAfter(
                    ErrorCode.RATE_LIMITED, Duration.between(clock.instant(), requests.expiresAt()));
        }
    }

    private static Increment createRateIncrement(RequestKind kind, Caller caller) {
        return new Increment(kind.label() + ":" + caller.pseudonym(), 1, RATE_WINDOW);
    }

    private String getBudgetKey(String owner) {
        return "tokens:" + LocalDate.now(clock) + ":" + owner;
    }
}
