package com.example.lookupagent.tool.declared;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.lookupagent.text.ArgumentSchema;
import com.example.lookupagent.text.Json;
import com.example.lookupagent.tool.Re2Patterns;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IdFormatTest {
    private static IdFormat createIdFormat(String pattern) {
        return new IdFormat(com.google.re2j.Pattern.compile(pattern));
    }

    private static DeclaredArguments createArguments(String pattern) {
        return new DeclaredArguments(List.of(new ToolParameter.Id("id", createIdFormat(pattern))));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ^[A-Z]-\\d{4}$        | 订单ａ－１０４２到哪了, a1043 pls               | A-1042 A-1043
            ^[A-Z]-\\d{4}$        | A–1042, b - 2001 和 C——3001。(#D-4001's).     | A-1042 B-2001 C-3001 D-4001
            ^[A-Z]-\\d{4}$        | a 2024 order, A-10425 XA-1042 A-104 1A-1042 |
            ^[A-Z]-\\d{4}$        | A-1042B A-1042-7 A-1042.5 Z-A-1042          |
            ^[A-Z]-\\d{4}$        | éA-1042 A-1042_x A-1042²                    |
            ^[A-Z]-\\d{4}$        | a1043@mail.example me@a1043 me+a1043@x      |
            ^W\\d{7}$             | #W2611340 or w2611341?                      | W2611340 W2611341
            ^#W\\d{7}$            | w2611340                                    | #W2611340
            \\d{8}                | order - 12345678, not 123456789             | 12345678
            ^ORD-\\d{4}-\\d{3}$   | ord2027-001 and ORD–2027–002                | ORD-2027-001 ORD-2027-002
            ^[A-Z\\d]{6}$         | please, status of QXZTPL and ab12cd         | QXZTPL AB12CD
            ^ord_[A-Za-z\\d]{4}$  | ord_Ab3x                                    | ord_Ab3x
            ^[a-f\\d]{4}-\\d{4}$  | 3F2A-0001                                   | 3f2a-0001
            """)
    void findsIdsOnlyAtTokenBoundaries(String pattern, String question, String ids) {
        assertThat(createIdFormat(pattern).findIds(question))
                .containsExactly(ids == null ? new String[0] : ids.split(" ", -1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"A-1042", " #a1042", "ａ－１０４２", "A 1042", "\u2068A‑1042\u2069"})
    void normalizesIdVariants(String input) {
        assertThat(createIdFormat("[A-Z]-\\d{4}").parse(input)).contains("A-1042");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"{}", "[]", "{'id':null}", "{'id':1042.5}", "{'id':'A-10425'}", "{'id':'A-1042','owner':'x'}"})
    void rejectsInvalidIdArguments(String arguments) {
        assertThatThrownBy(() -> createArguments("[A-Z]-\\d{4}|1042").parse(Json.parse(arguments.replace('\'', '"'))))
                .isInstanceOf(ArgumentSchema.ViolationException.class);
    }

    @Test
    void findsIdInVeryLongQuestion() {
        assertThat(createIdFormat("(A+)+-\\d").findIds("a-".repeat(10_000) + "1 A-1"))
                .containsExactly("A-1");
    }

    @Test
    void preservesSpaceRequiredByPattern() {
        assertThat(createIdFormat("INV \\d{4}").parse("inv  1042")).contains("INV 1042");
    }

    @Test
    void acceptsIdAsJsonNumber() {
        assertThat(createArguments("\\d+").parse(Json.parse("{\"id\":1874302918273645121}")))
                .isEqualTo(Map.of("id", "1874302918273645121"));
    }

    @Test
    void avoidsCatastrophicBacktrackingAndStackOverflow() {
        assertThat(createIdFormat("^([A-Z0-9]+-?){1,10}\\d$").findIds("9405511899223197428490123456789012345678US"))
                .isEmpty();
        assertThat(Re2Patterns.compile(
                                "cue", "where(.|\\n)*order|\\p{Han}!|в!", com.google.re2j.Pattern.CASE_INSENSITIVE)
                        .matcher("Where " + "x \u1C80".repeat(10_000) + "order")
                        .find())
                .isTrue();
    }

    /** RE2/J before 1.9 loops forever when it compiles a case-insensitive range that includes U+1C80. */
    @Test
    @Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void compilesWideCaseInsensitiveRange() {
        var wideRange = Re2Patterns.compile("cue", "[\\x{100}-\\x{9FFF}]+", com.google.re2j.Pattern.CASE_INSENSITIVE);

        assertThat(wideRange.matches("订单")).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            ^[A-Z]-\\d{4}$              ; true
            ^(?:SF|YT)[\\w-]{6,}\\.x?$  ; true
            `#单[^\\s\\-]+?`            ; true
            (?i)^[a-z]\\d$              ; false
            ^\\p{Lu}\\d$                ; false
            ^A\\-\\d$                   ; false
            ^[\\w-.]+$                  ; false
            ^[[:alpha:]]\\d$            ; false
            \\A\\d+\\z                  ; false
            ^(?P<n>\\d)$                ; false
            ^\\d{,4}$                   ; false
            """)
    void publishesOnlyPortablePatternsInSchema(String pattern, boolean portable) {
        assertThat(new ToolParameter.Id("id", createIdFormat(pattern))
                        .getSchema()
                        .get("pattern"))
                .isEqualTo(portable ? pattern : null);
    }
}
