package com.example.lookupagent.tool.declared;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.text.ArgumentSchema;
import com.example.lookupagent.text.Json;
import com.google.re2j.Pattern;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ToolParameterTest {
    private static ToolParameter createFilter(String name, ParameterType type, boolean required, String description) {
        return type == ParameterType.TEXT
                ? new ToolParameter.Text(name, required, description)
                : new ToolParameter.Scalar(name, type, required, description);
    }

    private static String parseValue(ToolParameter parameter, String value) {
        try {
            return Json.write(new DeclaredArguments(List.of(parameter))
                    .parse(Json.parse("{\"" + parameter.name() + "\":" + value.replace('\'', '"') + "}"))
                    .get(parameter.name()));
        } catch (ArgumentSchema.ViolationException e) {
            return "violation";
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            TEXT    | ' Ｍug（大） '           | "Ｍug（大）"
            TEXT    | ' '                    | null
            TEXT    | 7                      | violation
            INTEGER | -7                     | -7
            INTEGER | '1874302918273645121'  | 1874302918273645121
            INTEGER | '7'                    | violation
            INTEGER | 7.5                    | violation
            INTEGER | 9223372036854775808    | violation
            NUMBER  | 7.50                   | 7.50
            NUMBER  | 1e38                   | 1E+38
            NUMBER  | 1e39                   | violation
            NUMBER  | 1e-38                  | 1E-38
            NUMBER  | 1e-39                  | violation
            NUMBER  | '7'                    | violation
            DATE    | '２０２７－01-09'         | "2027-01-09"
            DATE    | '2027-02-29'           | violation
            DATE    | '0000-01-01'           | violation
            DATE    | '+12027-01-09'         | violation
            BOOLEAN | false                  | false
            BOOLEAN | 'false'                | violation
            BOOLEAN | null                   | null
            """)
    void parsesValueByParameterType(ParameterType type, String value, String expected) {
        assertThat(parseValue(createFilter("p", type, false, "P"), value)).isEqualTo(expected);
    }

    @Test
    void enforcesLengthRangeAndRequiredConstraints() {
        assertThat(Stream.of(80, 81)
                        .map(length -> parseValue(ToolParameter.Text.SEARCH, "'" + "📦".repeat(length) + "'")
                                .equals("violation")))
                .containsExactly(false, true);
        assertThat(Stream.of("-1", "0", "10000", "10001").map(skip -> parseValue(new ToolParameter.Skip(), skip)))
                .containsExactly("violation", "0", "10000", "violation");
        assertThat(parseValue(createFilter("p", ParameterType.TEXT, true, "P"), "' '"))
                .isEqualTo("violation");
    }

    @Test
    void prefersExactChoiceOverNormalizedMatch() {
        ToolParameter size = new ToolParameter.Choice("size", List.of("xl", "XL", "In stock"), false, "Size");

        assertThat(Stream.of("'XL'", "'ＩＮ  stock'", "'s'", "1", "'Xl'").map(input -> parseValue(size, input)))
                .containsExactly("\"XL\"", "\"In stock\"", "violation", "violation", "\"xl\"");
    }

    @Test
    void acceptsIdAsStringOrInteger() {
        ToolParameter id = new ToolParameter.Id("id", new IdFormat(Pattern.compile("[\\d.]+|true")));

        assertThat(Stream.of("'7'", "7", "7.5", "true").map(input -> parseValue(id, input)))
                .containsExactly("\"7\"", "\"7\"", "violation", "violation");
    }

    @Test
    void generatesStrictSchemaWithNullableOptionalParameters() {
        var arguments = new DeclaredArguments(List.of(
                new ToolParameter.Choice("a", List.of("x"), false, "A"),
                createFilter("b", ParameterType.DATE, true, "B"),
                createFilter("c", ParameterType.NUMBER, false, "C")));

        assertThat(Json.write(arguments.getJsonSchema()).replace('"', '\''))
                .isEqualTo(
                        "{'additionalProperties':false,'properties':{'a':{'description':'A','enum':['x',null],'type':['string','null']},"
                                + "'b':{'description':'B','format':'date','type':'string'},'c':{'description':'C','type':['number','null']}},"
                                + "'required':['a','b','c'],'type':'object'}");
    }
}
