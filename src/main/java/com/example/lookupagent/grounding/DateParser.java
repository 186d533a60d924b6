package com.example.lookupagent.grounding;

import java.time.Month;
import java.time.format.TextStyle;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses dates, so that 2027-01-09, January 9, 9. Januar and 1月9日 have a key in common. */
final class DateParser {
    /** A lookahead, so that the year after a month's name is also validated as a number. */
    private static final String OPTIONAL_YEAR = "(?=\\.?,?[ -](?:de )?(?<y>(?:19|20)\\d\\d)(?![.,]?\\d)|)";

    /** 01/09/2027 is in January or in September, depending on the locale. */
    private static final Pattern AMBIGUOUS_FORMAT =
            Pattern.compile("(?<d>\\d\\d?)([-/.])(?<m>\\d\\d?)(?:\\2(?<y>\\d{4}|\\d\\d)|(?<=/\\d\\d?))(?![-/.]?\\d)");

    private static final List<Pattern> FORMATS = List.of(
            Pattern.compile("(?<y>\\d{4})([-/.])(?<m>\\d\\d?)\\2(?<d>\\d\\d?)(?!\\d)"),
            Pattern.compile("(?:(?<y>\\d{4}) ?[年년] ?)?(?<m>\\d\\d?) ?[月월] ?(?<d>\\d\\d?) ?[日号號일]"),
            AMBIGUOUS_FORMAT,
            Pattern.compile(
                    "(?<m>[a-z]++)\\.? (?:the )?(?<d>\\d\\d?+)(?:st|nd|rd|th)?(?![a-z]|[.,:]?\\d)" + OPTIONAL_YEAR),
            Pattern.compile(
                    "(?<d>\\d\\d?)(?:st|nd|rd|th|er|\\.)?[ -](?:of |de )?(?<m>[\\p{L}\\p{M}]++)" + OPTIONAL_YEAR));

    private static final Map<String, Integer> MONTHS_BY_NAME = loadMonthNames();

    private static final String ANY_YEAR_PREFIX = "any year ";
    private static final String NO_YEAR_PREFIX = "no year ";

    private DateParser() {}

    /** Parses the date that starts at {@code offset} in normalized text, if there is one. "3 may be late" has none. */
    static Optional<Literal> parseAt(String text, int offset) {
        return FORMATS.stream()
                .map(format -> format.matcher(text).region(offset, text.length()))
                .filter(date -> date.lookingAt() && getMonth(date) > 0 && !text.startsWith("may be", date.start("m")))
                .findFirst()
                .map(DateParser::toLiteral);
    }

    private static Literal toLiteral(Matcher date) {
        int month = getMonth(date);
        int day = Integer.parseInt(date.group("d"));
        String year = Objects.requireNonNullElse(date.group("y"), "").replaceFirst("^..$", "20$0");
        boolean isAmbiguous = date.pattern().equals(AMBIGUOUS_FORMAT);
        List<Integer> monthDays =
                isAmbiguous ? List.of(100 * month + day, 100 * day + month) : List.of(100 * month + day);
        List<String> acceptedKeys = new ArrayList<>();
        List<String> providedKeys = new ArrayList<>();
        for (int monthDay : monthDays) {
            // "January 7" matches that day of any year, and "January 7, 2027" also matches evidence without a year.
            String exactKey =
                    year.isEmpty() ? NO_YEAR_PREFIX + monthDay : year + (monthDay < 1000 ? "0" : "") + monthDay;
            providedKeys.addAll(List.of(exactKey, ANY_YEAR_PREFIX + monthDay));
            acceptedKeys.addAll(List.of(exactKey, (year.isEmpty() ? ANY_YEAR_PREFIX : NO_YEAR_PREFIX) + monthDay));
        }
        // 24/7 and 1/2 may not be dates.
        boolean isExempt = isAmbiguous && year.isEmpty();
        return new Literal(date.group(), isExempt ? List.of() : acceptedKeys, providedKeys, List.of());
    }

    /** Returns 0 if the word is not the name of a month. */
    private static int getMonth(Matcher date) {
        String month = date.group("m");
        return Character.isDigit(month.charAt(0)) ? Integer.parseInt(month) : MONTHS_BY_NAME.getOrDefault(month, 0);
    }

    private static Map<String, Integer> loadMonthNames() {
        Map<String, Integer> months = new HashMap<>(Map.of("sept", Month.SEPTEMBER.getValue()));
        for (Month month : Month.values()) {
            for (Locale locale : Lexicon.MONTH_LOCALES) {
                months.put(TokenSequence.normalize(month.getDisplayName(TextStyle.FULL, locale)), month.getValue());
            }
            // Only English abbreviations. Many others are also ordinary words, such as the Portuguese "set" and "out".
            months.put(TokenSequence.normalize(month.getDisplayName(TextStyle.SHORT, Locale.US)), month.getValue());
        }
        return months;
    }
}
