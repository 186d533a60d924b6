package com.example.lookupagent.tool.sql;

import com.example.lookupagent.tool.LookupExecution;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.InvalidDataAccessApiUsageException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.ResultSetExtractor;

/** Executes one query within the current lookup's timeout, and cancels it on the server if the lookup is cancelled. */
final class SqlStatement {
    /** The parameter of the LIMIT that is appended. With it the planner can choose an index scan that stops early. */
    static final String MAX_ROWS_PARAMETER = "agent_max_rows";

    private static final Logger log = LoggerFactory.getLogger(SqlStatement.class);

    private static final int TIMEOUT_STEP_MILLIS = 100;

    /** Above this many rows, PostgreSQL's driver reads through a cursor instead of buffering the whole result. */
    private static final int FETCH_SIZE = 256;

    private final JdbcTemplate jdbc;
    private final SqlDialect dialect;
    private final PreparedSql sql;
    private final Function<Duration, String> sqlWithTimeout;

    SqlStatement(JdbcTemplate jdbc, SqlDialect dialect, PreparedSql sql) {
        this.jdbc = jdbc;
        this.dialect = dialect;
        this.sql = sql;
        this.sqlWithTimeout = dialect.prepareTimeout(sql.text());
    }

    /** Returns a statement to retry with if the failure was caused by a value that its column cannot hold. */
    Optional<SqlStatement> adaptToValues(Map<String, ?> values, DataAccessException failure) {
        return failure.getCause() instanceof SQLException cause
                ? dialect.adaptToValues(sql, values, cause).map(adapted -> new SqlStatement(jdbc, dialect, adapted))
                : Optional.empty();
    }

    /** Returns false if a value cannot be converted to its column's type, so that no row can match. */
    boolean canMatch(Map<String, ?> values) {
        return sql.placeholders().stream()
                .noneMatch(placeholder -> placeholder.rejects(values.get(placeholder.name())));
    }

    <T> T execute(Map<String, ?> values, int maxRowCount, ResultSetExtractor<T> extractor) {
        LookupExecution execution = LookupExecution.current();
        // No interrupt may arrive while a connection is borrowed. It would close the connection during the rollback,
        // and
        // HikariCP, which parks while it hands a connection over, would spin and block the virtual thread's carrier.
        try (var _ = execution.registerCancelAction(() -> {})) {
            return Objects.requireNonNull(jdbc.execute(
                    (Connection connection) -> executeOn(connection, execution, values, maxRowCount, extractor)));
        }
    }

    private <T> T executeOn(
            Connection connection,
            LookupExecution execution,
            Map<String, ?> values,
            int maxRowCount,
            ResultSetExtractor<T> extractor)
            throws SQLException {
        dialect.configureSession(connection);
        Duration timeout = getTimeout(execution);
        try (PreparedStatement statement = connection.prepareStatement(sqlWithTimeout.apply(timeout));
                var _ = execution.registerCancelAction(() -> cancel(statement))) {
            statement.setQueryTimeout(Math.toIntExact(Math.ceilDiv(timeout.toMillis(), 1000)));
            statement.setMaxRows(maxRowCount);
            if (maxRowCount > FETCH_SIZE && statement.getFetchSize() == 0) {
                statement.setFetchSize(FETCH_SIZE);
            }
            bind(statement, values, maxRowCount);
            // MariaDB's driver buffers all unread rows if the statement is closed before its result set.
            try (ResultSet rows = executeQuery(statement)) {
                return extractor.extractData(rows);
            }
        }
    }

    /** Returns the lookup's remaining time or the configured query timeout, whichever is shorter. It is never zero. */
    private Duration getTimeout(LookupExecution execution) {
        // Rounded up, because the timeout is part of the SQL, and the driver parses each distinct text again.
        long remainingSteps = Math.max(0, execution.getRemainingTime().toMillis()) / TIMEOUT_STEP_MILLIS + 1;
        long remainingMillis = remainingSteps * TIMEOUT_STEP_MILLIS;
        long configuredMillis = jdbc.getQueryTimeout() > 0 ? jdbc.getQueryTimeout() * 1000L : Long.MAX_VALUE;
        return Duration.ofMillis(Math.min(remainingMillis, configuredMillis));
    }

    private void bind(PreparedStatement statement, Map<String, ?> values, int maxRowCount) throws SQLException {
        for (int index = 0; index < sql.placeholders().size(); index++) {
            Placeholder placeholder = sql.placeholders().get(index);
            Object value = placeholder.name().equals(MAX_ROWS_PARAMETER) ? maxRowCount : values.get(placeholder.name());
            placeholder.bind(statement, index + 1, value);
        }
    }

    /** Skips the result of a statement that the dialect has put before the query. */
    private static ResultSet executeQuery(PreparedStatement statement) throws SQLException {
        boolean isResultSet = statement.execute();
        while (!isResultSet) {
            if (statement.getUpdateCount() == -1) {
                throw new InvalidDataAccessApiUsageException("The statement is not a query");
            }
            isResultSet = statement.getMoreResults();
        }
        return statement.getResultSet();
    }

    private static void cancel(PreparedStatement statement) {
        try {
            statement.cancel();
        } catch (SQLException e) {
            log.warn("Could not cancel a query, so it runs until its timeout: SQL state {}", e.getSQLState());
        }
    }
}
