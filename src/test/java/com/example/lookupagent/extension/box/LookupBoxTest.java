package com.example.lookupagent.extension.box;

import static com.example.lookupagent.support.StubResponse.call;
import static com.example.lookupagent.support.StubResponse.textResponse;
import static com.example.lookupagent.support.StubResponse.toolCallResponse;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.support.Client;
import com.example.lookupagent.support.RunningService;
import com.example.lookupagent.support.ServiceTest;
import com.example.lookupagent.support.StubResponse;
import com.example.lookupagent.support.TestSettings;
import com.example.lookupagent.text.Json;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LookupBoxTest extends ServiceTest {
    private static final RunningService service = RunningService.start(
            TestSettings.withFixture("http://127.0.0.1:" + model.port(), database.port(), issuer).stream()
                    .filter(setting -> !setting.contains("lookup-box"))
                    .toList());

    private final Client reader = caller(service, "customer-1", "boxes:read");

    private static StubResponse.Call createBoxCall(String name) {
        return call("lookup_box", Json.write(Map.of("item_name", name)));
    }

    @BeforeAll
    static void insertEdgeCaseNames() {
        database.run(
                "insert into boxes values ('收纳盒（大）', '地下室'), ('Twin', 'left'), ('TWIN', 'right'), ('Straße', 'outside'),"
                        + " ('Dad''s tools', 'shed'), ('Mum’s wool', 'loft'), ('Box A-1', 'one'), ('Box A–2', 'two'), (E'Box R\\r\\u200B', 'cellar'),"
                        + " ('Box 11', 'attic'), ('Box 2 2', 'porch'), ('Pair', 'hall'), ('PAIR', 'hall')");
    }

    @Test
    void normalizesNameAndDeduplicatesLookups() {
        model.enqueue(
                toolCallResponse(
                        createBoxCall(" 收纳盒 ａ "),
                        createBoxCall("\uFEFF收纳盒A"),
                        createBoxCall("box\u00A0c"),
                        createBoxCall("收纳盒(大)"),
                        createBoxCall("straße")),
                textResponse("Done."));

        assertThat(reader.ask("?").assertAnswered().body().findValuesAsString("location"))
                .containsExactly("二号架上层", "Rack 5, top shelf", "地下室", "outside");
    }

    @Test
    void bindsSqlAndSpecialCharactersAsData() {
        model.enqueue(
                toolCallResponse(
                        createBoxCall("' or '1'='1"),
                        createBoxCall("%"),
                        createBoxCall("a\0b"),
                        createBoxCall("📦".repeat(80))),
                textResponse("Done."));

        assertThat(reader.ask("?").assertAnswered().body().findValues("result"))
                .hasSize(4)
                .containsOnly(json("{'found':false,'location':null}"));
    }

    @Test
    void prefersExactSpellingAndFailsIfAmbiguous() {
        model.enqueue(
                toolCallResponse(createBoxCall("Twin"), createBoxCall("TWIN"), createBoxCall("twin")),
                textResponse("Done."));

        assertThat(reader.ask("?").assertAnswered().body().findValues("result"))
                .containsExactly(
                        json("{'found':true,'location':'left'}"),
                        json("{'found':true,'location':'right'}"),
                        json("{'error':'lookup_unavailable'}"));
    }

    @Test
    void rejectsInvalidNameAndCallerWithoutScope() {
        model.enqueue(
                toolCallResponse(createBoxCall("\u3000\u00A0")),
                toolCallResponse(createBoxCall("盒".repeat(81))),
                toolCallResponse(createBoxCall("Box C")));

        reader.ask("?").assertProblem(502, "tool_arguments_invalid");
        reader.ask("?").assertProblem(502, "tool_arguments_invalid");
        assertThat(customer(service)
                        .ask("Box C")
                        .assertProblem(502, "tool_not_allowed")
                        .body()
                        .path("lookups"))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            收纳盒A放在哪里？                          | 收纳盒A
            请问收纳盒 ｂ和收纳盒（大）呢                  | 收纳盒 ｂ;收纳盒（大）
            where is box c?                         | box c
            Where's Box C and is box 12 in there    | Box C;box 12
            Box C's place, please                   | Box C
            A-1042 Box C                            | Box C
            the box I ordered                       |
            Where is the box I'm after?             |
            mailbox c, blue box C, box C plus       |
            box CD, box C-2x, box c.1, box C 2      |
            收纳盒AB 收纳盒A备用 大收纳盒A 收纳盒A（大）    |
            """)
    void prefetchesOnlyCompleteNames(String question, String names) {
        assertThat(service.context().getBean(LookupBox.class).named(question))
                .extracting(LookupBox.Arguments::itemName)
                .containsExactly(names == null ? new String[0] : names.split(";", -1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Dad’s tools           | shed
            mum's wool            | loft
            Box A—1               | one
            Box A-2               | two
            Box R                 | cellar
            \u2068Box C\u2069     | Rack 5, top shelf
            pair                  | hall
            box11                 | attic
            Box 2  2              | porch
            Box 1 1               |
            Box 22                |
            """)
    void normalizesBothNamesButPreservesDigitGroups(String name, String expectedLocation) {
        model.enqueue(toolCallResponse(createBoxCall(name)), textResponse("Done."));

        assertThat(reader.ask("?")
                        .assertAnswered()
                        .body()
                        .at("/lookups/0/result/location")
                        .stringValue(null))
                .isEqualTo(expectedLocation);
    }

    @Test
    void rejectsAnswerWithWrongLocation() {
        model.enqueue(textResponse("Box C is in the attic."), textResponse("Box C is on Rack 6, top shelf."));

        reader.ask("Where is box c?").assertProblem(502, "ungrounded_answer");
    }
}
