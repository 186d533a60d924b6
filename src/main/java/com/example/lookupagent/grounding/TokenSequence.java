package com.example.lookupagent.grounding;

import com.example.lookupagent.text.Folding;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tokenized text, in which phrases are matched regardless of whitespace and punctuation. A phrase is the string form of a
 * token sequence: "Rack 5, top" is {@code [rack][5][top]}, so a substring search for {@code [rack][5]} matches it and does
 * not match "Rack 55".
 */
final class TokenSequence {
    /** Replaces a phrase that has been extracted. */
    private static final String PLACEHOLDER = "[]";

    /** A number, a word, or one character of a script that is written without spaces. */
    private static final Pattern TOKEN = Pattern.compile(
            "\\d++(?:[.,:]\\d++){0,8}|[a-z[\\p{L}\\p{M}&&[^\\u0E00-\\u0EFF\\u2E80-\\x{10FFFF}]]]++|[\\p{L}\\p{M}]");

    private String tokens;

    TokenSequence(String normalizedText) {
        var builder = new StringBuilder();
        for (Matcher token = TOKEN.matcher(normalizedText); token.find(); ) {
            builder.append('[')
                    .append(normalizedText, token.start(), token.end())
                    .append(']');
        }
        tokens = builder.toString();
    }

    /** Normalizes an answer or its evidence. A Chinese comma gets a space, so that 399，2件 is not parsed as a decimal. */
    static String normalize(String text) {
        return Folding.normalize(text.replace("，", ", ").replace("*", "")).toLowerCase(Locale.ROOT);
    }

    /** Converts a record's name or a listed word to the form in which it is searched for. */
    static String toPhrase(String text) {
        return new TokenSequence(normalize(text)).tokens;
    }

    /** Also removes duplicates and empty phrases. */
    static List<String> sortLongestFirst(Stream<String> phrases) {
        return phrases.filter(phrase -> !phrase.isEmpty())
                .distinct()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
    }

    static boolean startsWithIdeograph(String phrase) {
        return Character.isIdeographic(phrase.codePointAt("[".length()));
    }

    boolean contains(String phrase) {
        return tokens.contains(phrase);
    }

    boolean containsAny(Collection<String> phrases) {
        for (String phrase : phrases) {
            if (contains(phrase)) {
                return true;
            }
        }
        return false;
    }

    /**
     * Returns whether {@code phrase} occurs with none of {@code qualifiers} anywhere before it or directly after it. "Arrived
     * at the depot after a delay" states "arrived", but "will be delivered" and 送达失败 do not state a delivery.
     */
    boolean containsUnqualified(String phrase, List<String> qualifiers) {
        int start = tokens.indexOf(phrase);
        if (start < 0) {
            return false;
        }
        String prefix = tokens.substring(0, start);
        int end = start + phrase.length();
        return qualifiers.stream()
                .noneMatch(qualifier -> prefix.contains(qualifier) || tokens.startsWith(qualifier, end));
    }

    /** Removes and returns the phrases that occur. Pass the longest first, so that "Box 1" does not match in "Box 1 B". */
    List<String> extract(List<String> phrases) {
        List<String> extracted = new ArrayList<>();
        for (String phrase : phrases) {
            if (contains(phrase)) {
                extracted.add(phrase);
                tokens = tokens.replace(phrase, PLACEHOLDER);
            }
        }
        return extracted;
    }

    /** Returns whether no token remains after {@link #extract}. */
    boolean isEmpty() {
        return tokens.replace(PLACEHOLDER, "").isEmpty();
    }

    boolean endsWithExtractedPhrase() {
        return tokens.endsWith(PLACEHOLDER);
    }

    @Override
    public String toString() {
        return tokens;
    }
}
