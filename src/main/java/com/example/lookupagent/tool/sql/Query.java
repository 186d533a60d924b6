package com.example.lookupagent.tool.sql;

import com.example.lookupagent.security.Caller;
import com.example.lookupagent.tool.Result;
import com.example.lookupagent.tool.declared.RowReader;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/**
 * A validated query for a Java tool. It returns only the listed columns of the rows that the caller may see. Each method
 * takes the values of the query's own parameters, and throws a {@code DataAccessException} if the query fails.
 */
public final class Query {
    private final RowReader reader;

    Query(RowReader reader) {
        this.reader = reader;
    }

    /**
     * Finds a single row. Identical rows count once, and different rows fail the lookup.
     *
     * @param parameters the values of the parameters that were passed to {@code prepare}
     * @param caller supplies {@code :customer} and {@code :tenant}
     * @return the row's columns, which are null if there is no row
     */
    public Result one(Map<String, ?> parameters, Caller caller) {
        return reader.readOne(parameters, caller);
    }

    /**
     * Finds one page of rows.
     *
     * @param parameters the values of the parameters that were passed to {@code prepare}, and optionally {@code skip}
     * @param caller supplies {@code :customer} and {@code :tenant}
     * @return {@code rows} and {@code more}
     */
    public Result list(Map<String, ?> parameters, Caller caller) {
        return reader.readList(parameters, caller);
    }

    /**
     * Finds all distinct rows.
     *
     * @param parameters the values of the parameters that were passed to {@code prepare}
     * @param caller supplies {@code :customer} and {@code :tenant}
     * @return the rows, in the query's order
     * @throws Result.TooLarge if they exceed the limits of a result
     */
    public List<ObjectNode> rows(Map<String, ?> parameters, Caller caller) {
        return reader.readDistinctRows(parameters, caller);
    }
}
