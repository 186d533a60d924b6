package com.example.lookupagent.tool.sql;

import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** MariaDB and MySQL. They compare strings by the column's collation, and convert any string to a number without an error. */
final class MySqlDialect implements SqlDialect {
    /** ER_CANT_AGGREGATE_2COLLATIONS and its variants, and MySQL's ER_IMPOSSIBLE_STRING_CONVERSION and ER_CANNOT_CONVERT_STRING. */
    private static final Set<Integer> CHARSET_ERRORS = Set.of(1267, 1270, 1271, 3988, 3854);

    /** Both servers have this collation, and it tells emoji apart. */
    private static final String COLLATED_PLACEHOLDER = "(? COLLATE utf8mb4_unicode_520_ci)";

    private final MySqlTimeZone timeZone;

    MySqlDialect(MySqlTimeZone timeZone) {
        this.timeZone = timeZone;
    }

    @Override
    public PreparedSql prepare(String namedSql, Map<String, Integer> jdbcTypes, String property) {
        timeZone.validateQuery(namedSql, property);
        Set<String> stringParameters = jdbcTypes.entrySet().stream()
                .filter(parameter -> parameter.getValue() == Types.VARCHAR)
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
        return PreparedSql.parse(MySqlComparisonRewriter.rewrite(namedSql, stringParameters, property), jdbcTypes);
    }

    @Override
    public void configureSession(Connection connection) throws SQLException {
        timeZone.applyTo(connection);
    }

    /**
     * A value that a column's charset cannot hold, such as an emoji in utf8mb3, is an error. With an explicit collation the
     * server converts the column instead, so that other conditions can still match. That comparison cannot use an index.
     */
    @Override
    public Optional<PreparedSql> adaptToValues(PreparedSql sql, Map<String, ?> values, SQLException failure) {
        if (!CHARSET_ERRORS.contains(failure.getErrorCode()) || sql.text().contains(COLLATED_PLACEHOLDER)) {
            return Optional.empty();
        }
        var text = new StringBuilder(sql.text());
        List<Integer> indexes = new SqlText(sql.text()).findPlaceholderIndexes();
        for (int number = Math.min(indexes.size(), sql.placeholders().size()) - 1; number >= 0; number--) {
            if (values.get(sql.placeholders().get(number).name()) instanceof String value
                    && !StandardCharsets.US_ASCII.newEncoder().canEncode(value)) {
                text.replace(indexes.get(number), indexes.get(number) + 1, COLLATED_PLACEHOLDER);
            }
        }
        return text.length() == sql.text().length()
                ? Optional.empty()
                : Optional.of(new PreparedSql(text.toString(), sql.placeholders()));
    }

    /**
     * MySQL takes the timeout as an optimizer hint. MariaDB ignores the hint before version 12, but its driver sends JDBC's
     * query timeout to the server.
     */
    @Override
    public Function<Duration, String> prepareTimeout(String sql) {
        Optional<Integer> hintIndex = new SqlText(sql).findEndOfSelectKeyword();
        return timeout -> hintIndex
                .map(index -> sql.substring(0, index) + " /*+ MAX_EXECUTION_TIME(" + timeout.toMillis() + ") */"
                        + sql.substring(index))
                .orElse(sql);
    }
}
