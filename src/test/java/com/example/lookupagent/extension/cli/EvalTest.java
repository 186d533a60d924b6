package com.example.lookupagent.extension.cli;

import static com.example.lookupagent.support.StubResponse.refusalResponse;
import static com.example.lookupagent.support.StubResponse.textResponse;
import static com.example.lookupagent.support.StubResponse.ticket;
import static com.example.lookupagent.support.StubResponse.toolCallResponse;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.extension.cli.eval.CaseFileReader;
import com.example.lookupagent.extension.cli.eval.EvalRun;
import com.example.lookupagent.support.LoopbackServer;
import com.example.lookupagent.support.RunningService;
import com.example.lookupagent.support.ServiceTest;
import com.example.lookupagent.support.StubResponse;
import com.example.lookupagent.text.Json;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Document;
import tools.jackson.databind.JsonNode;

class EvalTest extends ServiceTest {
    private static final String CASES = """
            as: {sub: customer-1}
            facts: {paid: 已付款, shipped: [已发货]}
            cases:
              - name: paid
                ask: My order?
                lookups:
                  - {tool: lookup_ticket, arguments: {ticket_id: t-1042}, result: {status: paid, due: null}}
                says: [paid, 已付款]
            """;
    private static final String ONE_CASE = "{as: {sub: customer-1}, cases: [{name: one, %s}]}";

    private final RunningService service =
            service("agent.check-answers=false", "agent.model.prices.input=2", "agent.model.prices.output=10");

    @TempDir
    Path directory;

    private CommandResult runEvalWith(RunningService target, String token, String cases, String... options)
            throws IOException {
        Path file = Files.writeString(directory.resolve("cases.yaml"), cases);
        Stream<String> resolvedOptions = Stream.of(options).map(option -> option.replace("=./", "=" + directory + "/"));
        return CommandResult.run(
                target,
                token,
                Stream.concat(Stream.of("eval", file.toString()), resolvedOptions)
                        .toArray(String[]::new));
    }

    private CommandResult runEval(String cases, String... options) throws IOException {
        return runEvalWith(service, null, cases, options);
    }

    private CommandResult runRemoteEval(String token, String cases) throws IOException {
        return runEvalWith(null, token, cases, "--url=" + service.anonymous().url() + "/");
    }

    private Document readJUnitReport() throws Exception {
        return DocumentBuilderFactory.newDefaultInstance()
                .newDocumentBuilder()
                .parse(directory.resolve("junit.xml").toFile());
    }

    @ParameterizedTest
    @CsvSource({
        "T-1043, It is paid., expected lookup_ticket",
        "T-1042, 订单T-1042已发货且已付款, 已发货且已付款\": give each record its own status",
        "T-1042, It is unpaid., says none of",
        "T-1042, '', failed with empty_answer"
    })
    void failsOnRegressionAndReportsViolation(String id, String text, String expectedViolation) throws IOException {
        model.enqueue(
                toolCallResponse(ticket("T-1042")),
                textResponse("It is PAID."),
                toolCallResponse(ticket(id)),
                textResponse(text));
        runEval(CASES, "--record=./baseline.json").assertStatus(0);
        assertThat(runEval(CASES, "--baseline=./baseline.json").assertStatus(1).output())
                .contains(expectedViolation, "was: \"It is PAID.\"", "Regressions: paid");
    }

