package com.example.lookupagent.extension.plain;

import java.util.Map;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The properties of plain answers, which are rendered from templates without a model.
 *
 * @param plainAnswers whether plain answers are enabled
 * @param plainLanguages the stop words and messages that all tools share, by language code
 */
@ConfigurationProperties("agent")
record PlainProperties(
        @DefaultValue("false") boolean plainAnswers,
        @DefaultValue Map<String, LanguageProperties> plainLanguages) {}
