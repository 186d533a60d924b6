package com.example.lookupagent.tool.sql;

import static com.example.lookupagent.error.InvalidPropertyException.check;

import com.example.lookupagent.error.InvalidPropertyException;
import com.example.lookupagent.security.AgentSecurityProperties;
import com.example.lookupagent.text.Folding;
import com.example.lookupagent.tool.declared.AccessRule;
import com.example.lookupagent.tool.declared.RowReader;
import com.example.lookupagent.tool.declared.RowSource;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Clock;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.CannotGetJdbcConnectionException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.util.Assert;
import org.springframework.util.function.SingletonSupplier;

/** Creates the queries that tools run. Each one is executed once at start-up, so an invalid query never reaches a caller. */
public class Queries {
    private final JdbcTemplate jdbc;
    private final ConnectionLimiter limiter;
    private final Supplier<SqlDialect> dialect;
    private final ZoneId zone;
    private final boolean hasTenants;

    public Queries(JdbcTemplate jdbc, Clock clock, AgentSecurityProperties security) {
        this.jdbc = jdbc;
        this.limiter = new ConnectionLimiter(Objects.requireNonNull(jdbc.getDataSource()));
        this.dialect = SingletonSupplier.of(() -> SqlDialect.detect(jdbc, clock.getZone()))::obtain;
        this.zone = clock.getZone();
        this.hasTenants = security.hasTenants();
    }

    /**
     * Starts building a query.
     *
     * @param source names the query in error messages, usually by its property
     * @param sql a query with named parameters, which may include {@code :customer} and {@code :tenant}
     * @param columns the allowlist: no other column reaches a result
     * @return a builder; call {@code prepare} to finish
     */
    public Select select(String source, String sql, List<String> columns) {
        return new Select(source, sql, columns);
    }

    /** The builder of a {@link Query}. */
    public final class Select {
        private final String property;
        private final List<String> columns;
        private final Set<String> parameterNames;
        private String sql;
        private AccessRule accessRule = new AccessRule.AllRows();
        private int limit = RowReader.MAX_ROWS;

        private Select(String property, String sql, List<String> columns) {
            this.property = property;
            this.sql = new SqlText(Folding.trim(sql)).removeTerminator();
            this.columns = columns;
            try {
                parameterNames = new LinkedHashSet<>(NamedParameters.findNames(sql));
            } catch (DataAccessException e) {
                throw new InvalidPropertyException(property, "cannot be parsed: " + e.getMessage());
            }
        }

        /**
         * Returns only the rows whose owner is the caller's customer. The service compares them, whatever the SQL selects.
         *
         * @param column the owner column, which the query must return
         * @return this builder
         */
        public Select ownedBy(String column) {
            return ownedBy(column, "");
        }

        /**
         * Like {@link #ownedBy(String)}, with an exception for one scope.
         *
         * @param column the owner column, which the query must return
         * @param scopeForAll a caller with this scope sees every owner's rows
         * @return this builder
         */
        public Select ownedBy(String column, String scopeForAll) {
            Assert.hasText(column, "column must not be blank");
            accessRule = AccessRule.of(column, scopeForAll);
            return this;
        }

        /**
         * Makes the query a list. A LIMIT at the end of the SQL is removed, and counts as the page size if it is lower.
         *
         * @param rows the page size
         * @return this builder
         * @throws InvalidPropertyException if the SQL limits its rows in another way, which would make {@code more} wrong
         */
        public Select limit(int rows) {
            limit = rows;
            new SqlText(sql).findTrailingLimit().ifPresent(clause -> {
                limit = Math.min(rows, Integer.parseInt(clause.group(1)));
                sql = sql.substring(0, clause.start());
            });
            for (SqlText.LimitClause clause : new SqlText(sql).findLimitClauses()) {
                check(
                        clause.isInSubquery(),
                        property,
                        "must not contain OFFSET, FETCH FIRST or a computed LIMIT, because the service pages the rows. Use the keys limit and paged instead.");
                check(
                        clause.isSingleRow(),
                        property,
                        "must not limit a subquery to more than one row, because a truncated list would be reported as complete. Use the key limit instead.");
            }
            return this;
        }

