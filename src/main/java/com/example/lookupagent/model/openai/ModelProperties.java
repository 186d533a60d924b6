package com.example.lookupagent.model.openai;

import com.example.lookupagent.text.LowerCaseEnum;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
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
 * The parameters of model requests. An unset parameter is omitted from the request.
 *
 * @param state whether OpenAI stores responses to chain from
 * @param timeout the timeout of a non-streaming request, and the idle timeout of a stream
 * @param maxOutputTokens the token limit of one reply, including reasoning
 * @param reasoningEffort the model's reasoning effort
 * @param verbosity how long the model's answers are
 * @param temperature sampling temperature
 * @param topP nucleus sampling
 * @param serviceTier OpenAI's processing tier
 * @param promptCacheTtl how long OpenAI caches the prompt
 */
@Validated
@ConfigurationProperties("agent.model")
public record ModelProperties(
        @DefaultValue("chained") @NotNull State state,

        @DefaultValue("30s") @DurationUnit(ChronoUnit.SECONDS) @DurationMin(millis = 1) @DurationMax(hours = 1)
        Duration timeout,

        @DefaultValue("4096") @Min(16) int maxOutputTokens,
        @Nullable Effort reasoningEffort,
        @Nullable Verbosity verbosity,
        @Min(0) @Max(2) @Nullable Double temperature,
        @Min(0) @Max(1) @Nullable Double topP,
        @Nullable Tier serviceTier,
        @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration promptCacheTtl) {

    public enum State {
        CHAINED,
        STATELESS
    }

    public enum Effort implements LowerCaseEnum {
        NONE,
        MINIMAL,
        LOW,
        MEDIUM,
        HIGH,
        XHIGH,
        MAX
    }

    public enum Verbosity implements LowerCaseEnum {
        LOW,
        MEDIUM,
        HIGH
    }

    public enum Tier implements LowerCaseEnum {
        AUTO,
        DEFAULT,
        FLEX,
        SCALE,
        PRIORITY,
        FAST,
        ULTRAFAST
    }

    /** Returns the response size limit. It allows for a stream with one event per output token. */
    long getMaxResponseBytes() {
        return 2 * 1024 * 1024 + 512L * maxOutputTokens;
    }
}
