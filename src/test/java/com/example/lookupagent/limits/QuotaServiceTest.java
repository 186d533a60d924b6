package com.example.lookupagent.limits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.security.Caller;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Tests rate limits and token budgets with in-memory counters. The store extension's tests cover Redis. */
class QuotaServiceTest {
    private Instant now = Instant.parse("2027-01-01T15:58:00Z");
    private final Clock clock = ((InstantSource) () -> now).withZone(ZoneId.of("Asia/Shanghai"));
    private final MeterRegistry meterRegistry = new SimpleMeterRegistry();
    private final QuotaService quotaService = new QuotaService(
            new CounterStore(clock),
            new LimitProperties(4, null, null, null, 16_000, 1, 3, 100L, 150L),
            clock,
            meterRegistry);

    private static Caller createCaller(String id) {
        return new Caller(id, null, Set.of());
    }

    private void assertRejected(String callerId, ErrorCode code, int retryAfterSeconds) {
        assertThatThrownBy(() -> quotaService.admitQuestion(createCaller(callerId)))
                .isInstanceOfSatisfying(
                        ProblemException.class,
                        problem -> assertThat(List.of(problem.code(), problem.retryAfter()))
                                .containsExactly(code, Duration.ofSeconds(retryAfterSeconds)));
    }

    @Test
    void countsQuestionsAndLookupsInOneMinuteWindowFromFirstRequest() {
        assertThat(quotaService.admitQuestion(createCaller("a"))).isEqualTo(new QuotaService.BudgetStatus.Available());
        now = now.plusSeconds(20);
        quotaService.checkRateLimit(QuotaService.RequestKind.ASK, createCaller("a"));
        assertThat(quotaService.admitQuestion(createCaller("a"))).isEqualTo(new QuotaService.BudgetStatus.Available());

        assertRejected("a", ErrorCode.RATE_LIMITED, 40);
        quotaService.checkRateLimit(QuotaService.RequestKind.FORGET, createCaller("a"));
        now = now.plusSeconds(40);
        assertThat(quotaService.admitQuestion(createCaller("a"))).isEqualTo(new QuotaService.BudgetStatus.Available());
    }

    @Test
    void enforcesCallerAndGlobalBudgetsUntilMidnightInServiceTimeZone() {
        quotaService.recordUsage(createCaller("a"), 99);
        assertThat(quotaService.admitQuestion(createCaller("a"))).isEqualTo(new QuotaService.BudgetStatus.Available());
        quotaService.recordUsage(createCaller("a"), 1);
        assertThat(quotaService.admitQuestion(createCaller("a")))
                .isEqualTo(new QuotaService.BudgetStatus.Exhausted(Duration.ofMinutes(2)));
        assertThat(quotaService.admitQuestion(createCaller("b"))).isEqualTo(new QuotaService.BudgetStatus.Available());

        quotaService.recordUsage(createCaller("b"), 50);
        assertThat(quotaService.admitQuestion(createCaller("c")))
                .isEqualTo(new QuotaService.BudgetStatus.Exhausted(Duration.ofMinutes(2)));
        assertThat(meterRegistry.get("agent.budget.spent.tokens").gauge().value())
                .isEqualTo(150);

        now = now.plusSeconds(120);
        assertThat(quotaService.admitQuestion(createCaller("a"))).isEqualTo(new QuotaService.BudgetStatus.Available());
        assertThat(meterRegistry.get("agent.budget.spent.tokens").gauge().value())
                .isZero();
    }
}
