package com.example.lookupagent.extension.http;

import com.example.lookupagent.error.InvalidPropertyException;
import com.example.lookupagent.text.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.util.StringUtils;

/** A GraphQL query and the templates of its variables. Values are sent as variables, and never become part of the query. */
final class GraphQlTemplate {
    private static final Pattern STRING_OR_COMMENT =
            Pattern.compile("(?s)\"\"\".*?\"\"\"|\"(?:[^\"\\\\]|\\\\.)*+\"|#[^\\r\\n]*");

    /** An operation starts the document, or follows the closing brace of another definition. */
    private static final Pattern WRITE_OPERATION = Pattern.compile("(?:^|})[\\s,\\uFEFF]*(?:mutation|subscription)\\b");

    private final String query;
    private final Map<String, Object> variables;

    GraphQlTemplate(String query, Map<String, Object> variables, String property) {
        this.query = query;
        this.variables = variables;
        String code = STRING_OR_COMMENT.matcher(query).replaceAll(" ");
        boolean canWrite = WRITE_OPERATION
                .matcher(code)
                .results()
                .map(operation -> code.substring(0, operation.end()))
                .anyMatch(before ->
                        StringUtils.countOccurrencesOf(before, "{") == StringUtils.countOccurrencesOf(before, "}"));
        InvalidPropertyException.check(
                !canWrite,
                property,
                "must be a query. A mutation or a subscription is not allowed, because tools are read-only.");
    }

    Stream<Template> getTemplates() {
        return findTemplates(variables);
    }

    byte[] createBody(Map<String, ?> values) {
        return Json.MAPPER.writeValueAsBytes(
                Map.of("query", query, "variables", expand(variables, values).orElse(Map.of())));
    }

    private static Stream<Template> findTemplates(Object value) {
        return switch (value) {
            case String text -> Stream.of(new Template(text));
            case Map<?, ?> object -> object.values().stream().flatMap(GraphQlTemplate::findTemplates);
            default -> Stream.empty();
        };
    }

    /**
     * A template that is a single variable keeps that value's JSON type. A null value is omitted, and so is an object or list
     * that is then empty, because a server may take {@code {state: {eq: null}}} for a filter that matches nothing.
     */
    private static Optional<Object> expand(Object value, Map<String, ?> values) {
        return switch (value) {
            case String text -> {
                var template = new Template(text);
                yield template.asSingleVariable()
                        .<Object>map(values::get)
                        .or(() -> template.expand(values, UnaryOperator.identity()));
            }
            case Map<?, ?> object -> {
                Map<Object, Object> fields = new LinkedHashMap<>();
                object.forEach(
                        (name, field) -> expand(field, values).ifPresent(expanded -> fields.put(name, expanded)));
                // Spring binds a YAML list as a map whose keys are its indexes.
                Object expanded = object.containsKey("0") ? List.copyOf(fields.values()) : fields;
                yield fields.isEmpty() ? Optional.empty() : Optional.of(expanded);
            }
            default -> Optional.of(value);
        };
    }
}
