package com.example.lookupagent.tool.declared;

import static com.example.lookupagent.error.InvalidPropertyException.check;
import static com.example.lookupagent.error.InvalidPropertyException.requireValue;

import com.example.lookupagent.error.InvalidPropertyException;
import com.example.lookupagent.text.Folding;
import com.example.lookupagent.tool.Re2Patterns;
import com.example.lookupagent.tool.ToolExecutor;
import com.example.lookupagent.tool.ToolRegistry;
import com.google.re2j.Pattern;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;

/** Validates one {@link ToolDeclaration} and creates its tool. Each error names the property to change. */
final class DeclaredToolFactory {
    private static final Set<String> RESERVED_PARAMETERS = Set.of("id", "search", "skip", "customer", "tenant");
    private static final Set<String> RESERVED_FIELDS = Set.of("found", "error");
    private static final String IDENTIFIER = "\\w{1,64}";

    private final String name;
    private final String prefix;
    private final ToolDeclaration declaration;
    private final RowSourceFactory rowSources;

    DeclaredToolFactory(String name, ToolDeclaration declaration, List<RowSourceFactory> factories) {
        this.name = name;
        this.prefix = ToolRegistry.getPropertyPrefix(name);
        this.declaration = declaration;
        List<RowSourceFactory> matching = factories.stream()
                .filter(factory -> factory.supports(prefix, declaration))
                .toList();
        List<String> keys = factories.stream().map(RowSourceFactory::getKey).toList();
        check(
                matching.size() == 1,
                prefix,
                "must have exactly one of " + keys + ". To replace a built-in tool's sql, set it to ''.");
        this.rowSources = matching.getFirst();
    }

    /** {@code includeTargets} has the lookups by id that this tool may include, by property prefix. */
    DeclaredTool createTool(Map<ConfigurationPropertyName, LookupByIdTool> includeTargets, ToolExecutor executor) {
        requireValue(prefix + ".description", declaration.description());
        if (rowSources.isDocumentSearch()) {
            return createSearchTool();
        }
        check(!declaration.columns().isEmpty(), prefix + ".columns", "is required.");
        check(
                declaration.columns().containsAll(declaration.quote()),
                prefix + ".quote",
                "may name only " + declaration.columns() + ".");
        validateAccess();
        validateStatusWords();
        return declaration.isList()
                ? createListTool()
                : createLookupByIdTool(new IncludedLookups(resolveIncludes(includeTargets), executor));
    }

    private List<IncludedLookups.Entry> resolveIncludes(Map<ConfigurationPropertyName, LookupByIdTool> targets) {
        List<IncludedLookups.Entry> entries = new ArrayList<>();
        declaration.include().forEach((field, include) -> {
            String property = prefix + ".include." + field;
            String idColumn = Folding.trim(include.id());
            boolean isNameTaken = RESERVED_FIELDS.contains(field)
                    || declaration.columns().contains(field)
                    || field.equals(declaration.id().name());
            check(!isNameTaken, property, "must not have the name of a column, of the id, or found or error.");
            check(
                    declaration.columns().contains(idColumn),
                    property + ".id",
                    "must be one of " + declaration.columns() + ".");
            LookupByIdTool target =
                    targets.get(ConfigurationPropertyName.adapt("agent.tools." + Folding.trim(include.tool()), '.'));
            if (target == null) {
                throw new InvalidPropertyException(
                        property + ".tool",
                        "must name an enabled, declared lookup by id that has no include of its own.");
            }
            entries.add(new IncludedLookups.Entry(field, idColumn, target));
        });
        return entries;
    }

    private void validateAccess() {
        boolean hasOwner = !declaration.owner().isEmpty();
        boolean isRestricted = hasOwner || !declaration.scope().isEmpty();
        check(
                !declaration.internal() || !(isRestricted || declaration.isPublic()),
                prefix + ".internal",
                "must not be combined with an owner, a scope or public.");
        check(
                isRestricted || declaration.isPublic() || declaration.internal(),
                prefix,
                "must have an owner or a scope, or be public.");
        check(
                !isRestricted || !declaration.isPublic(),
                prefix + ".public",
                "must not be combined with an owner or a scope.");
        check(declaration.scopeForAll().isEmpty() || hasOwner, prefix + ".scope-for-all", "requires an owner.");
    }

    private void validateStatusWords() {
        String property = prefix + ".status-words";
        for (List<Object> words : declaration.statusWords()) {
            boolean hasBlank =
                    words.isEmpty() || words.stream().map(String::valueOf).anyMatch(Folding::isBlank);
            check(!hasBlank, property, "must be a list of lists, each a stored value followed by its synonyms.");
            boolean hasBoolean = words.stream().anyMatch(Boolean.class::isInstance);
            check(
                    !hasBoolean,
                    property,
                    "contains a word such as NO, which YAML parses as a boolean. Put it in quotes.");
        }
    }

