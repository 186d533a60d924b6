package com.example.lookupagent.extension.http;

import com.example.lookupagent.error.InvalidPropertyException;
import com.example.lookupagent.text.Folding;
import com.example.lookupagent.text.Json;
import com.example.lookupagent.tool.declared.Row;
import com.jayway.jsonpath.JsonPath;
import com.jayway.jsonpath.JsonPathException;
import com.jayway.jsonpath.PathNotFoundException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.NullNode;

/** Finds the rows and their fields in a JSON response, with the tool's JSONPaths. */
final class ResponseMapper {
    private final JsonPath rowsPath;
    private final @Nullable JsonPath morePath;
    private final Map<String, JsonPath> fieldPaths = new HashMap<>();
    private final Set<String> fieldNames;

    /**
     * Compiles the paths.
     *
     * @param fieldNames the tool's columns and its owner
     * @param prefix that of the declaration, for error messages
     */
    ResponseMapper(HttpDeclaration http, Set<String> fieldNames, String prefix) {
        this.rowsPath = compile(http.rows(), prefix + ".rows");
        this.morePath = http.more().isBlank() ? null : compile(http.more(), prefix + ".more");
        this.fieldNames = fieldNames;
        http.fields().forEach((name, path) -> {
            String property = prefix + ".fields." + name;
            InvalidPropertyException.check(
                    fieldNames.contains(name), property, "must be a column or the owner: " + fieldNames + ".");
            fieldPaths.put(name, compile(path, property));
        });
    }

    /** Returns the rows, each as parsed JSON. A path that gives null has none. */
    List<?> findRows(Object body, int status) {
        try {
            return switch (rowsPath.<Object>read(body)) {
                case null -> List.of();
                case List<?> rows -> rows;
                case Object row -> List.of(row);
            };
        } catch (PathNotFoundException e) {
            throw SourceException.unusable(status, "the body has nothing at http.rows");
        }
    }

    /** Throws for a row with none of the fields, such as a maintenance message, which must not count as "not found". */
    Row toRow(@Nullable Object json, int status) {
        if (!(json instanceof Map<?, ?> row) || fieldNames.stream().noneMatch(name -> hasField(row, name))) {
            throw SourceException.unusable(status, "a row has none of the declared fields");
        }
        return column -> {
            Object value = readField(row, column);
            return value == null ? NullNode.getInstance() : Json.MAPPER.valueToTree(value);
        };
    }

    /** APIs signal another page with true, a cursor, a URL or a page number. */
    boolean hasMore(Object body) {
        return morePath != null
                && switch (readOrNull(morePath, body)) {
                    case null -> false;
                    case Boolean flag -> flag;
                    case String text -> !text.isBlank() && !text.equalsIgnoreCase("false");
                    case Number number -> number.doubleValue() > 0;
                    case Collection<?> matches -> !matches.isEmpty();
                    default -> true;
                };
    }

    private boolean hasField(Map<?, ?> row, String name) {
        if (!fieldPaths.containsKey(name)) {
            return row.containsKey(name);
        }
        Object value = readField(row, name);
        return value != null && !(value instanceof List<?> matches && matches.isEmpty());
    }

    private @Nullable Object readField(Map<?, ?> row, String name) {
        JsonPath path = fieldPaths.get(name);
        return path == null ? row.get(name) : readOrNull(path, row);
    }

    private static @Nullable Object readOrNull(JsonPath path, Object json) {
        try {
            return path.read(json);
        } catch (PathNotFoundException e) {
            return path.isDefinite() ? null : List.of();
        }
    }

    private static JsonPath compile(String path, String property) {
        String text = Folding.trim(path);
        InvalidPropertyException.check(text.startsWith("$"), property, "must be a JSONPath that starts with $.");
        try {
            return JsonPath.compile(text);
        } catch (JsonPathException e) {
            throw new InvalidPropertyException(property, "is not a valid JSONPath: " + e.getMessage());
        }
    }
}
