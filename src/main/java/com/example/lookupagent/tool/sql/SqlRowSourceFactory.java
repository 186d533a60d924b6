package com.example.lookupagent.tool.sql;

import com.example.lookupagent.error.InvalidPropertyException;
import com.example.lookupagent.tool.declared.ParameterType;
import com.example.lookupagent.tool.declared.RowReader;
import com.example.lookupagent.tool.declared.RowSource;
import com.example.lookupagent.tool.declared.RowSourceFactory;
import com.example.lookupagent.tool.declared.ToolDeclaration;
import java.sql.Types;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Lazy;
import org.springframework.stereotype.Component;

/** Creates the queries of declared tools. */
@Component
public class SqlRowSourceFactory implements RowSourceFactory {
    private static final String SEARCH = "search";

    private final Queries queries;

    public SqlRowSourceFactory(@Lazy Queries queries) {
        this.queries = queries;
    }

    @Override
    public String getKey() {
        return "sql";
    }

    @Override
    public boolean supports(String prefix, ToolDeclaration declaration) {
        return !declaration.sql().isBlank();
    }

    @Override
    public Set<String> getVariableNames(String prefix, ToolDeclaration declaration) {
        return select(prefix, declaration).getParameterNames();
    }

    @Override
    public RowReader createReader(
            String prefix, ToolDeclaration declaration, Map<String, ParameterType> parameterTypes) {
        Queries.Select select = select(prefix, declaration);
        // Otherwise the query would scan every owner's rows to find the caller's.
        InvalidPropertyException.check(
                !declaration.isOwnedList() || select.getParameterNames().contains(Placeholder.CUSTOMER),
                prefix + ".sql",
                "must use :customer, because the list has an owner.");
        if (!declaration.owner().isEmpty()) {
            select.ownedBy(declaration.owner(), declaration.scopeForAll());
        }
        if (declaration.isList()) {
            select.limit(declaration.getPageSize());
        }
        Map<String, Integer> jdbcTypes = new HashMap<>();
        parameterTypes.forEach((name, type) -> jdbcTypes.put(name, toJdbcType(type)));
        RowSource source = select.createRowSource(jdbcTypes);
        return select.createReader((arguments, caller, maxRowCount, consumer) ->
                source.fetchRows(addSearchPattern(arguments), caller, maxRowCount, consumer));
    }

    private Queries.Select select(String prefix, ToolDeclaration declaration) {
        return queries.select(prefix + ".sql", declaration.sql(), declaration.columns());
    }

    /** Replaces the search term with a LIKE pattern, in which the term's own wildcards are escaped. */
    private static Map<String, ?> addSearchPattern(Map<String, ?> arguments) {
        Map<String, @Nullable Object> values = new HashMap<>(arguments);
        if (values.containsKey(SEARCH)) {
            String term = Objects.toString(values.get(SEARCH), "");
            values.put(SEARCH, "%" + term.replaceAll("[\\\\%_]", "\\\\$0") + "%");
        }
        return values;
    }

    private static int toJdbcType(ParameterType type) {
        return switch (type) {
            case TEXT -> Types.VARCHAR;
            case INTEGER -> Types.BIGINT;
            case NUMBER -> Types.NUMERIC;
            case DATE -> Types.DATE;
            case BOOLEAN -> Types.BOOLEAN;
        };
    }
}
