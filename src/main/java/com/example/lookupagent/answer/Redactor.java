package com.example.lookupagent.answer;

import com.example.lookupagent.error.InvalidPropertyException;
import com.example.lookupagent.security.Caller;
import com.example.lookupagent.text.CardNumberFinder;
import com.example.lookupagent.text.Folding;
import com.example.lookupagent.tool.Lookup;
import com.example.lookupagent.tool.Re2Patterns;
import com.example.lookupagent.tool.ToolRegistry;
import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.stereotype.Component;

/** Masks card numbers and the operator's patterns in a question, before anything else reads it. */
@Component
class Redactor {
    private static final String CARD_NAME = "card number";

    /** The characters from {@code start} to before {@code end}, and the name that replaces them. */
    private record Match(int start, int end, String name) {}

    private final boolean masksCards;
    private final Map<String, Pattern> patternsByName = new TreeMap<>();
    private final ToolRegistry toolRegistry;

    Redactor(RedactionProperties properties, ToolRegistry toolRegistry) {
        this.masksCards = properties.cards();
        this.toolRegistry = toolRegistry;
        properties.patterns().forEach((name, expression) -> {
            String property = "agent.redaction.patterns." + name;
            Pattern pattern = Re2Patterns.compile(property, expression, Pattern.CASE_INSENSITIVE);
            InvalidPropertyException.check(!pattern.matches(""), property, "must not match an empty string.");
            patternsByName.put(name, pattern);
        });
    }

    Question redact(Question question, Caller caller) {
        return question.mapText(text -> redactText(text, caller));
    }

    private String redactText(String text, Caller caller) {
        String normalized = Folding.normalizeEachCharacter(text);
        List<Match> matches = new ArrayList<>();
        if (masksCards) {
            CardNumberFinder.findAll(normalized).stream()
                    .filter(card -> !isRecordId(normalized.substring(card.start(), card.end()), text, caller))
                    .forEach(card -> matches.add(new Match(card.start(), card.end(), CARD_NAME)));
        }
        patternsByName.forEach((name, pattern) -> {
            for (Matcher matcher = pattern.matcher(normalized); matcher.find(); ) {
                matches.add(new Match(matcher.start(), matcher.end(), name));
            }
        });
        return matches.isEmpty() ? text : replaceMatches(text, matches);
    }

    /** One in ten long order numbers has a valid check digit. */
    private boolean isRecordId(String number, String text, Caller caller) {
        return toolRegistry
                .findNamedCalls(text, caller)
                .anyMatch(call -> Lookup.getRecordName(call.arguments()).contains(number));
    }

    /** Matches that overlap get one mask. */
    private static String replaceMatches(String text, List<Match> matches) {
        matches.sort(Comparator.comparingInt(Match::start));
        var result = new StringBuilder();
        int position = 0;
        for (Match match : matches) {
            if (match.start() >= position) {
                result.append(text, position, match.start())
                        .append('[')
                        .append(match.name())
                        .append(']');
            }
            position = Math.max(position, match.end());
        }
        return result.append(text, position, text.length()).toString();
    }
}