    private DeclaredTool createLookupByIdTool(IncludedLookups includedLookups) {
        String onlyForLists = "is for a list, and this tool has an id.";
        check(declaration.limit() == null, prefix + ".limit", onlyForLists);
        check(declaration.cue().isBlank(), prefix + ".cue", onlyForLists);
        check(declaration.parameters().isEmpty(), prefix + ".parameters", onlyForLists);
        check(!declaration.paged(), prefix + ".paged", onlyForLists);

        String argumentName = Folding.trim(declaration.id().name());
        check(
                argumentName.matches(IDENTIFIER),
                prefix + ".id.name",
                "must consist of 1 to 64 letters, digits and underscores.");
        boolean usesReservedField =
                RESERVED_FIELDS.contains(argumentName) || !Collections.disjoint(RESERVED_FIELDS, declaration.columns());
        check(
                !usesReservedField,
                prefix,
                "must not have a column or an id named found or error. Use an alias in the query.");

        String patternProperty = prefix + ".id.pattern";
        Pattern pattern = Re2Patterns.compile(
                patternProperty, requireValue(patternProperty, declaration.id().pattern()), 0);
        var idParameter = new ToolParameter.Id(argumentName, new IdFormat(pattern));
        RowReader reader =
                rowSources.createReader(prefix, declaration, Map.of(LookupByIdTool.ID_VARIABLE, ParameterType.TEXT));
        return new LookupByIdTool(name, declaration, idParameter, reader, includedLookups);
    }

    private DeclaredTool createSearchTool() {
        boolean hasRecordKeys = !declaration.isList()
                || declaration.paged()
                || declaration.internal()
                || !declaration.owner().isEmpty()
                || !declaration.include().isEmpty()
                || Stream.of(
                                declaration.columns(),
                                declaration.parameters(),
                                declaration.quote(),
                                declaration.statusWords())
                        .anyMatch(values -> !values.isEmpty());
        check(
                !hasRecordKeys,
                prefix,
                "searches documents, so it may have only description, public, scope, cue and limit besides "
                        + rowSources.getKey() + ".");
        validateAccess();
        validateLimit();
        Pattern cue = compileCue(List.of());
        return new SearchTool(
                name,
                declaration,
                cue,
                rowSources.createReader(prefix, declaration, Map.of(ToolParameter.Query.NAME, ParameterType.TEXT)));
    }

    private void validateLimit() {
        int pageSize = declaration.getPageSize();
        check(
                pageSize >= 1 && pageSize <= RowReader.MAX_ROWS,
                prefix + ".limit",
                "must be from 1 to " + RowReader.MAX_ROWS + ".");
    }

    private DeclaredTool createListTool() {
        String onlyForLookupsById = "is for a lookup by id, and this tool is a list.";
        check(!declaration.internal(), prefix + ".internal", onlyForLookupsById);
        check(declaration.include().isEmpty(), prefix + ".include", onlyForLookupsById);
        validateLimit();
        Set<String> variables = rowSources.getVariableNames(prefix, declaration);

        List<ToolParameter> parameters = new ArrayList<>();
        if (variables.contains(ToolParameter.Text.SEARCH.name())) {
            parameters.add(ToolParameter.Text.SEARCH);
        }
        for (int index = 0; index < declaration.parameters().size(); index++) {
            parameters.add(createFilter(
                    prefix + ".parameters[" + index + "]",
                    declaration.parameters().get(index)));
        }
        Map<String, ParameterType> types = new HashMap<>();
        parameters.forEach(parameter -> types.put(parameter.name(), parameter.type()));
        check(types.size() == parameters.size(), prefix + ".parameters", "contains a duplicate name.");
        if (declaration.paged()) {
            parameters.add(new ToolParameter.Skip());
        }
        Pattern cue = compileCue(parameters);
        return new ListTool(name, declaration, parameters, cue, rowSources.createReader(prefix, declaration, types));
    }

    private @Nullable Pattern compileCue(List<ToolParameter> parameters) {
        if (declaration.cue().isBlank()) {
            return null;
        }
        check(
                parameters.stream().noneMatch(ToolParameter::required),
                prefix + ".cue",
                "cannot prefetch a list that has a required parameter.");
        return Re2Patterns.compile(prefix + ".cue", declaration.cue(), Pattern.CASE_INSENSITIVE);
    }

    private static ToolParameter createFilter(String property, ToolDeclaration.Filter filter) {
        String name = Folding.trim(filter.name());
        String description = Folding.trim(filter.description());
        ParameterType type = filter.type();
        boolean isValidName = name.matches(IDENTIFIER) && !RESERVED_PARAMETERS.contains(name.toLowerCase(Locale.ROOT));
        check(
                isValidName,
                property + ".name",
                "must be an identifier other than id, search, skip, customer and tenant.");
        check(!description.isEmpty(), property + ".description", "is required.");
        check((type == null) != filter.oneOf().isEmpty(), property, "must have either a type or one-of.");
        check(
                filter.oneOf().stream().allMatch(String.class::isInstance),
                property + ".one-of",
                "contains a value such as 01 or NO, which YAML does not parse as a string. Put it in quotes.");
        return switch (type) {
            case null ->
                new ToolParameter.Choice(
                        name, ToolDeclaration.toDistinctStrings(filter.oneOf()), filter.required(), description);
            case TEXT -> new ToolParameter.Text(name, filter.required(), description);
            default -> new ToolParameter.Scalar(name, type, filter.required(), description);
        };
    }
}
