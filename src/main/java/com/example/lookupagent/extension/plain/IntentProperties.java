package com.example.lookupagent.extension.plain;

import java.util.List;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The properties under {@code agent.tools.<name>.plain.<language>}.
 *
 * @param about the subject pattern: the nouns for the tool's records
 * @param asks the request pattern: the phrases that ask for what the templates answer
 * @param say the sentence templates, each with an optional condition; see {@link SentenceTemplate}
 * @param labels pairs of a stored value and its display text
 */
record IntentProperties(
        @DefaultValue("") String about,
        @DefaultValue("") String asks,
        @DefaultValue List<String> say,
        @DefaultValue List<List<String>> labels) {}
