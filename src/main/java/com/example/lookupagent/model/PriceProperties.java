package com.example.lookupagent.model;

import com.example.lookupagent.error.InvalidPropertyException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The prices of tokens, in dollars per million. Without them, no cost is reported.
 *
 * @param input the price of input tokens that are neither read from the prompt cache nor written to it
 * @param cachedInput the price of input tokens that are read from the cache; by default that of input
 * @param cacheWrite the price of input tokens that are written to the cache; by default that of input
 * @param output the price of output tokens, including reasoning
 * @param overrides the prices of other models than the main one
 */
@ConfigurationProperties(PriceProperties.PREFIX)
public record PriceProperties(
        @Nullable BigDecimal input,
        @Nullable BigDecimal cachedInput,
        @Nullable BigDecimal cacheWrite,
        @Nullable BigDecimal output,
        @DefaultValue List<ModelPrices> overrides) {
    static final String PREFIX = "agent.model.prices";

    /** The prices of the model with this name. */
    public record ModelPrices(
            @DefaultValue("") String model,
            @Nullable BigDecimal input,
            @Nullable BigDecimal cachedInput,
            @Nullable BigDecimal cacheWrite,
            @Nullable BigDecimal output) {
        TokenPrices toTokenPrices() {
            String property = PREFIX + ".overrides";
            InvalidPropertyException.check(!model.isBlank(), property, "must have a model in each entry.");
            return TokenPrices.of(property, input, cachedInput, cacheWrite, output);
        }
    }

    public PriceProperties {
        overrides.forEach(ModelPrices::toTokenPrices);
    }

    /** Returns empty if no price is set. Throws {@link InvalidPropertyException} if the prices are incomplete. */
    Optional<TokenPrices> findPrices(String model) {
        if (overrides.isEmpty()
                && Stream.of(input, cachedInput, cacheWrite, output).allMatch(Objects::isNull)) {
            return Optional.empty();
        }
        TokenPrices defaultPrices = TokenPrices.of(PREFIX, input, cachedInput, cacheWrite, output);
        return Optional.of(overrides.stream()
                .filter(override -> override.model().equals(model))
                .findFirst()
                .map(ModelPrices::toTokenPrices)
                .orElse(defaultPrices));
    }
}
