package com.example.lookupagent.tool.sql;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.springframework.jdbc.core.JdbcTemplate;

/** What differs between databases. The defaults are plain JDBC. */
interface SqlDialect {
    /** {@code zone} is the time zone in which queries convert instants to dates. */
    static SqlDialect detect(JdbcTemplate jdbc, ZoneId zone) {
        String product =
                jdbc.execute((Connection connection) -> connection.getMetaData().getDatabaseProductName());
        return switch (String.valueOf(product)) {
            case "PostgreSQL" -> new PostgresDialect(jdbc, zone);
            case "MariaDB", "MySQL" -> new MySqlDialect(new MySqlTimeZone(jdbc, zone));
            default -> new SqlDialect() {};
        };
    }

    /**
     * Prepares a query so that no string parameter matches a value that it does not equal.
     *
     * @param namedSql the query, with named parameters
     * @param jdbcTypes a constant of {@link Types} for each parameter
     * @param property names the query in error messages
     * @throws InvalidPropertyException if the query could give wrong results on this database
     */
    default PreparedSql prepare(String namedSql, Map<String, Integer> jdbcTypes, String property) {
        return PreparedSql.parse(namedSql, jdbcTypes);
    }

    /** Runs before each query, on its connection. */
    default void configureSession(Connection connection) throws SQLException {}

    /** Returns a function that adds a server-side timeout to the SQL, where JDBC's query timeout is not one. */
    default Function<Duration, String> prepareTimeout(String sql) {
        return _ -> sql;
    }

    /** Returns SQL to retry with if the query failed because a column cannot hold one of the values. */
    default Optional<PreparedSql> adaptToValues(PreparedSql sql, Map<String, ?> values, SQLException failure) {
        return Optional.empty();
    }
}
