package com.example.lookupagent.tool.sql;

import static java.time.format.DateTimeFormatter.ISO_LOCAL_DATE;
import static java.time.format.DateTimeFormatter.ISO_LOCAL_DATE_TIME;
import static java.time.format.DateTimeFormatter.ISO_OFFSET_DATE_TIME;

import com.example.lookupagent.error.InvalidPropertyException;
import com.example.lookupagent.text.Json;
import com.example.lookupagent.tool.Result;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.jdbc.support.JdbcUtils;
import org.springframework.util.StringUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;

/**
 * A column of a query, and the only place where an SQL value becomes JSON. The column's type decides the conversion, so a
 * string is never parsed as a date.
 *
 * @param zone the time zone in which an instant is formatted
 */
record SqlColumn(String name, Type type, ZoneId zone) {
    enum Type {
        TEXT,
        PADDED_TEXT,
        CASE_INSENSITIVE_TEXT,
        BINARY,
        NUMBER,
        BOOLEAN,
        DATE,
        TIMESTAMP,
        INSTANT,
        JSON,
        ARRAY
    }

    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    /** Finds a column by its label, in any letter case. {@code property} names the query in error messages. */
    static SqlColumn find(String name, ResultSetMetaData metadata, ZoneId zone, String property) throws SQLException {
        List<Type> types = new ArrayList<>();
        for (int index = 1; index <= metadata.getColumnCount(); index++) {
            if (metadata.getColumnLabel(index).equalsIgnoreCase(name)) {
                types.add(getType(metadata, index));
            }
        }
        InvalidPropertyException.check(
                types.size() == 1, property, "must return exactly one column named " + name + ".");
        InvalidPropertyException.check(
                types.getFirst() != Type.BINARY, property, "returns " + name + " as bytes. Select it as text.");
        return new SqlColumn(name, types.getFirst(), zone);
    }

    /** Reads by name, because a column that is added under {@code select *} can change the indexes. */
    JsonNode readValue(ResultSet row) throws SQLException {
        try {
            return readValue(row, row.findColumn(name), type);
        } catch (SQLException | DateTimeException e) {
            // MariaDB and MySQL can store dates such as 2031-04-00.
            if (NestedExceptionUtils.getMostSpecificCause(e) instanceof DateTimeException) {
                return NODES.nullNode();
            }
            throw e;
        }
    }

    /** Drivers report some types under another JDBC code, so the type's name has priority. */
    private static Type getType(ResultSetMetaData metadata, int index) throws SQLException {
        int jdbcType = metadata.getColumnType(index);
        return switch (metadata.getColumnTypeName(index).toLowerCase(Locale.ROOT)) {
            case "timestamptz", "timestamp with time zone" -> Type.INSTANT;
            case "json", "jsonb" -> Type.JSON;
            case "citext" -> Type.CASE_INSENSITIVE_TEXT;
            case "boolean", "bool" -> Type.BOOLEAN;
            case "money", "year", "bit", "uuid" -> Type.TEXT;
            default ->
                switch (jdbcType) {
                    case Types.CHAR, Types.NCHAR -> Type.PADDED_TEXT;
                    case Types.DATE -> Type.DATE;
                    case Types.TIMESTAMP -> Type.TIMESTAMP;
                    case Types.ARRAY -> Type.ARRAY;
                    case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> Type.BINARY;
                    default -> JdbcUtils.isNumeric(jdbcType) ? Type.NUMBER : Type.TEXT;
                };
        };
    }

    private JsonNode readValue(ResultSet row, int index, Type valueType) throws SQLException {
        String text = row.getString(index);
        // JSON has no NaN and no infinity.
        if (text == null || (valueType == Type.NUMBER && (text.endsWith("NaN") || text.endsWith("Infinity")))) {
            return NODES.nullNode();
        }
        // A JSON tree needs many times the memory of its text, so a value that no result can hold is not parsed.
        int maxLength = (valueType == Type.JSON ? 4 : 2) * Result.MAX_BYTES;
        if (text.length() > maxLength) {
            return NODES.stringNode(text.substring(0, maxLength));
        }
        return switch (valueType) {
            case TEXT, CASE_INSENSITIVE_TEXT, BINARY -> NODES.stringNode(text);
            case PADDED_TEXT -> NODES.stringNode(StringUtils.trimTrailingCharacter(text, ' '));
            case NUMBER -> NODES.numberNode(new BigDecimal(text));
            case BOOLEAN -> NODES.booleanNode(row.getBoolean(index));
            case DATE -> formatDate(row.getObject(index, LocalDate.class), ISO_LOCAL_DATE);
            case TIMESTAMP -> formatDate(row.getObject(index, LocalDateTime.class), ISO_LOCAL_DATE_TIME);
            case INSTANT -> formatDate(row.getObject(index, OffsetDateTime.class), ISO_OFFSET_DATE_TIME.withZone(zone));
            case JSON -> Json.MAPPER.readTree(text);
            case ARRAY -> readArray(row.getArray(index));
        };
    }

    /** Drivers return infinity and zero dates as null or as an extreme year. Both mean that there is no date. */
    private static JsonNode formatDate(@Nullable TemporalAccessor time, DateTimeFormatter format) {
        boolean isDate = time != null && time.get(ChronoField.YEAR) > 1 && time.get(ChronoField.YEAR) <= 9999;
        return isDate ? NODES.stringNode(format.format(time)) : NODES.nullNode();
    }

    private JsonNode readArray(Array array) throws SQLException {
        // JDBC returns one row for each element, with its index in column 1 and its value in column 2.
        try (ResultSet elements = array.getResultSet()) {
            Type elementType = getType(elements.getMetaData(), 2);
            ArrayNode values = NODES.arrayNode();
            while (elements.next()) {
                values.add(readValue(elements, 2, elementType));
            }
            return values;
        }
    }
}
