package com.example.lookupagent.extension.documents;

import com.example.lookupagent.text.Folding;
import java.util.ArrayList;
import java.util.List;

/** Splits a long section, so that a search result stays small. */
final class TextSplitter {
    static final int MAX_LENGTH = 1500;

    /** In order of preference: a paragraph, a line, a sentence, a word. */
    private static final List<String> SEPARATORS = List.of("\n\n", "\n", "。", ". ", " ");

    private TextSplitter() {}

    /** Returns the trimmed parts, or none for a blank text. */
    static List<String> split(String text) {
        List<String> parts = new ArrayList<>();
        for (int start = 0; start < text.length(); ) {
            int end = text.length() - start <= MAX_LENGTH
                    ? text.length()
                    : start + findBreak(text.substring(start, start + MAX_LENGTH));
            parts.add(Folding.trim(text.substring(start, end)));
            start = end;
        }
        parts.removeIf(String::isEmpty);
        return parts;
    }

    /** Returns the index after the best separator beyond the first quarter. */
    private static int findBreak(String window) {
        for (String separator : SEPARATORS) {
            int index = window.lastIndexOf(separator);
            if (index >= window.length() / 4) {
                return index + separator.length();
            }
        }
        return Character.isHighSurrogate(window.charAt(window.length() - 1)) ? window.length() - 1 : window.length();
    }
}
