package com.example.lookupagent.model;

import com.example.lookupagent.error.InvalidPropertyException;
import java.math.BigDecimal;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One model's prices, in dollars per million tokens. */
record TokenPrices(BigDecimal input, BigDecimal cachedInput, BigDecimal cacheWrite, BigDecimal output) {
    private static final int MILLION_EXPONENT = 6;

    /** Validates the prices that were set under {@code property}, and applies the defaults. */
    static TokenPrices of(
            String property,
            @Nullable BigDecimal input,
            @Nullable BigDecimal cachedInput,
            @Nullable BigDecimal cacheWrite,
            @Nullable BigDecimal output) {
        if (input == null || output == null) {
            throw new InvalidPropertyException(property, "must have both input and output.");
        }
        InvalidPropertyException.check(
                Stream.of(input, cachedInput, cacheWrite, output)
                        .allMatch(price -> price == null || price.signum() >= 0),
                property,
                "must not have a negative price.");
        return new TokenPrices(
                input,
                Objects.requireNonNullElse(cachedInput, input),
                Objects.requireNonNullElse(cacheWrite, input),
                output);
    }

    /** Returns the cost in dollars. A provider's negative or inconsistent counts never make it negative. */
    BigDecimal calculateCost(Usage usage) {
        long uncachedTokens = usage.inputTokens() - usage.cachedInputTokens() - usage.cacheWriteTokens();
        return multiply(input, uncachedTokens)
                .add(multiply(cachedInput, usage.cachedInputTokens()))
                .add(multiply(cacheWrite, usage.cacheWriteTokens()))
                .add(multiply(output, usage.outputTokens()))
                .movePointLeft(MILLION_EXPONENT);
    }

    private static BigDecimal multiply(BigDecimal price, long tokens) {
        return price.multiply(BigDecimal.valueOf(Math.max(0, tokens)));
    }
}
