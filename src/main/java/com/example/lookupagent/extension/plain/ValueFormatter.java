package com.example.lookupagent.extension.plain;

import com.example.lookupagent.text.Json;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Converts a field's value to the text of a plain answer. */
final class ValueFormatter {
    /** Trailing zeros are kept up to this scale, so that an amount of 49.90 does not become 49.9. */
    private static final int CURRENCY_SCALE = 2;

    /** A double is exact to 15 digits and is printed with up to 17, as in 0.30000000000000004. */
    private static final MathContext DOUBLE_EXACT_DIGITS = new MathContext(15);

    private static final int DOUBLE_PRINTED_DIGITS = 17;

    /** A number with at most this many decimals is never rounded, because it may come from a decimal column. */
    private static final int MAX_EXACT_SCALE = 8;

    /** Without this limit, 1E+999999999 would expand to a gigabyte of zeros. */
    private static final int MAX_EXPONENT = 1000;

    private ValueFormatter() {}

    /** Returns a string as it is, and any other value as JSON in which decimals have no exponent and no padding. */
    static String format(JsonNode value) {
        return value.isString() ? value.stringValue() : formatJson(value);
    }

    private static String formatJson(JsonNode value) {
        if (value.isArray()) {
            return value.valueStream().map(ValueFormatter::formatJson).collect(Collectors.joining(",", "[", "]"));
        }
        if (value.isObject()) {
            return value.propertyStream()
                    .map(field -> Json.write(field.getKey()) + ":" + formatJson(field.getValue()))
                    .collect(Collectors.joining(",", "{", "}"));
        }
        return value.decimalValueOpt()
                .filter(number -> Math.abs(number.scale()) <= MAX_EXPONENT)
                .map(ValueFormatter::formatDecimal)
                .orElseGet(() -> Json.write(value));
    }

    private static String formatDecimal(BigDecimal number) {
        BigDecimal stripped = number.stripTrailingZeros();
        if (stripped.scale() > MAX_EXACT_SCALE && stripped.precision() <= DOUBLE_PRINTED_DIGITS) {
            stripped = stripped.round(DOUBLE_EXACT_DIGITS).stripTrailingZeros();
        }
        int minScale = Math.clamp(number.scale(), 0, CURRENCY_SCALE);
        return stripped.setScale(Math.max(stripped.scale(), minScale)).toPlainString();
    }
}
