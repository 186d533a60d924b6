package com.example.lookupagent.tool.sql;

import com.example.lookupagent.text.Numbers;
import java.math.BigDecimal;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.postgresql.util.PSQLException;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.JdbcTemplate;

/** PostgreSQL. It compares strictly, and raises an error for a string that does not convert to its column's type. */
final class PostgresDialect implements SqlDialect {
    private static final String INDETERMINATE_DATATYPE = "42P18";
    private static final Pattern PARAMETER_NUMBER = Pattern.compile("\\$(\\d+)");
    private static final Pattern UUID = Pattern.compile("\\p{XDigit}{4}(-?\\p{XDigit}{4}){7}");

    private static final String DATA_EXCEPTION_CLASS = "22";

    /** The context of an error in the conversion of a bound value. */
    private static final Pattern REJECTED_PARAMETER = Pattern.compile("parameter \\$(\\d+)");

    private final JdbcTemplate jdbc;
    private final String timeZoneStatement;

    PostgresDialect(JdbcTemplate jdbc, ZoneId zone) {
        this.jdbc = jdbc;
        // As a name, +08:00 would be a POSIX zone, whose sign is inverted.
        this.timeZoneStatement = zone.normalized() instanceof ZoneOffset offset
                ? "set local time zone " + offset.getTotalSeconds() / 3600.0
                : "set local time zone '" + zone.getId() + "'";
    }

    @Override
    public PreparedSql prepare(String namedSql, Map<String, Integer> jdbcTypes, String property) {
        PreparedSql sql = PreparedSql.parse(namedSql, jdbcTypes);
        return new PreparedSql(sql.text(), resolveTypes(sql.text(), sql.placeholders()));
    }

    /** The driver sends all statements in one round trip. The settings end with the transaction, as PgBouncer requires. */
    @Override
    public Function<Duration, String> prepareTimeout(String sql) {
        return timeout -> timeZoneStatement + "; set local statement_timeout = " + timeout.toMillis() + ";\n" + sql;
    }

    /** For the types that only the server can convert, such as an enum, whose labels may change while the service runs. */
    @Override
    public Optional<PreparedSql> adaptToValues(PreparedSql sql, Map<String, ?> values, SQLException failure) {
        if (!(failure instanceof PSQLException error)
                || !String.valueOf(error.getSQLState()).startsWith(DATA_EXCEPTION_CLASS)
                || error.getServerErrorMessage() == null) {
            return Optional.empty();
        }
        return REJECTED_PARAMETER
                .matcher(String.valueOf(error.getServerErrorMessage().getWhere()))
                .results()
                .map(number -> Integer.parseInt(number.group(1)) - 1)
                .filter(index -> index < sql.placeholders().size()
                        && sql.placeholders().get(index).bindsString(values))
                .findFirst()
                .map(index -> {
                    List<Placeholder> placeholders = new ArrayList<>(sql.placeholders());
                    placeholders.set(index, placeholders.get(index).withConverter(_ -> Optional.empty()));
                    return new PreparedSql(sql.text(), placeholders);
                });
    }

    /**
     * PostgreSQL cannot compare a varchar with a number, a UUID or an enum, and compares it with a citext case-sensitively.
     * An untyped value takes its column's type. So strings are bound untyped, except where PostgreSQL reports that it cannot
     * infer a type, as in {@code ? is null}.
     */
    private List<Placeholder> resolveTypes(String sql, List<Placeholder> placeholders) {
        List<Placeholder> candidates = new ArrayList<>(placeholders);
        candidates.replaceAll(placeholder ->
                placeholder.jdbcType() == Types.VARCHAR ? placeholder.withType(Types.OTHER) : placeholder);
        while (true) {
            try {
                return Objects.requireNonNull(
                        jdbc.execute(sql, (PreparedStatement statement) -> addConverters(statement, candidates)));
            } catch (BadSqlGrammarException e) {
                int index = findIndeterminateIndex(e)
                        .filter(found -> found < candidates.size()
                                && candidates.get(found).jdbcType() == Types.OTHER)
                        .orElseThrow(() -> e);
                candidates.set(index, placeholders.get(index));
            }
        }
    }

    private static Optional<Integer> findIndeterminateIndex(BadSqlGrammarException failure) {
        if (failure.getCause() instanceof SQLException cause && INDETERMINATE_DATATYPE.equals(cause.getSQLState())) {
            return PARAMETER_NUMBER
                    .matcher(String.valueOf(cause.getMessage()))
                    .results()
                    .map(number -> Integer.parseInt(number.group(1)) - 1)
                    .findFirst();
        }
        return Optional.empty();
    }

    private static List<Placeholder> addConverters(PreparedStatement statement, List<Placeholder> placeholders)
            throws SQLException {
        for (int index = 0; index < placeholders.size(); index++) {
            placeholders.get(index).bind(statement, index + 1, null);
        }
        ParameterMetaData metadata = statement.getParameterMetaData();
        List<Placeholder> resolved = new ArrayList<>();
        for (Placeholder placeholder : placeholders) {
            String typeName = metadata.getParameterTypeName(resolved.size() + 1);
            boolean isIdentity = Placeholder.IDENTITY_PARAMETERS.contains(placeholder.name());
            resolved.add(placeholder.withConverter(text -> convert(text, typeName, isIdentity)));
        }
        return resolved;
    }

    private static Optional<String> convert(String text, String typeName, boolean isIdentity) {
        Supplier<Optional<BigDecimal>> number = () -> isIdentity ? Numbers.parseIdentity(text) : Numbers.parse(text);
        return switch (typeName) {
            case "int2" -> formatInteger(number.get(), Short.SIZE);
            case "int4" -> formatInteger(number.get(), Integer.SIZE);
            case "int8" -> formatInteger(number.get(), Long.SIZE);
            case "numeric", "float4", "float8" -> number.get().map(BigDecimal::toPlainString);
            case "uuid" -> Optional.of(text).filter(UUID.asMatchPredicate());
            // A char(n) comparison ignores trailing spaces.
            case "bpchar" -> Optional.of(text).filter(_ -> !(isIdentity && text.endsWith(" ")));
            default -> Optional.of(text);
        };
    }

    private static Optional<String> formatInteger(Optional<BigDecimal> number, int bitCount) {
        return number.filter(value -> value.scale() <= 0 && value.toBigInteger().bitLength() < bitCount)
                .map(BigDecimal::toPlainString);
    }
}
