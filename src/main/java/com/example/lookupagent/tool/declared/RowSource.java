package com.example.lookupagent.tool.declared;

import com.example.lookupagent.security.Caller;
import java.util.Map;
import java.util.function.Predicate;

/** Fetches the rows of one tool. {@link RowReader} applies the owner check, the allowlist and the limits to them. */
@FunctionalInterface
public interface RowSource {
    /** Whether the source has rows beyond those that it fetched. */
    enum Remainder {
        NONE,
        MORE,
        /** A fetch with a higher {@code maxRowCount} can tell. */
        UNKNOWN
    }

    /**
     * Passes rows to the consumer, in order, until it returns false or no row is left.
     *
     * @param arguments the tool's validated arguments, by name; a value may be null
     * @param caller supplies the customer and the tenant
     * @param maxRowCount the number of rows to request
     * @param consumer returns whether it needs another row
     * @return whether there are further rows
     * @throws RuntimeException if the rows cannot be fetched, which fails the lookup
     */
    Remainder fetchRows(Map<String, ?> arguments, Caller caller, int maxRowCount, Predicate<Row> consumer);

    /**
     * Declares who applies the argument {@code skip}.
     *
     * @return true if the source does, and false if the reader must
     */
    default boolean appliesOffset() {
        return false;
    }

    /**
     * Restricts the tool beyond its scope.
     *
     * @param caller the authenticated caller
     * @return whether the source can fetch rows for this caller
     */
    default boolean isAvailableTo(Caller caller) {
        return true;
    }
}
