package com.example.lookupagent.text;

import java.math.BigDecimal;
import java.util.Optional;
import java.util.regex.Pattern;

/** Converts strings that are compared with numeric columns. */
public final class Numbers {
    private static final Pattern DECIMAL = Pattern.compile("-?\\d{1,64}(\\.\\d{1,64})?");
    private static final Pattern LEADING_ZERO = Pattern.compile("-?0\\d");

    private Numbers() {}

    /** Parses a decimal number, without trailing zeros: {@code 42.00} gives 42. Empty if the string is anything else. */
    public static Optional<BigDecimal> parse(String text) {
        return DECIMAL.matcher(text).matches()
                ? Optional.of(new BigDecimal(text).stripTrailingZeros())
                : Optional.empty();
    }

    /** Parses a customer or tenant id. Empty if it has a leading zero, because 007 and 7 may be different callers. */
    public static Optional<BigDecimal> parseIdentity(String text) {
        return LEADING_ZERO.matcher(text).lookingAt() ? Optional.empty() : parse(text);
    }
}
