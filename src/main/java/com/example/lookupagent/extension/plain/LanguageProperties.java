package com.example.lookupagent.extension.plain;

import java.util.List;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The properties under {@code agent.plain-languages.<language>}.
 *
 * @param filler the stop words: words and phrases that never change what a question asks for
 * @param missing the template for a record that was not found, with the placeholder {@code {name}}
 * @param empty the answer for a list without rows
 * @param more the last line of a truncated list
 */
record LanguageProperties(
        @DefaultValue List<String> filler,
        @DefaultValue("") String missing,
        @DefaultValue("") String empty,
        @DefaultValue("") String more) {}
