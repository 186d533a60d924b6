package com.example.lookupagent.grounding;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.util.StringUtils;
import tools.jackson.databind.JsonNode;

/** Finds the literals in normalized text. The same language-independent rules parse an answer and its evidence. */
final class LiteralParser {
    /** The key prefix for digits inside another literal, such as 1042 in A-1042. They do not support an amount of money. */
    private static final String DIGITS_PREFIX = "digits ";

    /**
     * A link or an e-mail address; a time of day, which is skipped; an id; an English month, which may begin a date;
     * a number. Every repetition is bounded or never backtracks, so matching takes linear time.
     */
    private static final Pattern LITERAL = Pattern.compile("""
            (?<![a-z\\d]) (?:
                (?<link> (?: https?://[\\w-]++ | (?:[\\w.+-]{1,64}+@)? (?:[a-z\\d-]{1,63}+\\.){1,8} [a-z]{2,}+ (?![\\d-]) )
                         (?:[/?:.] [\\w./?\\#:=&%+~@-]{0,2000} [\\w/=])? )
              | \\d\\d? [:h] \\d\\d (?::\\d\\d(?:\\.\\d++)?)? (?!\\d)
              | (?<id> (?:[a-z]{1,3}+- | \\d*+[a-z]++) (?:[a-z]*+\\d++){1,64}+ (?![.,]\\d) )
              | (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec) )
            | (?:\\p{Sc}\\x20?)?
              (?<number> \\d++ (?: (?:[.'-]\\d++ | ,\\d{1,3}+ | \\x20\\d{2,}+) (?![a-z]*+\\d) ){0,12} )
              (?:\\x20?[\\p{Sc}元円원](?!\\d))?
            """, Pattern.COMMENTS);

    private static final Pattern LETTERS_ONLY = Pattern.compile("[a-zA-Z_ ]*+");
    private static final Pattern NON_DIGITS = Pattern.compile("\\D++");
    private static final Pattern DECIMAL = Pattern.compile("[\\d.,' ]{1,40}[.,](\\d{1,40})");
    private static final Pattern OVER_31 = Pattern.compile("^(?:3[2-9]|[4-9]\\d)|\\d{3}");

    private static final Pattern EXPLICIT_LINK = Pattern.compile("www\\..*|.*[/@].*");

    private static final int MIN_ID_DIGITS = 3;

    /** An answer may abbreviate a long number to its last digits. */
    private static final int SUFFIX_LENGTH = 4;

    /** Rounding a number with a larger exponent would take too long. */
    private static final int MAX_SCALE = 1000;

    private LiteralParser() {}

    static List<Literal> parseAll(String text) {
        List<Literal> literals = new ArrayList<>();
        Matcher match = LITERAL.matcher(text);
        for (int offset = 0; match.find(offset); ) {
            Optional<Literal> literal = DateParser.parseAt(text, match.start()).or(() -> toLiteral(match));
            literal.ifPresent(literals::add);
            offset = match.start()
                    + literal.map(Literal::text).orElse(match.group()).length();
        }
        return literals;
    }

    /** Returns the keys that strings and numbers provide as evidence: their literals, digit runs and digit suffixes. */
    static Set<String> collectKeys(Stream<JsonNode> values) {
        Set<String> keys = new HashSet<>();
        // Most values, such as field names, cannot contain a literal.
        values.filter(value -> !LETTERS_ONLY.matcher(value.asString()).matches())
                .forEach(value -> {
                    String text = TokenSequence.normalize(value.asString());
                    if (value.isNumber() && Math.abs(value.decimalValue().scale()) < MAX_SCALE) {
                        keys.add(toKey(value.decimalValue())); // A JSON number has no ambiguous separators.
                    } else {
                        parseAll(text).forEach(literal -> literal.addKeysTo(keys));
                    }
                    for (String digits : NON_DIGITS.split(text, -1)) {
                        keys.add(DIGITS_PREFIX + digits);
                        keys.add(DIGITS_PREFIX + StringUtils.trimLeadingCharacter(digits, '0'));
                        keys.add(DIGITS_PREFIX + digits.substring(Math.max(0, digits.length() - SUFFIX_LENGTH)));
                    }
                });
        return keys;
    }

    /** Returns empty for a time of day, and for a month's name that does not start a date. */
    private static Optional<Literal> toLiteral(Matcher match) {
        if (match.group("link") != null) {
            return Optional.of(parseLink(match.group()));
        }
        if (match.group("id") != null) {
            return Optional.of(parseId(match.group()));
        }
        return Optional.ofNullable(match.group("number")).map(number -> parseNumber(match.group(), number));
    }

    /** A bare domain such as Amazon.com is not validated, but as evidence it supports a link to that host. */
    private static Literal parseLink(String text) {
        String address = text.replaceAll("^(https?://)?(www\\.)?|/$", "");
        String host = address.replaceAll("^[^/]*@|[/?].*", "");
        List<String> acceptedKeys = EXPLICIT_LINK.matcher(text).matches() ? List.of(address) : List.of();
        return new Literal(text, acceptedKeys, List.of(address, host), List.of());
    }

    /** MP3 and x2 are not ids. The digits alone are accepted, because CHF490 may be an amount and 1042 may mean A-1042. */
    private static Literal parseId(String text) {
        String id = text.replace("-", "");
        String digits = getDigits(text);
        List<String> acceptedKeys = digits.length() < MIN_ID_DIGITS ? List.of() : List.of(id, digits);
        return new Literal(text, acceptedKeys, List.of(id), List.of());
    }

    /** Either the last period or comma is the decimal separator, or there is none. That covers every digit grouping. */
    private static Literal parseNumber(String text, String number) {
        String digits = getDigits(number);
        Matcher decimal = DECIMAL.matcher(number);
        String decimalKey = decimal.matches()
                ? toKey(new BigDecimal(digits + "E-" + decimal.group(1).length()))
                : digits;
        List<String> valueKeys = List.of(decimalKey, digits);
        List<Literal> parts = number.contains(" ") || number.contains("-")
                ? parseAll(number.replace(number.contains(" ") ? ' ' : '-', ';'))
                : List.of();
        boolean hasCurrencySymbol = !text.equals(number);
        if (hasCurrencySymbol) {
            return new Literal(text, valueKeys, valueKeys, parts);
        }
        List<String> acceptedKeys =
                OVER_31.matcher(number).find() ? List.of(decimalKey, digits, DIGITS_PREFIX + digits) : List.of();
        return new Literal(text, acceptedKeys, valueKeys, parts);
    }

    private static String getDigits(String text) {
        return NON_DIGITS.matcher(text).replaceAll("");
    }

    private static String toKey(BigDecimal number) {
        return number.abs()
                .setScale(2, RoundingMode.HALF_UP)
                .stripTrailingZeros()
                .toPlainString();
    }
}