        /**
         * Validates the query by executing it with null for every parameter.
         *
         * @param own the names of its string parameters, apart from {@code customer} and {@code tenant}
         * @return the query
         * @throws InvalidPropertyException if the query fails, or does not use exactly these parameters
         */
        public Query prepare(String... own) {
            return prepare(Stream.of(own).collect(Collectors.toMap(name -> name, _ -> Types.VARCHAR)));
        }

        /**
         * Like {@link #prepare(String...)}, for parameters of any type.
         *
         * @param own a constant of {@link Types} for each parameter
         * @return the query
         */
        public Query prepare(Map<String, Integer> own) {
            return new Query(createReader(createRowSource(own)));
        }

        Set<String> getParameterNames() {
            return parameterNames;
        }

        RowReader createReader(RowSource source) {
            return new RowReader(source, columns, accessRule, limit);
        }

        RowSource createRowSource(Map<String, Integer> ownTypes) {
            validateParameters(ownTypes.keySet());
            try {
                SqlStatement statement = prepareWithLimit(ownTypes);
                return new SqlRowSource(statement, limiter, statement.execute(Map.of(), 1, this::findColumns));
            } catch (CannotGetJdbcConnectionException e) {
                throw new InvalidPropertyException(
                        "spring.datasource",
                        "cannot connect: " + e.getMostSpecificCause().getMessage());
            } catch (DataAccessException e) {
                throw new InvalidPropertyException(
                        property,
                        "failed to execute: " + e.getMostSpecificCause().getMessage());
            }
        }

        private void validateParameters(Set<String> ownNames) {
            // A query that ignored its parameter would answer every question with the same row.
            ownNames.forEach(
                    name -> check(parameterNames.contains(name), property, "must use the parameter :" + name + "."));
            for (String name : parameterNames) {
                boolean isDeclared = ownNames.contains(name) || Placeholder.IDENTITY_PARAMETERS.contains(name);
                check(isDeclared, property, "uses :" + name + ", which is not a parameter of this tool.");
            }
            boolean usesTenant = parameterNames.contains(Placeholder.TENANT);
            check(usesTenant || !hasTenants, property, "must use :tenant, because agent.security.tenant-claim is set.");
            check(hasTenants || !usesTenant, property, "uses :tenant, so set agent.security.tenant-claim.");
        }

        private SqlStatement prepareWithLimit(Map<String, Integer> ownTypes) {
            Map<String, Integer> jdbcTypes = new HashMap<>(ownTypes);
            parameterNames.forEach(name -> jdbcTypes.putIfAbsent(name, Types.VARCHAR));
            String limitedSql = sql;

            // A lookup by id may have its own LIMIT, as in "the latest event".
            if (new SqlText(sql).findLimitClauses().stream().allMatch(SqlText.LimitClause::isInSubquery)) {
                limitedSql += "\nlimit :" + SqlStatement.MAX_ROWS_PARAMETER;
                jdbcTypes.put(SqlStatement.MAX_ROWS_PARAMETER, Types.BIGINT);
            }
            return new SqlStatement(jdbc, dialect.get(), dialect.get().prepare(limitedSql, jdbcTypes, property));
        }

        private Map<String, SqlColumn> findColumns(ResultSet rows) throws SQLException {
            List<String> names = new ArrayList<>(columns);
            if (accessRule instanceof AccessRule.OwnRows ownRows) {
                names.add(ownRows.column());
            }
            Map<String, SqlColumn> found = new HashMap<>();
            for (String name : names) {
                found.put(name, SqlColumn.find(name, rows.getMetaData(), zone, property));
            }
            return found;
        }
    }
}
