package com.example.lookupagent.limits;

import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.hibernate.validator.constraints.time.DurationMax;
import org.hibernate.validator.constraints.time.DurationMin;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.validation.annotation.Validated;

/**
 * Limits for a question and for a caller.
 *
 * @param rounds the maximum number of model requests for a question
 * @param deadline the timeout for a question
 * @param lookupTimeout the timeout for one lookup
 * @param prefetchTimeout how long the first model request waits for prefetched lookups
 * @param chainTokens the size of a chain above which a follow-up starts a new one
 * @param questionLength the maximum number of characters in a question
 * @param questionsPerMinute the rate limit for a caller
 * @param tokensPerDay a caller's daily budget of input and output tokens
 * @param totalTokensPerDay the daily budget of all callers together
 */
@Validated
@ConfigurationProperties("agent.limits")
public record LimitProperties(
        @DefaultValue("4") @Min(1) @Max(16) int rounds,

        @DefaultValue("60s") @DurationUnit(ChronoUnit.SECONDS) @DurationMin(millis = 1) @DurationMax(hours = 1)
        Duration deadline,

        @DefaultValue("8s") @DurationUnit(ChronoUnit.SECONDS) @DurationMin(millis = 1) @DurationMax(hours = 1)
        Duration lookupTimeout,

        @DefaultValue("1500ms") @DurationUnit(ChronoUnit.SECONDS) @DurationMin(millis = 1) @DurationMax(hours = 1)
        Duration prefetchTimeout,

        @DefaultValue("16000") @Min(1) int chainTokens,
        @DefaultValue("2000") @Min(1) @Max(20_000) int questionLength,
        @DefaultValue("30") @Min(1) int questionsPerMinute,
        @Min(1) @Nullable Long tokensPerDay,
        @Min(1) @Nullable Long totalTokensPerDay) {}
