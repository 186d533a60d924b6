package com.example.lookupagent.conversation;

import jakarta.validation.constraints.Min;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.hibernate.validator.constraints.time.DurationMin;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.validation.annotation.Validated;

/**
 * Conversation tokens.
 *
 * @param keys 256-bit keys in base64. The first key encrypts new tokens, and every key is tried for decryption
 * @param ttl how long after an answer its token can be used
 * @param maxQuestions the maximum number of questions in one conversation
 */
@Validated
@ConfigurationProperties("agent.conversation")
public record ConversationProperties(
        @DefaultValue List<String> keys,

        @DefaultValue("24h") @DurationUnit(ChronoUnit.SECONDS) @DurationMin(seconds = 1)
        Duration ttl,

        @DefaultValue("20") @Min(1) int maxQuestions) {

    @Override
    public String toString() {
        return "ConversationProperties[ttl=" + ttl + ", maxQuestions=" + maxQuestions + "]";
    }
}
