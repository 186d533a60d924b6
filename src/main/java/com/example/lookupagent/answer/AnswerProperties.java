package com.example.lookupagent.answer;

import java.time.ZoneId;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.core.io.Resource;

/**
 * How questions are answered.
 *
 * @param instructions the system prompt, as a UTF-8 resource
 * @param anticipate whether lookups are prefetched before the first model request
 * @param checkAnswers whether answers are validated against their lookups (grounding)
 * @param transcripts whether the text of each question and answer is logged
 * @param timeZone the time zone of today's date and of timestamps in results
 */
@ConfigurationProperties("agent")
public record AnswerProperties(
        @DefaultValue("classpath:instructions.txt") Resource instructions,
        @DefaultValue("true") boolean anticipate,
        @DefaultValue("true") boolean checkAnswers,
        @DefaultValue("false") boolean transcripts,
        @DefaultValue("UTC") ZoneId timeZone) {}
