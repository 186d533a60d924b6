package com.example.lookupagent.answer;

import java.util.Map;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * What is masked in a question.
 *
 * @param cards whether payment card numbers are masked
 * @param patterns further RE2 patterns, by the name that replaces a match
 */
@ConfigurationProperties("agent.redaction")
record RedactionProperties(
        @DefaultValue("true") boolean cards, @DefaultValue Map<String, String> patterns) {}
