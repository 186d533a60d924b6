package com.example.lookupagent.extension.plain;

import com.example.lookupagent.error.InvalidPropertyException;
import com.example.lookupagent.tool.Lookup;
import com.example.lookupagent.tool.Re2Patterns;
import com.example.lookupagent.tool.Tool;
import com.example.lookupagent.tool.ValidatedToolCall;
import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import java.util.List;
import java.util.stream.Collectors;

/** The questions about one tool's records in one language, and the template that answers them. */
public record Intent(
        Tool<?> tool, Language language, Pattern subjectPattern, Pattern requestPattern, AnswerTemplate template) {
    private static final int PATTERN_FLAGS = Pattern.CASE_INSENSITIVE | Pattern.LONGEST_MATCH;

    static Intent of(String propertyPrefix, Tool<?> tool, Language language, IntentProperties properties) {
        String requestProperty = propertyPrefix + ".asks";
        return new Intent(
                tool,
                language,
                Re2Patterns.compile(propertyPrefix + ".about", properties.about(), PATTERN_FLAGS),
                Re2Patterns.compile(
                        requestProperty,
                        InvalidPropertyException.requireValue(requestProperty, properties.asks()),
                        PATTERN_FLAGS),
                new AnswerTemplate(propertyPrefix, tool, language, properties));
    }

    /**
     * Returns whether a question consists only of subjects, at least one request, and stop words. Record names alone also match.
     *
     * @param question the normalized question, without the names of records
     * @param isList whether the question named no record, in which case it must contain a subject
     */
    boolean matches(String question, boolean isList) {
        if (question.isBlank()) {
            return !isList;
        }
        String withoutSubjects = removeMatches(subjectPattern, question);
        String remainder = removeMatches(requestPattern, withoutSubjects);
        boolean hasSubject = !withoutSubjects.equals(question);
        boolean hasRequest = !remainder.equals(withoutSubjects);
        return (hasSubject || !isList)
                && hasRequest
                && language.removeStopWords(remainder).isBlank();
    }

    /** Replaces each match that starts and ends at a word boundary with spaces. */
    private static String removeMatches(Pattern pattern, String text) {
        var remainder = new StringBuilder(text);
        for (Matcher match = pattern.matcher(text); !text.isBlank() && match.find(); ) {
            if (Language.isWordBoundary(text, match.start()) && Language.isWordBoundary(text, match.end())) {
                remainder.replace(match.start(), match.end(), " ".repeat(match.end() - match.start()));
            }
        }
        return remainder.toString();
    }

    /** Removes the record name of each call regardless of spacing, because A-1043 may have been typed as a1043. */
    static String removeRecordNames(String question, List<ValidatedToolCall> calls) {
        String remainder = question;
        for (ValidatedToolCall call : calls) {
            String compactName =
                    Language.normalize(Lookup.getRecordName(call.arguments())).replace(" ", "");
            String nameRegex = compactName
                    .codePoints()
                    .mapToObj(codePoint -> "\\x{" + Integer.toHexString(codePoint) + "}")
                    .collect(Collectors.joining(" ?"));
            remainder = remainder.replaceAll("(?<![a-z\\d])" + nameRegex + "(?![a-z\\d])", " ");
        }
        return remainder;
    }
}
