package com.example.lookupagent.extension.plain;

import com.example.lookupagent.error.InvalidPropertyException;
import com.example.lookupagent.text.Folding;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The stop words and messages of one language, which all tools share. */
public final class Language {
    private static final String NAME_PLACEHOLDER = "{name}";
    private static final Pattern PUNCTUATION = Pattern.compile("[\\p{P} ]+");

    private final LanguageProperties properties;
    private final boolean isChinese;
    private final Set<String> stopWords;
    private final int maxStopWordLength;

    Language(String propertyPrefix, LanguageProperties properties) {
        InvalidPropertyException.requireValue(propertyPrefix + ".missing", properties.missing());
        InvalidPropertyException.requireValue(propertyPrefix + ".empty", properties.empty());
        InvalidPropertyException.requireValue(propertyPrefix + ".more", properties.more());
        InvalidPropertyException.check(
                properties.missing().contains(NAME_PLACEHOLDER),
                propertyPrefix + ".missing",
                "must contain the placeholder {name}.");
        this.properties = properties;
        isChinese = containsChinese(properties.missing());
        stopWords = properties.filler().stream().map(Language::normalize).collect(Collectors.toSet());
        maxStopWordLength = stopWords.stream().mapToInt(String::length).max().orElse(0);
    }

    public static boolean containsChinese(String text) {
        return text.chars().anyMatch(Character::isIdeographic);
    }

    /** Also converts to lower case and replaces punctuation with a space: "Where's A-1043?" becomes "where s a 1043". */
    static String normalize(String text) {
        return PUNCTUATION
                .matcher(Folding.normalize(text))
                .replaceAll(" ")
                .strip()
                .toLowerCase(Locale.ROOT);
    }

    /** Chinese is written without spaces, so every index next to an ideograph is a word boundary. */
    static boolean isWordBoundary(String text, int index) {
        return index == 0
                || index == text.length()
                || isDelimiter(text.charAt(index - 1))
                || isDelimiter(text.charAt(index));
    }

    private static boolean isDelimiter(char character) {
        return character == ' ' || Character.isIdeographic(character);
    }

    boolean isChinese() {
        return isChinese;
    }

    /** Replaces the longest stop word at each index with a space. */
    String removeStopWords(String text) {
        var remainder = new StringBuilder();
        for (int index = 0; index < text.length(); ) {
            int length = getStopWordLength(text, index);
            remainder.append(length > 0 ? ' ' : text.charAt(index));
            index += Math.max(length, 1);
        }
        return remainder.toString();
    }

    /** Returns the length of the longest stop word at {@code start}, or 0. */
    private int getStopWordLength(String text, int start) {
        if (!isWordBoundary(text, start)) {
            return 0;
        }
        for (int end = Math.min(text.length(), start + maxStopWordLength); end > start; end--) {
            if (isWordBoundary(text, end) && stopWords.contains(text.substring(start, end))) {
                return end - start;
            }
        }
        return 0;
    }

    String joinSentences(Stream<String> sentences) {
        return sentences.collect(Collectors.joining(isChinese ? "" : " "));
    }

    String formatNotFoundMessage(String recordName) {
        return properties.missing().replace(NAME_PLACEHOLDER, recordName);
    }

    String getEmptyListMessage() {
        return properties.empty();
    }

    String getMoreRowsMessage() {
        return properties.more();
    }
}
