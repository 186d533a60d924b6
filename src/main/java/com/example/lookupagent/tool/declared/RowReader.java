package com.example.lookupagent.tool.declared;

import com.example.lookupagent.security.Caller;
import com.example.lookupagent.text.Json;
import com.example.lookupagent.tool.Result;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedCollection;
import java.util.function.Supplier;
import org.springframework.dao.support.DataAccessUtils;
import org.springframework.util.Assert;
import tools.jackson.databind.node.ObjectNode;

/** Turns the rows of any {@link RowSource} into results. It applies the owner check, the allowlist, paging and size limits. */
public final class RowReader {
    /** The maximum number of rows in a result. */
    public static final int MAX_ROWS = 100;

    /** Leaves space for the fields around a list's rows. */
    static final int MAX_ROWS_BYTES = Result.MAX_BYTES - 64;

    /** The maximum number of rows to scan for one page, including other owners' rows and duplicates. */
    private static final int MAX_SCANNED_ROWS = 10_000;

    private final RowSource source;
    private final List<String> columns;
    private final AccessRule accessRule;
    private final int limit;

    /**
     * Creates a reader.
     *
     * @param columns the allowlist: no other column reaches a result
     * @param limit the maximum number of rows in a list
     */
    public RowReader(RowSource source, List<String> columns, AccessRule accessRule, int limit) {
        this.source = source;
        this.columns = columns;
        this.accessRule = accessRule;
        this.limit = limit;
    }

    boolean isAvailableTo(Caller caller) {
        return source.isAvailableTo(caller);
    }

    /** Returns the columns of the single row, which are null if there is none. Throws if there are different rows. */
    public Result readOne(Map<String, ?> arguments, Caller caller) {
        ObjectNode row = DataAccessUtils.singleResult(readDistinctRows(arguments, caller));
        if (row != null) {
            return new Result(true, row);
        }
        ObjectNode nullColumns = Json.createObject();
        columns.forEach(nullColumns::putNull);
        return new Result(false, nullColumns);
    }

    /** Returns one page as {@code rows} and {@code more}. The argument {@code skip} is the page's offset. */
    public Result readList(Map<String, ?> arguments, Caller caller) {
        Page page = readPage(arguments, caller, ArrayList::new);
        ObjectNode fields = Json.createObject();
        fields.putArray("rows").addAll(page.rows);
        return new Result(!page.rows.isEmpty(), fields.put("more", page.hasMore));
    }

    /** Returns all rows without duplicates, which a join can produce. Throws if they exceed the limits of a result. */
    public List<ObjectNode> readDistinctRows(Map<String, ?> arguments, Caller caller) {
        Page page = readPage(arguments, caller, LinkedHashSet::new);
        if (page.hasMore) {
            throw new Result.TooLarge();
        }
        return List.copyOf(page.rows);
    }

    private Page readPage(Map<String, ?> arguments, Caller caller, Supplier<SequencedCollection<ObjectNode>> newRows) {
        int requestedOffset = arguments.get(ToolParameter.Skip.NAME) instanceof Number skip ? skip.intValue() : 0;
        int offset = source.appliesOffset() ? 0 : requestedOffset;
        // One row over the limit shows whether there are more. If rows were dropped, a second fetch reads further.
        for (int rowCount : List.of(limit + 1, MAX_SCANNED_ROWS)) {
            var page = new Page(caller, offset, newRows.get());
            RowSource.Remainder remainder = source.fetchRows(arguments, caller, offset + rowCount, page::add);
            // The source's offset counts other owners' rows too, so the page would repeat earlier ones.
            Assert.state(
                    offset == requestedOffset || !page.hasDroppedRows,
                    "A source that applies skip returned another owner's rows");
            page.hasMore |= remainder == RowSource.Remainder.MORE;
            if (page.hasMore && page.rows.isEmpty()) {
                break; // "Not found" would be wrong.
            }
            if (page.hasMore || remainder == RowSource.Remainder.NONE) {
                return page;
            }
        }
        throw new Result.TooLarge();
    }

    /** Collects one page. The offset counts only the rows that the caller may see, so the source cannot apply it. */
    private final class Page {
        private final Caller caller;
        private final SequencedCollection<ObjectNode> rows;
        private int remainingOffset;
        private boolean hasDroppedRows;
        private int byteCount;
        private boolean hasMore;

        Page(Caller caller, int offset, SequencedCollection<ObjectNode> rows) {
            this.caller = caller;
            this.remainingOffset = offset;
            this.rows = rows;
        }

        /** Returns false once the page is full. */
        boolean add(Row row) {
            if (!accessRule.permits(caller, row)) {
                hasDroppedRows = true;
                return true;
            }
            if (remainingOffset > 0) {
                remainingOffset--;
                return true;
            }
            ObjectNode json = Json.createObject();
            columns.forEach(column -> json.set(column, Json.toJavaScriptSafe(row.getValue(column))));
            if (rows.add(json)) {
                byteCount += Json.countBytes(json) + 1;
            }
            if (byteCount > MAX_ROWS_BYTES || rows.size() > limit) {
                rows.removeLast();
                hasMore = true;
            }
            return !hasMore;
        }
    }
}
