package com.example.lookupagent.answer;

import com.example.lookupagent.error.InvalidPropertyException;
import com.example.lookupagent.text.Folding;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import org.springframework.core.io.Resource;
import org.springframework.stereotype.Component;

/** Provides the instructions that every model request carries. */
@Component
class SystemPromptProvider {
    private static final String PROPERTY = "agent.instructions";
    private static final DateTimeFormatter DATE_FORMAT =
            DateTimeFormatter.ofPattern("EEEE, uuuu-MM-dd", Locale.ENGLISH);

    private static final String NO_HANDOFF_RULE =
            "You cannot reach a person. Never say that you have passed something on, or that someone will get in touch.";

    private final String instructions;
    private final Clock clock;

    SystemPromptProvider(AnswerProperties properties, Optional<HandoffHandler> handoffHandler, Clock clock) {
        String text = InvalidPropertyException.requireValue(PROPERTY, readInstructions(properties.instructions()));
        // With a handler, the description of its tool has the rule.
        this.instructions = handoffHandler.isPresent() ? text : text + "\n\n" + NO_HANDOFF_RULE;
        this.clock = clock;
    }

    /** The date comes last and has no time of day, so that the prompt cache misses only once a day. */
    String getSystemPrompt() {
        return instructions + "\n\nToday is " + DATE_FORMAT.format(LocalDate.now(clock)) + " in the time zone "
                + clock.getZone() + ".";
    }

    /** Removes a byte-order mark and normalizes line endings, so that the prompt does not depend on the editor. */
    private static String readInstructions(Resource resource) {
        try {
            CharBuffer text =
                    StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(resource.getContentAsByteArray()));
            return Folding.trim(text.toString()).replaceAll("\r\n?", "\n");
        } catch (IOException e) {
            throw new InvalidPropertyException(
                    PROPERTY, "must name a readable UTF-8 resource, such as file:/etc/instructions.txt.");
        }
    }
}
