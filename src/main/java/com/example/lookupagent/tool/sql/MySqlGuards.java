package com.example.lookupagent.tool.sql;

import java.util.UUID;

/**
 * Conditions that make a comparison strict on MariaDB and MySQL. Each keeps the original comparison as its first term, so
 * that the optimizer still uses the column's index. The charset of a numeric column is {@code binary}.
 */
final class MySqlGuards {
    /** Unlike $, this does not match before a trailing newline. */
    private static final String END = "(?s)(?!.)";

    private static final String NUMBER = "^-?[0-9]+([.][0-9]+)?";
    private static final String NUMBER_WITHOUT_LEADING_ZERO = "^-?(0|[1-9][0-9]*)([.][0-9]+)?";
    private static final String UUID = "^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}";

    private MySqlGuards() {}

    /** Returns an equality with the rules of the owner check: text exactly, numbers by value, and UUIDs in any case. */
    static String buildExactEquality(String column, String value) {
        String sameText = equalBytes(toText(column), toText(value));
        String sameUuid = matches(value, UUID) + " AND "
                + equalBytes("lower(" + toText(column) + ")", "lower(" + toText(value) + ")");
        String sameNumber = matches(value, NUMBER_WITHOUT_LEADING_ZERO) + " AND " + column + " = cast(" + value
                + " AS decimal(65, 20))";
        String sameBytesOrNumber =
                "charset(%s) = 'binary' AND (%s OR %s)".formatted(column, equalBytes(column, value), sameNumber);
        return "(%s = %s AND (%s OR %s OR %s))".formatted(column, value, sameText, sameUuid, sameBytesOrNumber);
    }

    /** Returns the comparison, made false where a numeric column meets a string that is not a number. */
    static String guardAgainstCoercion(String comparison, String column, String value) {
        return "(%s AND (charset(%s) <> 'binary' OR NOT %s OR %s))"
                .formatted(comparison, column, matches(column, NUMBER), matches(value, NUMBER));
    }

    /** Returns an expression that is null unless the identity is a number. A cast would convert 7-eleven to 7. */
    static String nullUnlessNumber(String identity) {
        return "if(%s, %s, NULL)".formatted(matches(identity, NUMBER_WITHOUT_LEADING_ZERO), identity);
    }

    private static String toText(String expression) {
        return "convert(" + expression + " USING utf8mb4)";
    }

    private static String equalBytes(String first, String second) {
        return "cast(%s AS binary) = cast(%s AS binary)".formatted(first, second);
    }

    /** MySQL converts bytes that are not UTF-8 to null. */
    private static String matches(String expression, String pattern) {
        return "(coalesce(%s, '') REGEXP '%s%s')".formatted(toText(expression), pattern, END);
    }
}
