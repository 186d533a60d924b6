package com.example.lookupagent.tool.declared;

import com.example.lookupagent.text.Folding;
import com.example.lookupagent.text.Json;
import com.example.lookupagent.text.PortablePattern;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One argument of a declared tool: its JSON Schema, and the parser for the value that the model passes. */
sealed interface ToolParameter {
    String name();

    ParameterType type();

    boolean required();

    /** Returns the JSON Schema keywords other than {@code type}. */
    Map<String, ?> getSchemaKeywords();

    /** Returns the value to pass to the row source, or empty if the JSON does not match the schema. */
    Optional<?> parse(JsonNode json);

    default Map<String, Object> getSchema() {
        String jsonType = type().getJsonType();
        Map<String, Object> schema = new TreeMap<>(getSchemaKeywords());
        schema.put("type", required() ? jsonType : List.of(jsonType, "null"));
        return schema;
    }

    /** Free text: a search term, or a filter of type {@code text}. It is not normalized here; see {@link ListTool}. */
    record Text(String name, boolean required, String description) implements ToolParameter {
        static final Text SEARCH = new Text("search", false, "A word to look for, or null for everything");

        private static final int MAX_LENGTH = 80;

        @Override
        public ParameterType type() {
            return ParameterType.TEXT;
        }

        @Override
        public Map<String, ?> getSchemaKeywords() {
            return Map.of("description", description, "maxLength", MAX_LENGTH);
        }

        @Override
        public Optional<?> parse(JsonNode json) {
            return json.stringValueOpt().stream()
                    .flatMap(text -> Stream.of(Folding.sanitize(text), Folding.normalizeWhitespace(text)))
                    .filter(text -> text.codePointCount(0, text.length()) <= MAX_LENGTH)
                    .findFirst();
        }
    }

    /** A filter of any type other than {@code text}. */
    record Scalar(String name, ParameterType type, boolean required, String description) implements ToolParameter {
        /** A driver would write out every digit of 1e999999999. */
        private static final int MAX_DIGITS = 38;

        @Override
        public Map<String, ?> getSchemaKeywords() {
            return type == ParameterType.DATE
                    ? Map.of("description", description, "format", "date")
                    : Map.of("description", description);
        }

        @Override
        public Optional<?> parse(JsonNode json) {
            return switch (type) {
                case INTEGER -> parseInteger(json);
                case NUMBER -> json.decimalValueOpt().filter(Scalar::isWithinDigitLimit);
                case DATE -> parseDate(Folding.normalize(json.stringValue("")));
                case BOOLEAN -> json.booleanValueOpt();
                case TEXT -> throw new IllegalStateException("A text parameter must be a ToolParameter.Text");
            };
        }

        /** A result gives an integer beyond 2^53 as a string, so the model may pass it back as one. */
        private static Optional<Long> parseInteger(JsonNode json) {
            JsonNode number = json.stringValue("").matches("-?\\d{16,19}") ? Json.parse(json.stringValue()) : json;
            return number.canConvertToLong() ? Optional.of(number.longValue()) : Optional.empty();
        }

        private static boolean isWithinDigitLimit(BigDecimal number) {
            return number.precision() <= MAX_DIGITS && number.scale() >= -MAX_DIGITS && number.scale() <= MAX_DIGITS;
        }

        private static Optional<LocalDate> parseDate(String text) {
            boolean hasFourDigitYear = text.matches("[1-9].{9}");
            try {
                return hasFourDigitYear ? Optional.of(LocalDate.parse(text)) : Optional.empty();
            } catch (DateTimeParseException e) {
                return Optional.empty();
            }
        }
    }

    /** A filter with {@code one-of}. An exact match has priority over one in another letter case or character width. */
    record Choice(String name, List<String> choices, boolean required, String description) implements ToolParameter {
        @Override
        public ParameterType type() {
            return ParameterType.TEXT;
        }

        @Override
        public Map<String, ?> getSchemaKeywords() {
            List<@Nullable String> values = new ArrayList<>(choices);
            if (!required) {
                values.add(null);
            }
            return Map.of("description", description, "enum", values);
        }

        @Override
        public Optional<?> parse(JsonNode json) {
            String value = json.stringValue("");
            if (choices.contains(value)) {
                return Optional.of(value);
            }
            String key = Folding.key(value);
            return choices.stream()
                    .filter(choice -> Folding.key(choice).equals(key))
                    .findFirst();
        }
    }

    /** A record's id. It may be a JSON number, because that is how a list returns a numeric id. */
    record Id(String name, IdFormat format) implements ToolParameter {
        @Override
        public ParameterType type() {
            return ParameterType.TEXT;
        }

        @Override
        public boolean required() {
            return true;
        }

        @Override
        public Map<String, ?> getSchemaKeywords() {
            String pattern = format.pattern().pattern();
            return PortablePattern.isPortable(pattern) ? Map.of("pattern", pattern) : Map.of();
        }

        @Override
        public Optional<?> parse(JsonNode json) {
            return json.isString() || json.isIntegralNumber() ? format.parse(json.asString()) : Optional.empty();
        }
    }

    /** The query of a document search. It has no maximum length, because prefetch passes the question. */
    record Query() implements ToolParameter {
        static final String NAME = "query";

        @Override
        public String name() {
            return NAME;
        }

        @Override
        public ParameterType type() {
            return ParameterType.TEXT;
        }

        @Override
        public boolean required() {
            return true;
        }

        @Override
        public Map<String, ?> getSchemaKeywords() {
            return Map.of("description", "The words to search for, in the language of the pages");
        }

        @Override
        public Optional<?> parse(JsonNode json) {
            return json.stringValueOpt();
        }
    }

    /** The offset of a page. */
    record Skip() implements ToolParameter {
        static final String NAME = "skip";

        private static final int MAXIMUM = 10_000;

        @Override
        public String name() {
            return NAME;
        }

        @Override
        public ParameterType type() {
            return ParameterType.INTEGER;
        }

        @Override
        public boolean required() {
            return false;
        }

        @Override
        public Map<String, ?> getSchemaKeywords() {
            return Map.of("description", "How many rows to skip", "minimum", 0, "maximum", MAXIMUM);
        }

        @Override
        public Optional<?> parse(JsonNode json) {
            return Optional.of(json.intValue(-1)).filter(offset -> offset >= 0 && offset <= MAXIMUM);
        }
    }
}
