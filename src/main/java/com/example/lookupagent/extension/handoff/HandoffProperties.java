package com.example.lookupagent.extension.handoff;

import jakarta.validation.constraints.Min;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import org.hibernate.validator.constraints.time.DurationMin;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.validation.annotation.Validated;

/**
 * The handoff to a help desk.
 *
 * @param url the webhook's URL. Without it there is no handoff
 * @param secret the signing secret: {@code whsec_} and 24 to 64 bytes in base64
 * @param timeout the timeout of one attempt
 * @param perHour how many handoffs a caller gets in an hour
 * @param text the answer after a handoff, by language
 * @param defaultLanguage the language of the answer to a question that is not in Chinese
 */
@Validated
@ConfigurationProperties("agent.handoff")
record HandoffProperties(
        @DefaultValue("") String url,
        @DefaultValue("") String secret,

        @DefaultValue("5s") @DurationUnit(ChronoUnit.SECONDS) @DurationMin(millis = 1)
        Duration timeout,

        @DefaultValue("5") @Min(1) int perHour,
        @DefaultValue Map<String, String> text,
        @DefaultValue("en") String defaultLanguage) {
    /** Omits all fields, because a webhook's URL may also be a secret. */
    @Override
    public String toString() {
        return "HandoffProperties";
    }
}
