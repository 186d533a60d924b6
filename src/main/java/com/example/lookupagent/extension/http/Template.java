package com.example.lookupagent.extension.http;

import java.math.BigDecimal;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A string with variables in braces, such as {@code customer_id:{customer}}. */
record Template(String text) {
    private static final Pattern VARIABLE = Pattern.compile("\\{(\\w+)}");

    Set<String> getVariableNames() {
        return VARIABLE.matcher(text)
                .results()
                .map(variable -> variable.group(1))
                .collect(Collectors.toSet());
    }

    /** Returns the variable's name if the template is that variable and nothing else. */
    Optional<String> asSingleVariable() {
        return Optional.of(VARIABLE.matcher(text)).filter(Matcher::matches).map(variable -> variable.group(1));
    }

    /** Replaces each variable with its encoded value, in one pass. Returns empty if a value is null. */
    Optional<String> expand(Map<String, ?> values, UnaryOperator<String> encoder) {
        if (getVariableNames().stream().map(values::get).anyMatch(Objects::isNull)) {
            return Optional.empty();
        }
        return Optional.of(VARIABLE.matcher(text).replaceAll(variable -> {
            Object value = values.get(variable.group(1));
            return Matcher.quoteReplacement(
                    encoder.apply(value instanceof BigDecimal number ? number.toPlainString() : String.valueOf(value)));
        }));
    }
}
