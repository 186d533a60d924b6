package com.example.lookupagent.tool.declared;

import com.example.lookupagent.text.Folding;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.Name;

/**
 * The properties under {@code agent.tools.<name>}, which docs/tools.md describes. The components are the only list of a
 * tool's keys: start-up rejects any other.
 */
public record ToolDeclaration(
        @DefaultValue("") String description,
        @DefaultValue("") String sql,
        @DefaultValue List<String> columns,
        @DefaultValue("") String owner,
        @DefaultValue("") String scope,
        @DefaultValue("") String scopeForAll,
        @Name("public") boolean isPublic,
        @DefaultValue Id id,
        @DefaultValue List<Filter> parameters,
        boolean paged,
        @Nullable Integer limit,
        @DefaultValue("") String cue,
        @DefaultValue List<List<Object>> statusWords,
        @DefaultValue List<String> quote,
        boolean internal,
        @DefaultValue Map<String, Include> include) {
    private static final int DEFAULT_LIMIT = 10;

    /** The id argument of a lookup by id. */
    public record Id(
            @DefaultValue("") String name, @DefaultValue("") String pattern) {}

    /**
     * A second lookup whose result is added to this tool's.
     *
     * @param tool a declared lookup by id
     * @param id the column of this tool that holds the other tool's id, or an array of ids
     */
    public record Include(
            @DefaultValue("") String tool, @DefaultValue("") String id) {}

    /** One of a list's {@code parameters}. */
    public record Filter(
            @DefaultValue("") String name,
            @DefaultValue("") String description,
            @Nullable ParameterType type,
            @DefaultValue List<Object> oneOf,
            boolean required) {}

    public ToolDeclaration {
        owner = Folding.trim(owner);
        scope = Folding.trim(scope);
        scopeForAll = Folding.trim(scopeForAll);
        columns = toDistinctStrings(columns);
        quote = toDistinctStrings(quote);
    }

    /** Returns whether the tool is a list, which is any tool without an id. */
    public boolean isList() {
        return id.name().isBlank() && id.pattern().isBlank();
    }

    public boolean isOwnedList() {
        return isList() && !owner.isEmpty();
    }

    /** Returns the maximum number of rows in a page of the list. */
    public int getPageSize() {
        return Objects.requireNonNullElse(limit, DEFAULT_LIMIT);
    }

    /** Returns the values as trimmed strings, without blanks and duplicates. */
    static List<String> toDistinctStrings(List<?> values) {
        return values.stream()
                .map(value -> Folding.trim(String.valueOf(value)))
                .filter(text -> !text.isEmpty())
                .distinct()
                .toList();
    }
}