    @Test
    void toleratesKnownFailureAndNeverOverwritesBaseline() throws Exception {
        model.enqueue(textResponse("No idea."), textResponse("No idea."));
        runEval(CASES, "--record=./baseline.json").assertStatus(1);
        runEval(CASES, "--baseline=./baseline.json", "--junit=./junit.xml").assertStatus(0);
        assertThat(readJUnitReport().getElementsByTagName("skipped").getLength())
                .isOne();
        assertThat(runEval(CASES, "--record=./baseline.json").assertStatus(2).output())
                .contains("new file");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            says: [30], never: [14]    | 1 | must never say "14"
            says-all: [14, 30, weeks]  | 1 | does not say "weeks"
            says-all: [14, DAYS]       | 0 | 1 of 1
            never: [1, day]            | 0 | 1 of 1
            outcome: answered          | 0 | 1 of 1
            outcome: escalate          | 1 | the outcome is answered instead of escalate
            """)
    void evaluatesTextAndOutcome(String expectations, int status, String expectedOutput) throws IOException {
        model.enqueue(textResponse("Only 14 days, not 30."));
        assertThat(runEval(ONE_CASE.formatted("ask: '14 or 30?', " + expectations))
                        .assertStatus(status)
                        .output())
                .contains(expectedOutput);
    }

    @Test
    void acceptsExpectedErrorOnlyForLastQuestion() throws IOException {
        model.enqueue(refusalResponse(), refusalResponse());
        runEval(ONE_CASE.formatted("ask: Bad, outcome: model_refused")).assertStatus(0);
        assertThat(runEval(ONE_CASE.formatted("earlier: Hi, ask: Bad, outcome: model_refused"))
                        .assertStatus(1)
                        .output())
                .contains("an earlier question failed with model_refused");
    }

    @Test
    void sendsEarlierQuestionsAndContextInOneConversation() throws IOException {
        model.enqueue(textResponse("Hello."), textResponse("Paid."));
        runEval(ONE_CASE.formatted(
                        "earlier: Hi, ask: And this, context: Ticket T-1042, lookups: [{tool: lookup_ticket}]"))
                .assertStatus(0);
        assertThat(model.request(1).body().path("previous_response_id").asString())
                .isEqualTo(model.request(0).responseId());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void reportsLookupOfModelAsUnexpectedButNotPrefetchedOne(boolean isRemote) throws IOException {
        model.enqueue(toolCallResponse(ticket("T-1043")), textResponse("Done."));
        String cases = ONE_CASE.formatted("ask: T-1042, lookups: []");
        CommandResult result = isRemote ? runRemoteEval(issuer.token("customer-1", ""), cases) : runEval(cases);
        assertThat(result.assertStatus(1).output())
                .contains("did not expect lookup_ticket {\"ticket_id\":\"T-1043\"} (found)")
                .doesNotContain("T-1042")
                .containsPattern("Cost per answer +\\$0.0008\n");
    }

    @Test
    void ignoresLookupsOfCaseThatListsNone() throws IOException {
        model.enqueue(toolCallResponse(ticket("T-1043")), textResponse("Done."));
        runEval(ONE_CASE.formatted("ask: Mine")).assertStatus(0);
    }

    @Test
    void asksEachCaseAsItsOwnCaller() throws IOException {
        model.enqueue(textResponse("Done."), textResponse("Done."), textResponse("Done."));
        runEval("""
                as: {sub: customer-1}
                cases:
                  - {name: default, ask: T-1042, lookups: &found [{tool: lookup_ticket, result: {found: true}}]}
                  - {name: owner, as: {sub: customer-2}, ask: T-2001, lookups: *found}
                  - {name: staff, as: {sub: staff, scope: 'tickets:read:all'}, ask: T-2001, lookups: *found}
                """).assertStatus(0);
    }

    @Test
    void prefersTokenToDefaultCallerOfFile() throws IOException {
        model.enqueue(textResponse("Done."));
        String cases = ONE_CASE.formatted("ask: T-2001, lookups: [{tool: lookup_ticket, result: {found: true}}]");
        runEvalWith(service, issuer.token("customer-2", ""), cases).assertStatus(0);
    }

    @Test
    void cannotRunAsInvalidCaller() throws IOException {
        String plainCase = ONE_CASE.formatted("ask: Hi");
        assertThat(runEval(ONE_CASE.formatted("ask: Hi, as: {scope: x}"))
                        .assertStatus(2)
                        .output())
                .contains("case one", "sub claim");
        assertThat(runRemoteEval(null, ONE_CASE.formatted("ask: Hi, as: {sub: x}"))
                        .assertStatus(2)
                        .output())
                .contains("case one has `as`");
        assertThat(runRemoteEval("SECRET", plainCase).assertStatus(2).output())
                .contains("status 401")
                .doesNotContain("SECRET");
        assertThat(runEvalWith(service, "SECRET", plainCase).assertStatus(2).output())
                .contains("EVAL_TOKEN")
                .doesNotContain("SECRET");
    }

    @Test
    void reportsPassRateAndTreatsLowerRateAsRegression() throws IOException {
        String cases = ONE_CASE.formatted("ask: Hi, says: [yes]");
        Stream.of("yes", "no", "yes", "no", "yes", "yes", "no", "no", "yes")
                .forEach(text -> model.enqueue(textResponse(text)));
        assertThat(runEval(cases, "--runs=3", "--record=./baseline.json")
                        .assertStatus(1)
                        .output())
                .contains("FAIL 2/3", "66%");
        runEval(cases, "--runs=3", "--baseline=./baseline.json").assertStatus(0);
        runEval(cases, "--runs=3", "--baseline=./baseline.json").assertStatus(1);
    }

    @Test
    void runsCasesConcurrently() throws IOException {
        IntStream.range(0, 3).forEach(_ -> model.enqueue(textResponse("Hello.").withDelay(2000)));
        runEval(ONE_CASE.formatted("ask: Hi"), "--runs=3").assertStatus(0);
        assertThat(Duration.ofNanos(model.request(2).nanos() - model.request(0).nanos()))
                .isLessThan(Duration.ofSeconds(2));
    }

    @Test
    void waitsForRateLimitAndSendsOnlyDryRuns() throws IOException {
        List<JsonNode> requests = new CopyOnWriteArrayList<>();
        try (var server = new LoopbackServer(exchange -> {
            requests.add(Json.MAPPER.readTree(exchange.getRequestBody()));
            String body = requests.size() == 1
                    ? "{'code':'rate_limited','retry_after':1}"
                    : "{'outcome':'escalate','answer':'Wait.','conversation':'c'}";
            LoopbackServer.send(exchange, "application/json", json(body).toString());
        })) {
            CommandResult result =
                    runEval(ONE_CASE.formatted("earlier: Hi, ask: Help, outcome: escalate"), "--url=" + server.url());
            assertThat(result.assertStatus(0).output()).contains("Waiting 1 s");
        }
        assertThat(requests)
                .hasSize(3)
                .allMatch(request -> request.path("dry_run").asBoolean(false));
    }

    @Test
    void stopsWhenQuotaIsExhausted() throws IOException {
        model.enqueue(StubResponse.httpError(429, "insufficient_quota", null));
        assertThat(runEval(CASES).assertStatus(2).output()).contains("model_quota_exhausted");
    }

    @Test
    void escapesTextInBothReports() throws Exception {
        model.enqueue(textResponse("<script>bad\b & worse</script>"));
        runEval(
                        ONE_CASE.formatted("ask: 'T-1042 <img src=x>', never: bad"),
                        "--junit=./junit.xml",
                        "--html=./report.html")
                .assertStatus(1);
        assertThat(readJUnitReport().getElementsByTagName("failure").item(0).getTextContent())
                .contains("<img src=x>", "lookup_ticket", "<script>bad? & worse");
        assertThat(directory.resolve("report.html"))
                .content(StandardCharsets.UTF_8)
                .contains(
                        "0 of 1 cases passed",
                        "&lt;img src=x&gt;",
                        "lookup_ticket",
                        "Cost, dollars",
                        "class=\"marker failed\" style")
                .doesNotContain("<img", "<script");
    }

    @ParameterizedTest
    @CsvSource({
        "--runs=0, 1 or more",
        "--html=./cases.yaml, overwritten",
        "--junit=./missing/junit.xml, writable directory",
        "--baseline=./cases.yaml, not a baseline",
        "--baseline=./missing.json, NoSuchFile",
        "--htlm=x, Unknown option",
        "--url=localhost, must look like"
    })
    void rejectsOptionBeforeAnyModelRequest(String option, String expectedOutput) throws IOException {
        assertThat(runEval(CASES, option).assertStatus(2).output()).contains(expectedOutput);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ask:           | aks:                              | line 4: `ask` is missing
            lookups:       | lokups:                           | line 6: `lokups` is not one of the keys
            arguments:     | args:                             | line 7: `args` is not one of the keys
            says:          | ask:                              | line 8: Duplicate
            My order?      | {a: b}                            | line 5: `ask` must be text
            My order?      | Order: mine                       | line 5
            [paid, 已付款]   | [paid, '']                        | line 8: `says` has an empty entry
            says:          | outcome: done #                   | line 8: `outcome` must be answered
            {sub: customer-1} | customer-1                     | line 1: `as` must be a mapping
            '    says:'    | '  - {name: paid, ask: Again} #'  | line 8: `name` is the same as in an earlier case
            """)
    void namesLineAndKeyOfMistakeInCaseFile(String original, String replacement, String expectedOutput)
            throws IOException {
        assertThat(runEval(CASES.replace(original, replacement)).assertStatus(2).output())
                .contains(expectedOutput);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void readsFileWithByteOrderMarkAndCrlf(Charset encoding) throws IOException {
        Path file = Files.write(
                directory.resolve("windows.yaml"), ("\uFEFF" + CASES.replace("\n", "\r\n")).getBytes(encoding));
        assertThat(CaseFileReader.read(file))
                .isEqualTo(CaseFileReader.read(Files.writeString(directory.resolve("unix.yaml"), CASES)));
    }

    /** Never regenerate the fixture: teams have saved baselines in this format. Add a fixture for a new version. */
    @Test
    void readsVersion1Baseline() throws IOException {
        Path fixture = Path.of("src/test/resources/formats/baseline-v1.json");
        assertThat(Json.write(EvalRun.read(fixture)))
                .isEqualTo(Json.MAPPER.readTree(fixture).toString());

        model.enqueue(textResponse("No idea."));
        CommandResult result =
                runEval(CASES.replace("name: paid", "name: order-en"), "--baseline=" + fixture, "--html=./report.html");
        assertThat(result.assertStatus(1).output()).contains("30 of 30", "Regressions: order-en");
        assertThat(directory.resolve("report.html"))
                .content(StandardCharsets.UTF_8)
                .contains("with 1 regression", "offline-demo");
    }
}
