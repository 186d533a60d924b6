package com.example.lookupagent.model;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import io.swagger.v3.oas.annotations.media.Schema;
import java.math.BigDecimal;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The token usage of model requests, including failed ones. Cache reads and writes are part of the input, and reasoning is part of the output. */
@Schema(requiredProperties = {"model_calls", "input_tokens", "cached_input_tokens", "output_tokens"})
public record Usage(
        int modelCalls,
        long inputTokens,
        long cachedInputTokens,
        long outputTokens,
        @JsonIgnore long cacheWriteTokens,

        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Schema(description = "In dollars. Only with `dry_run`, and if the service has prices.")
        @Nullable
        BigDecimal costUsd) {
    public static final Usage NONE = new Usage(0, 0, 0, 0, 0);

    /** Creates a usage without a cost, which {@link ResilientModelFactory}'s decorators add. */
    public Usage(int modelCalls, long inputTokens, long cachedInputTokens, long outputTokens, long cacheWriteTokens) {
        this(modelCalls, inputTokens, cachedInputTokens, outputTokens, cacheWriteTokens, null);
    }

    public Usage withCost(@Nullable BigDecimal cost) {
        return new Usage(modelCalls, inputTokens, cachedInputTokens, outputTokens, cacheWriteTokens, cost);
    }

    public Usage plus(Usage other) {
        BigDecimal totalCost = Stream.of(costUsd, other.costUsd)
                .filter(Objects::nonNull)
                .reduce(BigDecimal::add)
                .orElse(null);
        return new Usage(
                modelCalls + other.modelCalls,
                inputTokens + other.inputTokens,
                cachedInputTokens + other.cachedInputTokens,
                outputTokens + other.outputTokens,
                cacheWriteTokens + other.cacheWriteTokens,
                totalCost);
    }
}
