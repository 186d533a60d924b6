package com.example.lookupagent.text;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.validator.routines.CreditCardValidator;
import org.apache.commons.validator.routines.CreditCardValidator.CreditCardRange;

/** Finds payment card numbers by their issuer's prefix, their length and their Luhn check digit. */
public final class CardNumberFinder {
    /** The characters from {@code start} to before {@code end}. */
    public record Range(int start, int end) {}

    /** The validator's own list lacks UnionPay and JCB. Visa's obsolete length of 13 would match many tracking numbers. */
    private static final CreditCardValidator VALIDATOR = new CreditCardValidator(new CreditCardRange[] {
        new CreditCardRange("4", null, new int[] {16, 19}), // Visa
        new CreditCardRange("50", "58", 16, 16), // Mastercard and Maestro
        new CreditCardRange("2200", "2720", 16, 16), // Mir and Mastercard
        new CreditCardRange("34", null, 15, 15), // American Express
        new CreditCardRange("37", null, 15, 15),
        new CreditCardRange("300", "305", new int[] {14, 16}), // Diners Club
        new CreditCardRange("36", null, new int[] {14, 16}),
        new CreditCardRange("38", "39", new int[] {14, 16}),
        new CreditCardRange("3528", "3589", 16, 16), // JCB
        new CreditCardRange("62", null, 16, 19), // UnionPay
        new CreditCardRange("60", "67", 16, 16), // Discover, RuPay and Maestro
        new CreditCardRange("81", "82", 16, 16) // UnionPay and RuPay
    });

    /** Groups of digits with short separators. A digit and a letter before them make them part of a code, such as 1Z…. */
    private static final Pattern DIGIT_RUN =
            Pattern.compile("(?<!\\d)(?<!\\d[A-Za-z])\\d++(?:[-.\\s\\p{Cf}]{1,3}+\\d++)*+");

    private static final Pattern DIGIT_GROUP = Pattern.compile("\\d++");

    /** The lengths of the groups in which cards are printed. */
    private static final Pattern CARD_GROUPING = Pattern.compile("1[4-9]|4 4 4 (4|4 [1-3]|[23])|4 6 [45]|6 1[03]");

    /** USPS prints its 20 or more digits in groups of four, like a card. */
    private static final Pattern USPS_NUMBER = Pattern.compile("9[1-5]\\d\\d( \\d{4}){4,}( \\d\\d)?");

    private static final int MAX_GROUPS = 5;
    private static final int MIN_FIRST_GROUP_LENGTH = 4;

    private CardNumberFinder() {}

    /** Takes text with ASCII digits and dashes. Ranges may overlap. */
    public static List<Range> findAll(String text) {
        List<Range> cards = new ArrayList<>();
        for (MatchResult run : DIGIT_RUN.matcher(text).results().toList()) {
            List<MatchResult> groups = DIGIT_GROUP
                    .matcher(text)
                    .region(run.start(), run.end())
                    .results()
                    .toList();
            if (isCardNumber(groups)) {
                cards.add(new Range(run.start(), run.end()));
            } else if (!USPS_NUMBER.matcher(run.group()).matches()) {
                cards.addAll(findInRun(groups));
            }
        }
        return cards;
    }

    /** A card may stand next to other numbers, such as its expiry date. There it must have a card's grouping. */
    private static List<Range> findInRun(List<MatchResult> groups) {
        List<Range> cards = new ArrayList<>();
        for (int first = 0; first < groups.size(); first++) {
            if (groups.get(first).group().length() < MIN_FIRST_GROUP_LENGTH) {
                continue;
            }
            for (int end = first + 1; end <= Math.min(groups.size(), first + MAX_GROUPS); end++) {
                List<MatchResult> window = groups.subList(first, end);
                if (hasCardGrouping(window) && isCardNumber(window)) {
                    cards.add(new Range(
                            window.getFirst().start(), window.getLast().end()));
                }
            }
        }
        return cards;
    }

    private static boolean hasCardGrouping(List<MatchResult> groups) {
        String lengths = groups.stream()
                .map(group -> Integer.toString(group.end() - group.start()))
                .collect(Collectors.joining(" "));
        return CARD_GROUPING.matcher(lengths).matches();
    }

    private static boolean isCardNumber(List<MatchResult> groups) {
        return VALIDATOR.isValid(groups.stream().map(MatchResult::group).collect(Collectors.joining()));
    }
}
