package com.example.lookupagent.tool.sql;

import com.example.lookupagent.security.Caller;
import com.example.lookupagent.tool.declared.Row;
import com.example.lookupagent.tool.declared.RowSource;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DataRetrievalFailureException;
import tools.jackson.databind.JsonNode;

/** Fetches rows with one SQL query. Values are bound and never become part of the SQL. */
final class SqlRowSource implements RowSource {
    private final SqlStatement statement;
    private final ConnectionLimiter limiter;
    private final Map<String, SqlColumn> columns;

    SqlRowSource(SqlStatement statement, ConnectionLimiter limiter, Map<String, SqlColumn> columns) {
        this.statement = statement;
        this.limiter = limiter;
        this.columns = columns;
    }

    @Override
    public Remainder fetchRows(Map<String, ?> arguments, Caller caller, int maxRowCount, Predicate<Row> consumer) {
        Map<String, @Nullable Object> values = new HashMap<>(arguments);
        values.put(Placeholder.CUSTOMER, caller.customer());
        values.put(Placeholder.TENANT, caller.tenant());
        var rowCount = new AtomicInteger();
        Predicate<Row> countingConsumer = row -> {
            rowCount.incrementAndGet();
            return consumer.test(row);
        };
        limiter.executeWithPermit(caller, () -> execute(statement, values, maxRowCount, countingConsumer));
        return rowCount.get() < maxRowCount ? Remainder.NONE : Remainder.UNKNOWN;
    }

    private void execute(SqlStatement attempt, Map<String, ?> values, int maxRowCount, Predicate<Row> consumer) {
        if (!attempt.canMatch(values)) {
            return;
        }
        try {
            attempt.execute(values, maxRowCount, rows -> consumeRows(rows, consumer));
        } catch (DataAccessException e) {
            // The server rejects a value before it returns any row, so the consumer sees none twice.
            execute(attempt.adaptToValues(values, e).orElseThrow(() -> e), values, maxRowCount, consumer);
        }
    }

    /** Returns whether the consumer took all rows. */
    private boolean consumeRows(ResultSet rows, Predicate<Row> consumer) throws SQLException {
        Row row = new CurrentRow(rows);
        while (rows.next()) {
            if (!consumer.test(row)) {
                return false;
            }
        }
        return true;
    }

    private final class CurrentRow implements Row {
        private final ResultSet rows;

        CurrentRow(ResultSet rows) {
            this.rows = rows;
        }

        @Override
        public JsonNode getValue(String column) {
            try {
                return getColumn(column).readValue(rows);
            } catch (SQLException e) {
                throw new DataRetrievalFailureException("Could not read the column " + column, e);
            }
        }

        @Override
        public boolean isCaseInsensitive(String column) {
            return getColumn(column).type() == SqlColumn.Type.CASE_INSENSITIVE_TEXT;
        }

        private SqlColumn getColumn(String name) {
            return Objects.requireNonNull(columns.get(name));
        }
    }
}
