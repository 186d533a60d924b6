package com.example.lookupagent.tool.declared;

import tools.jackson.databind.JsonNode;

/** One row from a {@link RowSource}. It is valid only until the source moves to the next row. */
public interface Row {
    /**
     * Reads one column.
     *
     * @param column one of the declared columns, or the owner column
     * @return the value, or a null node
     */
    JsonNode getValue(String column);

    /**
     * Returns whether the column's type ignores letter case, as PostgreSQL's {@code citext} does.
     *
     * @param column one of the declared columns, or the owner column
     */
    default boolean isCaseInsensitive(String column) {
        return false;
    }
}
