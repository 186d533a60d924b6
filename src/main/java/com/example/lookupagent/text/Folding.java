package com.example.lookupagent.text;

import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Unicode normalization for user input: character width, whitespace, dashes, digits and letter case. Each of {@link #toNfkc},
 * {@link #normalizeWhitespace}, {@link #normalize} and {@link #key} includes the one before it.
 */
public final class Folding {
    /** Variants of the apostrophe, the hyphen and punctuation. Each maps to the same index in {@link #ASCII_EQUIVALENTS}. */
    private static final String VARIANTS = "’‘ʼ−ー٫٬،؟";

    private static final String ASCII_EQUIVALENTS = "'''--.,,?";

    /** NFKC sorts a run of combining marks in quadratic time. Unicode's stream-safe format allows at most 30. */
    private static final Pattern EXCESS_COMBINING_MARKS = Pattern.compile("([\\p{M}ﾞﾟ]{30})[\\p{M}ﾞﾟ]+");

    private static final char ZERO_WIDTH_NON_JOINER = 0x200C;
    private static final char ZERO_WIDTH_JOINER = 0x200D;
    private static final char COMBINING_GRAPHEME_JOINER = 0x034F;

    private Folding() {}

    /** Applies NFKC, which replaces full-width and other compatibility characters. */
    public static String toNfkc(String text) {
        boolean isAscii = text.chars().allMatch(character -> character < 0x80);
        return isAscii
                ? text
                : Normalizer.normalize(EXCESS_COMBINING_MARKS.matcher(text).replaceAll("$1"), Normalizer.Form.NFKC);
    }

    /** Also trims, collapses whitespace to one space, and removes invisible characters. */
    public static String normalizeWhitespace(String text) {
        var result = new StringBuilder(text.length());
        String separator = "";
        for (char character : trim(toNfkc(text)).toCharArray()) {
            if (!isInvisible(character)) {
                result.append(separator).append(character);
                separator = "";
            } else if (Character.isSpaceChar(character) || Character.isWhitespace(character)) {
                separator = " ";
            }
        }
        // A removal may have put a combining mark next to its base letter.
        return toNfkc(result.toString());
    }

    /** Also replaces dashes, apostrophes and digits with ASCII, and removes joiners and variation selectors. */
    public static String normalize(String text) {
        var result = new StringBuilder(text.length());
        normalizeWhitespace(text).codePoints().forEach(codePoint -> {
            int type = Character.getType(codePoint);
            if (type == Character.DECIMAL_DIGIT_NUMBER) {
                result.append(Character.digit(codePoint, 10));
            } else if (type == Character.DASH_PUNCTUATION) {
                result.append('-');
            } else if (type != Character.FORMAT
                    && codePoint != COMBINING_GRAPHEME_JOINER
                    && !isVariationSelector(codePoint)) {
                int index = VARIANTS.indexOf(codePoint);
                result.appendCodePoint(index < 0 ? codePoint : ASCII_EQUIVALENTS.charAt(index));
            }
        });
        return result.toString();
    }

    /** Like {@link #normalize}, but replaces each character with exactly one, so that indexes apply to the original text. */
    public static String normalizeEachCharacter(String text) {
        char[] characters = text.toCharArray();
        for (int index = 0; index < characters.length; index++) {
            char character = characters[index];
            if (character >= 0x80 && !Character.isIdeographic(character)) {
                String normalized = Character.isSpaceChar(character) ? " " : normalize(String.valueOf(character));
                characters[index] = normalized.length() == 1 ? normalized.charAt(0) : character;
            }
        }
        return new String(characters);
    }

    /**
     * Returns a comparison key that is equal for all spellings of a name.
     *
     * @param text a name or an id, such as {@code ａ－１０４２}
     * @return the normalized text in upper case and without spaces, such as {@code A-1042}
     */
    public static String key(String text) {
        return normalize(text).replace(" ", "").toUpperCase(Locale.ROOT);
    }

    /** Like {@link String#strip}, but for all invisible characters, including a byte-order mark. */
    public static String trim(String text) {
        int start = 0;
        int end = text.length();
        while (start < end && isInvisible(text.charAt(start))) {
            start++;
        }
        while (start < end && isInvisible(text.charAt(end - 1))) {
            end--;
        }
        return text.substring(start, end);
    }

    /** Trims the text and removes NUL, which PostgreSQL rejects. Every other character stays as it was given. */
    public static String sanitize(String text) {
        return trim(text).replace("\0", "");
    }

    public static boolean isBlank(String text) {
        return trim(text).isEmpty();
    }

    private static boolean isVariationSelector(int codePoint) {
        return codePoint >= 0xFE00 && codePoint <= 0xFE0F;
    }

    /** Spaces, control characters and format characters. Joiners are visible, because they change some scripts and emoji. */
    private static boolean isInvisible(char character) {
        boolean isJoiner = character == ZERO_WIDTH_NON_JOINER || character == ZERO_WIDTH_JOINER;
        return Character.isSpaceChar(character)
                || Character.isISOControl(character)
                || (Character.getType(character) == Character.FORMAT && !isJoiner);
    }
}
