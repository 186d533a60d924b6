package com.example.lookupagent.grounding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.example.lookupagent.text.Json;
import com.example.lookupagent.tool.Lookup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class GroundingValidatorTest {
    /** Not static, or PIT would miss mutations in its constructor. */
    private final GroundingValidator validator = new GroundingValidator(
            Map.of(
                    "ticket",
                    List.of(
                            List.of("on_hold"),
                            List.of("paid", "付款", "支付"),
                            List.of("packed", "打包"),
                            List.of("shipped", "dispatched", "on its way", "in transit", "发货", "發貨", "寄出", "运输", "在路上"),
                            List.of("delivered", "arrived", "送达", "送到", "签收"),
                            List.of("cancelled", "canceled", "取消"),
                            List.of("refunded", "退款")),
                    "coded", // As YAML reads [01, paid], [02, shipped], [010, delivered].
                    List.of(List.of("1", "paid"), List.of("2", "shipped"), List.of("8", "delivered")),
                    "coded_otherwise",
                    List.of(List.of("1", "cancelled"))),
            Map.of("place", List.of("location")),
            Set.of());

    private static final Map<String, Lookup> LOOKUPS = Map.ofEntries(
            createLookup("paid", "ticket", "T-1042", "'found':true,'status':'paid','due':null"),
            createLookup("shipped", "ticket", "T-1043", "'found':true,'status':'shipped','due':'2027-01-09'"),
            createLookup("unlisted", "ticket", "T-1044", "'found':true,'status':'IN_LIMBO'"),
            createLookup(
                    "dated",
                    "ticket",
                    "T-1045",
                    "'found':true,'status':'shipped','paid_on':'2026-12-03T07:30:00.123+08:00','refunded':false"),
            createLookup(
                    "expensive",
                    "ticket",
                    "T-1046",
                    "'found':true,'status':'on_hold','total':23450,'due':'2027-03-04','least':100,'most':250"),
            createLookup("missing", "ticket", "T-9999", "'found':false,'status':null"),
            createLookup("same-failed", "ticket", "T-1043", "'error':'lookup_unavailable'"),
            createLookup("no-camera", "place", "camera", "'found':false,'location':null"),
            createLookup("failed", "ticket", "T-5000", "'error':'lookup_unavailable'"),
            createLookup("shop", "ticket", "W2611340", """
                    'found':true,'status':'delivered','total':536.65,'tracking':['357962501027'],
                    'items':[{'name':'Water Bottle','price':47.84,'capacity':'1000ml'},{'name':'Office Chair','price':488.81}]"""),
            createLookup("list", "ticket", null, """
                    'found':true,'more':false,'rows':[{'id':'T-1043','status':'shipped','placed':'2026-12-30','due':'2027-01-09'},
                    {'id':'T-1042','status':'paid','placed':'2026-12-28'},{'id':'T-1017','status':'delivered','due':'2026-11-24'}]"""),
            createLookup("coded", "coded", null, """
                    'found':true,'rows':[{'id':5234,'Status':1,'total':39.20},{'id':58,'Status':'02'},{'id':77,'Status':'010'}]"""),
            createLookup("otherwise", "coded_otherwise", "K-100", "'found':true,'status':1"),
            createLookup(
                    "summed", "ticket", null, "'found':true,'total':1234.559,'rows':[{'id':'T-1042'},{'id':'T-1043'}]"),
            createLookup("linked", "ticket", "T-1047", """
                    'found':true,'total':49,'link':'https://track.example/p/88120','mail':'help@shop.example','phone':'0123456789'"""),
            createLookup(
                    "lights",
                    "place",
                    "Box I",
                    "'found':true,'location':'Rack 6','contents':'Christmas lights, paper'"),
            createLookup("empty", "ticket", null, "'found':false,'more':false,'rows':[]"),
            createLookup("shelf", "place", "Box C", "'found':true,'location':'Rack 5, top shelf'"),
            createLookup("stops", "place", "Box D", "'found':true,'location':'Bldg. 7. Shipped goods, bay 1200'"),
            createLookup("架", "place", "收纳盒A", "'found':true,'location':'二号架上层'"),
            createLookup("no-box", "place", "收纳盒Z", "'found':false,'location':null"),
            createLookup(
                    "boxes",
                    "place",
                    null,
                    "'found':true,'more':false,'rows':[{'name':'收纳盒A','location':'二号架上层'},{'name':'收纳盒B','location':'三号架下层','contents':'camera'}]"));

    private static Map.Entry<String, Lookup> createLookup(String key, String tool, String argument, String result) {
        return Map.entry(
                key,
                Lookup.fromJson(
                        tool,
                        Json.createObject().put("id", argument),
                        Json.parse("{" + result.replace('\'', '"') + "}")));
    }

    private StreamingValidator createValidator(String keys, String question) {
        return validator.createValidator(
                Stream.of(keys.split(",", -1))
                        .filter(key -> !key.isEmpty())
                        .map(LOOKUPS::get)
                        .toList(),
                () -> Stream.of(question, "Today is Saturday, 2027-01-02."));
    }

    /** Written and labelled by a model. */
    static Stream<Arguments> readLabelledAnswers() throws IOException {
        return Files.readAllLines(Path.of("src/test/resources/check/answers.tsv")).stream()
                .skip(1)
                .map(line -> line.split("\t", -1))
                .map(row -> arguments(row[0], row[1], row[2], row[3].replace("\\n", "\n")));
    }

    @ParameterizedTest(name = "{0}: {3}")
    @MethodSource("readLabelledAnswers")
    void matchesLabelWithAndWithoutStreaming(String expected, String lookups, String question, String answer) {
        StreamingValidator nonStreaming = createValidator(lookups, question);
        StreamingValidator streamed = createValidator(lookups, question);

        String released = nonStreaming.add(answer);
        String releasedByCharacter = answer.chars()
                .mapToObj(character -> streamed.add(String.valueOf((char) character)))
                .collect(Collectors.joining());

        List<Violation> violations = nonStreaming.finish(answer);
        assertThat(violations.isEmpty() ? "valid" : "invalid")
                .as(answer + " " + violations)
                .isEqualTo(expected);
        assertThat(releasedByCharacter).isEqualTo(released);
        assertThat(streamed.finish(answer)).isEqualTo(violations);
    }

    @ParameterizedTest
    @CsvSource({
        "paid, true, false",
        "missing, false, true",
        "failed, false, false",
        "list, true, true",
        "empty, false, true"
    })
    void validatesStructuredStatusAgainstLookups(String key, boolean acceptsFound, boolean acceptsNotFound) {
        assertThat(Stream.of(true, false)
                        .map(claimsFound -> validator
                                .validateStructuredStatus(claimsFound, List.of(LOOKUPS.get(key)))
                                .isEmpty()))
                .containsExactly(acceptsFound, acceptsNotFound);
    }

    @Test
    void releasesSentencesUntilFirstViolation() {
        assertThat(createValidator("shipped", "").add("It has shipped. It is due on Jan. 9. It costs $5. Goodbye. "))
                .isEqualTo("It has shipped. It is due on Jan. 9.");
    }

    @Test
    void buffersSentenceUntilRecordIsQuoted() {
        StreamingValidator streaming = createValidator("shelf", "");

        assertThat(streaming.add("I found Box C. ")).isEmpty();
        assertThat(streaming.add("It is at Rack 5, top shelf. Bye"))
                .isEqualTo("I found Box C. It is at Rack 5, top shelf.");
    }

    @Test
    void includesSubjectInAdviceButNotInToString() {
        List<Violation> violations = createValidator("shelf,paid,missing,lights", "")
                .finish("T-1042 has shipped for $7. Box C is in the attic. T-9999 is being packed with care.");

        assertThat(violations)
                .extracting(Violation::advice)
                .satisfiesExactly(
                        literal -> assertThat(literal).contains("\"$7\""),
                        status -> assertThat(status).contains("has shipped"),
                        quote -> assertThat(quote).contains("\"Box C\""),
                        denial -> assertThat(denial).contains("\"T-9999\"", "not found", "try next"));
        assertThat(violations)
                .hasToString("[Violation[FIGURE], Violation[STATUS], Violation[QUOTE], Violation[DENIAL]]");
    }

    @Test
    void revalidatesOnlyIfAnswerDiffersFromDeltas() {
        var contextReadCount = new AtomicInteger();
        Supplier<StreamingValidator> streamed = () -> {
            StreamingValidator streaming =
                    validator.createValidator(List.of(), () -> Stream.of("$" + contextReadCount.incrementAndGet()));
            streaming.add(" It costs $1. Goodbye");
            return streaming;
        };

        assertThat(streamed.get().finish("It costs $1. Goodbye")).isEmpty();
        assertThat(contextReadCount).hasValue(1);
        assertThat(streamed.get().finish("Hello.")).isEmpty();
        assertThat(streamed.get().finish("It costs $99.")).hasSize(1);
    }

    @Test
    void acceptsRowCounts() {
        ObjectNode result = Json.createObject().put("found", true);
        IntStream.range(0, 45).forEach(n -> result.withArray("rows").addObject().put("id", "x"));
        List<Lookup> list = List.of(Lookup.fromJson("ticket", Json.createObject(), result));

        assertThat(validator.createValidator(list, Stream::empty).finish("Of your 45 orders, 40 are from May."))
                .isEmpty();
        assertThat(validator.createValidator(list, Stream::empty).finish("You have 46 orders."))
                .hasSize(1);
    }

    /** A pattern that recursed or backtracked would overflow the stack on these, or never end. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "1",
                "1,",
                "1.",
                "a-",
                "a1",
                "a.",
                "a@",
                "https://a/",
                "1 22 ",
                "T-1042 ",
                "not shipped, ",
                "一",
                "jan ",
                "$",
                "Box C ",
                "T-1042 is paid. ",
                " "
            })
    void validatesLongRepetitiveAnswer(String fragment) {
        String answer = fragment.repeat(100_000 / fragment.length()) + "\nIt costs $77.";

        assertThat(createValidator("list,shelf", "").finish(answer))
                .extracting(Violation::kind)
                .contains(Violation.Kind.FIGURE);
    }

    @Test
    void treatsScalarRowsFieldAsOrdinaryColumn() {
        var lookups = List.of(
                createLookup("", "ticket", "T-1048", "'found':true,'rows':48").getValue());

        assertThat(validator.createValidator(lookups, Stream::empty).finish("T-1048 has 48 rows of seats."))
                .isEmpty();
        assertThat(validator.createValidator(lookups, Stream::empty).finish("T-1048 has 49 rows of seats."))
                .hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'due':'2027-03-14'                         | It comes on 14/03/2027.  | true
            'due':'2027-03-14'                         | It comes on 03/14/2027.  | true
            'due':'2027-03-14'                         | It comes on 15/03/2027.  | false
            'due':'2027-03-01'                         | It comes on 2027-02-02.  | false
            'due':'2027-01-15'                         | It comes on 2027-11-05.  | false
            'note':'100-250'                           | It is 250 dollars, $100. | true
            'note':'none'                              | See K-123.               | false
            'note':'none'                              | See K-12.                | true
            'total':1234.5                             | It costs $12345.         | false
            'status':'paid','shipped_on':'2027-03-14'  | It has shipped.          | true
            'status':'paid','shipped_on':null          | It has shipped.          | false
            'status':'paid','shipped':false            | It has shipped.          | false
            """)
    void comparesFieldsByValue(String fields, String answer, boolean isValid) {
        var found = List.of(
                createLookup("", "ticket", "T-1048", "'found':true," + fields).getValue());

        assertThat(validator
                        .createValidator(found, Stream::empty)
                        .finish(answer)
                        .isEmpty())
                .isEqualTo(isValid);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'status':'shipped','scan':'Arrived at sorting facility'     | It was delivered.                 | false
            'status':'shipped','scan':'Arrived at sorting facility'     | 已签收。                            | false
            'status':'shipped','scan':'Arrived at sorting facility'     | It has arrived at the facility.   | true
            'status':'shipped','scan':'Arrived'                         | It was delivered.                 | false
            'status':'shipped','scan':'Arrived at depot after a delay'  | It has arrived at the depot.      | true
            'status':'shipped','scan':'No delay. Arrived at depot'      | It has arrived at the depot.      | true
            'status':'shipped','scan':'Not delivered: nobody home'      | It was delivered.                 | false
            'status':'shipped','scan':'Not delivered: nobody home'      | It was not delivered.             | true
            'status':'shipped','scan':'Will be delivered on Monday'     | It was delivered.                 | false
            'status':'shipped','scans':[{'text':'Could not be delivered'}] | It was delivered.              | false
            'status':'shipped','scan':'送达失败'                          | 已送达。                            | false
            'status':'shipped','scan':'已送到驿站请取件'                    | 已签收。                            | false
            'status':'shipped','scan':'已送到驿站请取件'                    | 已送到驿站。                         | true
            'status':'shipped','to_be_delivered_on':'2027-03-14'        | It was delivered.                 | false
            'status':'shipped','delivered_on':'2027-03-14'              | It has arrived.                   | true
            'status':'cancelled','payment':'REFUNDED'                   | 已退款。                            | true
            'note':'Dispatched on Monday'                               | It has shipped.                   | true
            'note':'Not dispatched'                                     | It has shipped.                   | false
            """)
    void ranksStatusAboveFreeText(String fields, String answer, boolean isValid) {
        Lookup lookup =
                createLookup("", "ticket", "T-1048", "'found':true," + fields).getValue();

        assertThat(validator
                        .createValidator(List.of(lookup), Stream::empty)
                        .finish(answer)
                        .isEmpty())
                .isEqualTo(isValid);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "It was expected on Monday and still shows as cancelled.",
                "It was expected on Monday and arrived on Tuesday.",
                "It was expected on Monday but cancelled.",
                "It was expected on Monday yet shows as cancelled.",
                "It was expected before Monday and is cancelled.",
                "It should arrive soon, and it has been refunded.",
                "It will not come because it was cancelled.",
                "It has not shipped and was cancelled.",
                "It was cancelled although it was expected on Monday.",
                "预计周一送达但已取消。"
            })
    void rejectsStatusNextToHedgedClause(String answer) {
        assertThat(createValidator("paid", "").finish(answer))
                .extracting(Violation::kind)
                .containsExactly(Violation.Kind.STATUS);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "It was expected on Monday and still shows as paid.",
                "It will be packed and shipped tomorrow.",
                "It will be checked, packed, and then shipped.",
                "We will pack it and have it shipped.",
                "It is expected to leave on Monday and be delivered on Friday.",
                "It hasn't been packed and shipped yet.",
                "Orders are usually packed and shipped the same day.",
                "You get an e-mail once it is packed and has shipped.",
                "A date appears after the parcel is packed and is on its way.",
                "If it is late because it was cancelled, contact us.",
                "Next statuses: packed, shipped."
            })
    void acceptsStatusWithinScopeOfHedge(String answer) {
        assertThat(createValidator("paid", "").finish(answer)).isEmpty();
    }
}
