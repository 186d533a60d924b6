package com.example.lookupagent.extension.plain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.lookupagent.support.LookupLocker;
import com.example.lookupagent.text.Json;
import com.example.lookupagent.tool.Lookup;
import com.example.lookupagent.tool.ValidatedToolCall;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IntentTest {

    /** Not static, or PIT would miss mutations in their constructors. */
    private final Language english = new Language(
            "en", new LanguageProperties(List.of("is", "can you", "can", "请"), "No {name}.", "None.", "More."));

    private final Intent lockers = Intent.of(
            "key",
            new LookupLocker(),
            english,
            new IntentProperties(
                    "(my )?lockers?|柜子",
                    "where|ship|shipped|在哪",
                    List.of("{locker_number} is free.", "It is at {site}."),
                    List.of(List.of("hq", "head office"), List.of("7", "seven"))));

    @ParameterizedTest
    @CsvSource({
        "Where is MY locker?, true, true",
        "can you - where... locker, true, true",
        "请，柜子在哪, true, true",
        "where, false, true",
        "shipped, false, true",
        "'', false, true",
        "is, false, false",
        "my locker, false, false",
        "where is you, false, false",
        "where is this locker, false, false",
        "whereis locker, false, false",
        "nowhere, false, false",
        "where island, false, false"
    })
    void matchesOnlyKnownWordsAtWordBoundaries(String question, boolean matchesAsList, boolean matchesWithRecordName) {
        String normalized = Language.normalize(question);

        assertThat(List.of(lockers.matches(normalized, true), lockers.matches(normalized, false)))
                .containsExactly(matchesAsList, matchesWithRecordName);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'found':true,'site':'hq'}                                          | 7 is free. It is at head office.
            {'found':true,'site':null}                                          | 7 is free.
            {'found':true,'site':['$1']}                                        | 7 is free. It is at ["$1"].
            {'found':false}                                                     | No 7.
            {'error':'lookup_unavailable'}                                      |
            {'found':true,'locker_number':null}                                 |
            {'found':false,'rows':[],'more':false}                              | None.
            {'found':true,'rows':[{'locker_number':1},{'site':'x'}],'more':true} | 1 is free./7 is free. It is at x./More.
            {'found':true,'rows':[{'locker_number':1}],'more':false}            | 1 is free.
            """)
    void rendersResult(String result, String text) {
        var lookup = Lookup.fromJson(
                "lookup_locker", Json.createObject().put("locker_number", 7), Json.parse(result.replace('\'', '"')));

        assertThat(lockers.template()
                        .render(lookup)
                        .map(lines -> lines.replace('\n', '/'))
                        .orElse(null))
                .isEqualTo(text);
    }

    @Test
    void removesRecordNameRegardlessOfSpacingButNotAsPrefix() {
        var named = List.of(
                new ValidatedToolCall("lookup_ticket", Json.createObject().put("id", "T-1043"), null));

        assertThat(Intent.removeRecordNames("t1043 or t 1043 or t10431", named)).isEqualTo("  or   or t10431");
    }

    @Test
    void joinsChineseSentencesWithNoSpace() {
        var chinese = new Language("zh", new LanguageProperties(List.of(), "没有{name}。", "没有。", "还有。"));

        assertThat(chinese.joinSentences(Stream.of("好。", "是。"))).isEqualTo("好。是。");
    }

    @Test
    void namesInvalidProperty() {
        assertThatThrownBy(() -> new Language("de", new LanguageProperties(List.of(), "Kein {name}.", "", "Mehr.")))
                .hasMessageStartingWith("de.empty");
        assertThatThrownBy(() -> new Language("de", new LanguageProperties(List.of(), "Nein.", "Nichts.", "Mehr.")))
                .hasMessageStartingWith("de.missing");
        assertThatThrownBy(() -> createIntent(List.of(), List.of())).hasMessageStartingWith("key.say");
        assertThatThrownBy(() -> createIntent(List.of("{owner}"), List.of()))
                .hasMessageStartingWith("key.say has {owner}");
        assertThatThrownBy(() -> createIntent(List.of("Yes."), List.of(List.of("hq"))))
                .hasMessageStartingWith("key.labels");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0E-8                   | 0.00
            49.90000000            | 49.90
            49.9                   | 49.9
            100                    | 100
            1E+3                   | 1000
            -1.2500E-7             | -0.000000125
            0.30000000000000004    | 0.30
            1234567890123456.78    | 1234567890123456.78
            1.123456789012345678   | 1.123456789012345678
            [0E-8,{"a":1.50000}]   | [0.00,{"a":1.50}]
            "1.50000"              | 1.50000
            true                   | true
            """)
    void formatsDecimalsWithoutExponentOrPadding(String json, String expected) {
        assertThat(ValueFormatter.format(Json.parse(json))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"hq, Near.", "HQ, Near.", "north_wing, Near.", "depot, Far.", "moon,", ","})
    void rendersOnlySentencesWhoseConditionHolds(String site, String expected) {
        Intent intent = createIntent(List.of("{if site=hq|north wing} Near.", "{if site=depot}Far."), List.of());
        var lookup = new Lookup.Found(
                "lookup_locker", Json.createObject(), Json.createObject().put("site", site));

        assertThat(intent.template().render(lookup)).isEqualTo(Optional.ofNullable(expected));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{if owner=me} Yes.",
                "{if site=} Yes.",
                "{if site} Yes.",
                "{if site!=hq} Yes.",
                "Yes {if site=hq}."
            })
    void rejectsInvalidCondition(String template) {
        assertThatThrownBy(() -> createIntent(List.of(template), List.of())).hasMessageStartingWith("key.say has");
    }

    private Intent createIntent(List<String> sentences, List<List<String>> labels) {
        return Intent.of("key", new LookupLocker(), english, new IntentProperties("", "where", sentences, labels));
    }
}
