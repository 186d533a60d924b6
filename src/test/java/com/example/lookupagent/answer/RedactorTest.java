package com.example.lookupagent.answer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.lookupagent.security.Caller;
import com.example.lookupagent.support.TextFuzzer;
import com.example.lookupagent.tool.Result;
import com.example.lookupagent.tool.Tool;
import com.example.lookupagent.tool.ToolRegistry;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.validator.routines.checkdigit.CheckDigitException;
import org.apache.commons.validator.routines.checkdigit.LuhnCheckDigit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RedactorTest {
    private static final Caller CALLER = new Caller("ada", "ada", Set.of());

    record OrderId(String id) {}

    /** Names every id that has the prefix ORD-. */
    private static final class LookupLongOrder extends Tool<OrderId> {
        LookupLongOrder() {
            super("lookup_long_order", "An order.", OrderId.class);
        }

        @Override
        public boolean isOfferedTo(Caller caller) {
            return true;
        }

        @Override
        public Result run(OrderId arguments, Caller caller) {
            return Result.NOT_FOUND;
        }

        @Override
        public List<OrderId> named(String question) {
            return Pattern.compile("ORD-\\d+")
                    .matcher(question)
                    .results()
                    .map(id -> new OrderId(id.group()))
                    .toList();
        }
    }

    private static final ToolRegistry TOOLS = new ToolRegistry(List.of(new LookupLongOrder()), Set.of());

    private static String redact(String text, RedactionProperties properties) {
        Question redacted = new Redactor(properties, TOOLS).redact(new Question(text, null, null, text, null), CALLER);
        assertThat(redacted.context()).isEqualTo(redacted.question());
        return redacted.question();
    }

    private static String redact(String text) {
        return redact(text, new RedactionProperties(true, Map.of()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            卡号４１１１　１１１１　１１１１　１１１１，谢谢             | 卡号#，谢谢
            card4111-1111–1111 - 1111.                    | card#.
            4111.1111.1111.1111                           | #
            T-1042 4111 1111 1111 1111 12/29 123          | T-1042 # 12/29 123
            5555555555554444 378282246310005              | # #
            3782 822463 10005 or 41111111 11111111        | # or #
            ORD-4111111111111111 by 5555555555554444      | ORD-4111111111111111 by #
            4111 1111 1111 1112                           | 4111 1111 1111 1112
            9400 4111 1111 1111 1111 22                   | 9400 4111 1111 1111 1111 22
            1Z4111111111111111 or 41111111111111110000    | 1Z4111111111111111 or 41111111111111110000
            """)
    void masksOnlyCardNumbers(String text, String expected) {
        assertThat(redact(text)).isEqualTo(expected.replace("#", "[card number]"));
    }

    @ParameterizedTest
    @CsvSource({
        "4, 16",
        "4, 19",
        "51, 16",
        "2221, 16",
        "2200, 16",
        "34, 15",
        "36, 14",
        "3530, 16",
        "6011, 16",
        "65, 16",
        "62, 16",
        "62, 17",
        "62, 19"
    })
    void masksEveryGeneratedCardInEachNotation(String prefix, int length) throws CheckDigitException {
        var random = new Random(length);
        for (String separator : List.of("", " ", "-", "\u00A0", "\u200B", "\r\n")) {
            String body = prefix
                    + random.ints(length - prefix.length() - 1, 0, 10)
                            .mapToObj(Integer::toString)
                            .collect(Collectors.joining());
            String card = (body + LuhnCheckDigit.LUHN_CHECK_DIGIT.calculate(body))
                    .replaceAll("\\d{4}(?=\\d)", "$0" + separator);

            assertThat(redact("Paid with " + card + ", twice")).isEqualTo("Paid with [card number], twice");
        }
    }

    @Test
    void masksACardAfterAnyText() {
        TextFuzzer.fuzzParser(
                List.of("Order 1042, ４１１１ 12/29", "9400 1118 9922 3100 0012", "1Z 5555-5555.4444"),
                text -> assertThat(redact(text + ", 4111 1111 1111 1111")).endsWith(", [card number]"));
    }

    @Test
    void appliesConfiguredPatternsInAnyCaseAndWidth() {
        var properties = new RedactionProperties(false, Map.of("id-card", "\\d{17}[\\dX]"));

        assertThat(redact("😀 １１０１０５19491231002x，4111111111111111", properties))
                .isEqualTo("😀 [id-card]，4111111111111111");
        assertThatThrownBy(() -> redact("a", new RedactionProperties(true, Map.of("any", "x*"))))
                .hasMessageContaining("agent.redaction.patterns.any must not match an empty string");
    }
}
