package com.example.lookupagent.tool.sql;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One use of a named parameter in a query.
 *
 * @param jdbcType a constant of {@link Types}
 * @param converter converts a string for the type that the database expects here; empty if the type cannot hold it
 * @param isCompared whether this is a direct operand of a comparison, where null matches no row
 */
record Placeholder(String name, int jdbcType, Function<String, Optional<String>> converter, boolean isCompared) {
    static final String CUSTOMER = "customer";
    static final String TENANT = "tenant";

    /** The parameters that identify the caller. They must be compared exactly. */
    static final Set<String> IDENTITY_PARAMETERS = Set.of(CUSTOMER, TENANT);

    Placeholder withType(int otherType) {
        return new Placeholder(name, otherType, converter, isCompared);
    }

    Placeholder withConverter(Function<String, Optional<String>> otherConverter) {
        return new Placeholder(name, jdbcType, otherConverter, isCompared);
    }

    /** Returns whether the value cannot be bound here without changing the query's meaning, so that no row matches. */
    boolean rejects(@Nullable Object value) {
        return !isCompared
                && value instanceof String text
                && converter.apply(text).isEmpty();
    }

    /** Returns whether this placeholder sends a string, and not null or another type, for these values. */
    boolean bindsString(Map<String, ?> values) {
        return values.get(name) instanceof String text && converter.apply(text).isPresent();
    }

    void bind(PreparedStatement statement, int index, @Nullable Object value) throws SQLException {
        switch (value) {
            case null -> statement.setNull(index, jdbcType);
            case String text -> statement.setObject(index, converter.apply(text).orElse(null), jdbcType);
            default -> statement.setObject(index, value);
        }
    }
}
