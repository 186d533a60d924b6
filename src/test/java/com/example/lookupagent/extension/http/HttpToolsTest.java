package com.example.lookupagent.extension.http;

import static com.example.lookupagent.support.StubResponse.textResponse;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.extension.http.StubApi.Reply;
import com.example.lookupagent.security.Caller;
import com.example.lookupagent.support.Client;
import com.example.lookupagent.support.Response;
import com.example.lookupagent.support.RunningService;
import com.example.lookupagent.support.ServiceTest;
import com.example.lookupagent.support.StubResponse;
import com.example.lookupagent.text.Json;
import com.example.lookupagent.tool.ToolExecutor;
import com.example.lookupagent.tool.ToolRegistry;
import com.example.lookupagent.tool.ToolSpec;
import com.example.lookupagent.tool.ValidatedToolCall;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.security.oauth2.jwt.Jwt;
import tools.jackson.databind.JsonNode;

/** HTTP tools in a service that has no database. */
@ExtendWith(OutputCaptureExtension.class)
class HttpToolsTest extends ServiceTest {
    private static final String FAILED = "{'error':'lookup_unavailable'}";
    private static final String SALE =
            "{'status':'paid','customer':7,'address':{'city':'Bern','street':'SECRET'},'parcels':%s}";
    private static final Caller CUSTOMER = new Caller("7", "7", Set.of());

    private static final StubApi api = new StubApi();
    private static final RunningService service = start(
            "spring.config.additional-location=classpath:fixture.yaml,classpath:http-tools.yaml",
            "spring.datasource.url=",
            "API_URL=" + api.getUrl(),
            "agent.limits.prefetch-timeout=1s",
            "agent.limits.lookup-timeout=5s");

    @BeforeEach
    void resetApi() {
        api.reset();
        service.context()
                .getBean(CircuitBreakerRegistry.class)
                .getAllCircuitBreakers()
                .forEach(CircuitBreaker::reset);
    }

    @AfterAll
    static void stopAll() {
        service.close();
        api.close();
    }

    private static JsonNode callTool(RunningService target, String tool, String arguments, Caller caller) {
        ValidatedToolCall call = target.context().getBean(ToolRegistry.class).validate(tool, json(arguments), caller);
        return target.context()
                .getBean(ToolExecutor.class)
                .start(call, Duration.ofSeconds(3))
                .join()
                .result();
    }

    private static JsonNode callTool(String tool, String arguments) {
        return callTool(service, tool, arguments, CUSTOMER);
    }

    private static JsonNode getSale() {
        return callTool("sale", "{'sale_id':'S-1001'}");
    }

    private static String createRows(int... ids) {
        return IntStream.of(ids)
                .mapToObj(id -> "{'id':%d,'customer':%d}".formatted(Math.abs(id), id > 0 ? 7 : 8))
                .collect(Collectors.joining(",", "[", "]"));
    }

    @Test
    void answersInOneModelCallWithTheDeclaredColumnsAndNoDatabase() {
        api.stub("/v1/sales", Reply.of(200, SALE.formatted("null")));
        getSale(); // Loads the classes, which could take longer than the prefetch timeout.
        model.enqueue(textResponse("It is paid."));

        Response response = caller(service, "7", "").ask("S-1001?").assertAnswered();

        assertThat(response.body().at("/lookups/0/result"))
                .isEqualTo(json(
                        "{'found':true,'sale_id':'S-1001','status':'paid','city':'Bern','parcels':null,'scans':null}"));
        StubApi.Request request = api.requests.getLast();
        assertThat(request.uri()).isEqualTo("/v1/sales/S-1001?fields=%2Bcustomer,lines%5B0%5D");
        assertThat(request.headers().getFirst("traceparent")).contains(response.text("/trace_id"));
        assertThat(request.headers().getFirst("X-Api-Key")).isEqualTo("KEY-SECRET");
        assertThat(request.headers().getFirst("Authorization")).isNull();
        assertThat(service.management().get("/actuator/health").status()).isEqualTo(200);
        assertThat(service.context().getBeanNamesForType(DataSource.class)).isEmpty();
    }

    @Test
    void reportsAnotherOwnersRecordLikeAMissingOneAndIncludesNothing() {
        JsonNode missing = getSale();
        api.stub("/v1/sales", Reply.of(200, SALE.formatted("['P1']").replace("7", "8")));

        assertThat(getSale()).isEqualTo(missing);
        assertThat(missing.path("found").booleanValue()).isFalse();
        assertThat(api.requests).hasSize(2);
    }

    @Test
    void includesAtMostFiveLookupsAndSurvivesTheirFailures() {
        api.stub("/v1/sales", Reply.of(200, SALE.formatted("['P1','P2','P3','P4','?','P6']")));
        api.stub("/v1/parcels/P1", Reply.of(200, "{'scan':'Basel'}"));
        api.stub("/v1/parcels/P3", Reply.of(500, "{}"));
        api.stub("/v1/parcels/P4", Reply.of(200, "{}").withDelay(Duration.ofSeconds(4)));

        assertThat(getSale().path("scans"))
                .containsExactly(
                        json("{'found':true,'number':'P1','scan':'Basel'}"),
                        json("{'found':false,'number':'P2','scan':null}"),
                        json(FAILED),
                        json(FAILED),
                        json(FAILED));
        assertThat(service.context()
                        .getBean(ToolRegistry.class)
                        .tryValidate("parcel", Map.of("number", "P1"), CUSTOMER))
                .isEmpty();
    }

    @Test
    void replacesAnIncludedResultThatWouldMakeTheRecordTooLarge() {
        api.stub("/v1/sales", Reply.of(200, SALE.formatted("['P1','P2']")));
        api.stub("/v1/parcels", Reply.of(200, "{'scan':'" + "x".repeat(20_000) + "'}"));

        assertThat(getSale().path("scans")).containsExactly(json(FAILED), json(FAILED));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            401 | {'message':'SECRET'}
            403 | {}
            500 | {'message':'SECRET'}
            302 | {}
            404 | <html>SECRET</html>
            404 | ``
            200 | <html>SECRET</html>
            200 | null
            200 | {'message':'SECRET'}
            200 | ['SECRET']
            """)
    void failsForAnyOtherResponseAndLogsOnlyTheSourceAndStatus(int status, String body, CapturedOutput log) {
        api.stub("/v1/sales", Reply.of(status, body).withHeader("Location", "/v1/sales/S-1002"));

        assertThat(getSale()).isEqualTo(json(FAILED));

        assertThat(api.requests).hasSize(1);
        await().untilAsserted(() -> assertThat(getOutput(log)).contains("The source api failed: status " + status));
        assertThat(getOutput(log)).doesNotContain("SECRET", "S-1001", api.getUrl());
    }

    @Test
    void failsForABodyOverFourMebibytes() {
        api.stub("/v1/sales", Reply.of(200, SALE.formatted("null,'padding':'" + "x".repeat(4 << 20) + "'")));

        assertThat(getSale()).isEqualTo(json(FAILED));
    }

    @ParameterizedTest
    @CsvSource({"503, 0, true", "429, 0.2, true", "0, 0, true", "429, 60, false", "502, 0, false"})
    void retriesOnceIfTheFailureIsTransientAndTheTimeoutAllows(int status, String retryAfter, boolean isRetried) {
        api.stub(
                "/v1/graphql",
                Reply.of(status, "{}").withHeader("Retry-After", retryAfter),
                Reply.of(200, "{'data':{'sales':[]}}"));

        assertThat(callTool("graph", "{}").has("found")).isEqualTo(isRetried);
    }

    @Test
    void opensOnlyTheFailingSourcesCircuitBreaker() {
        api.stub("/fragile", Reply.of(500, "{}"));

        IntStream.range(0, 30).forEach(_ -> assertThat(callTool("status", "{}")).isEqualTo(json(FAILED)));

        assertThat(api.requests).hasSize(20);
        assertThat(getSale().has("found")).isTrue();
    }

    @Test
    void failsAtTheSourcesTimeout() {
        api.stub("/fragile", Reply.of(200, "{'open':true}").withDelay(Duration.ofSeconds(1)));

        assertThat(callTool("status", "{}")).isEqualTo(json(FAILED));
        assertThat(api.requests).hasSize(1);
    }

    @Test
    void encodesValuesAndOmitsNullParameters() {
        api.stub("/v1/list", Reply.of(200, "{'data':" + createRows(1) + "}"));

        callTool("sales", "{'search':'a&customer=8#+%{limit} 杯'}");
        callTool("sales", "{'skip':4}");
        callTool("sale", "{'sale_id':'a/b?c'}");

        assertThat(api.requests)
                .extracting(StubApi.Request::uri)
                .startsWith(
                        "/v1/list?customer=7&q=a%26customer%3D8%23%2B%25%7Blimit%7D%20%E6%9D%AF&limit=3",
                        "/v1/list?customer=7&limit=3&offset=4", "/v1/sales/a%2Fb%3Fc?fields=%2Bcustomer,lines%5B0%5D");
    }

    @Test
    void sendsNoRequestWithoutACustomerOrForADotSegment() {
        assertThat(callTool(service, "sales", "{}", new Caller("staff", null, Set.of()))
                        .path("rows"))
                .isEmpty();
        assertThat(callTool("sale", "{'sale_id':'..'}").path("found").booleanValue())
                .isFalse();

        assertThat(api.requests).isEmpty();
    }

    /** A negative id is another owner's row. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1 2     | null  | prev      | {}         | {'found':true,'rows':[{'id':1},{'id':2}],'more':false}
            1 2 3   | null  | prev      | {}         | {'found':true,'rows':[{'id':1},{'id':2}],'more':true}
            1 -2 -3 | null  | prev      | {}         | {'found':true,'rows':[{'id':1}],'more':true}
            1       | 'abc' | prev      | {}         | {'found':true,'rows':[{'id':1}],'more':true}
            1       | false | next      | {}         | {'found':true,'rows':[{'id':1}],'more':true}
            -1      | null  | prev      | {}         | {'found':false,'rows':[],'more':false}
            -1      | true  | prev      | {}         | {'error':'lookup_unavailable'}
            1 -2    | null  | prev      | {'skip':2} | {'error':'lookup_unavailable'}
            """)
    void reportsWhetherAListHasMore(String ids, String next, String linkRelation, String arguments, String expected) {
        String rows = createRows(
                Stream.of(ids.split(" ", -1)).mapToInt(Integer::parseInt).toArray());
        api.stub(
                "/v1/list",
                Reply.of(200, "{'data':" + rows + ",'next':" + next + "}")
                        .withHeader("Link", "</next>; rel=\"" + linkRelation + "\""));

        assertThat(callTool("sales", arguments)).isEqualTo(json(expected));
    }

    @Test
    void sendsTypedGraphQlVariablesAndSkipsRowsItself() {
        api.stub("/v1/graphql", Reply.of(200, "{'data':{'sales':" + createRows(1, 2, 3) + "}}"));

        assertThat(callTool("graph", "{'day':'2027-01-09','skip':2}"))
                .isEqualTo(json("{'found':true,'rows':[{'id':3}],'more':false}"));

        assertThat(Json.parse(api.requests.getFirst().body()).path("variables"))
                .isEqualTo(
                        json(
                                "{'o':{'take':5,'sortBy':['newest'],'filter':{'day':{'from':'2027-01-09'}},'customerId':'id:7','live':true}}"));
    }

    @Test
    void omitsANullGraphQlVariableWithItsEmptyParents() {
        callTool("graph", "{}");

        assertThat(Json.parse(api.requests.getFirst().body()).at("/variables/o").propertyNames())
                .containsExactly("take", "sortBy", "customerId", "live");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'data':{'sales':[]},'errors':[{'message':'Throttled'}]}", "{'data':{}}"})
    void failsForGraphQlErrorsOrMissingRows(String body) {
        api.stub("/v1/graphql", Reply.of(200, body));

        assertThat(callTool("graph", "{}")).isEqualTo(json(FAILED));
    }

    @Test
    void forwardsTheCallersTokenOnlyIfItMayBePassedOn() {
        api.stub("/own", Reply.of(403, ""));
        Jwt.Builder token = Jwt.withTokenValue("abc").header("alg", "none").subject("7");
        ToolRegistry registry = service.context().getBean(ToolRegistry.class);

        assertThat(callTool(service, "account", "{}", new Caller("7", null, "7", Set.of(), token.build()))
                        .path("found")
                        .booleanValue())
                .isFalse();

        assertThat(api.requests.getFirst().headers().getFirst("Authorization")).isEqualTo("Bearer abc");
        assertThat(registry.getOfferedTools(new Caller(
                        "7",
                        null,
                        "7",
                        Set.of(),
                        token.tokenValue(Caller.WITHHELD).build())))
                .extracting(ToolSpec::name)
                .contains("sale")
                .doesNotContain("account");
    }

    @Test
    void omitsASlowPrefetchAndReusesItIfTheModelAsks() {
        api.stub("/v1/list", Reply.of(200, "{'data':" + createRows(1) + "}").withDelay(Duration.ofSeconds(2)));
        Client client = caller(service, "7", "").streaming(true);
        model.enqueue(
                textResponse("Hello."),
                StubResponse.toolCallResponse(StubResponse.call("sales", "{}")),
                textResponse("One sale."));

        assertThat(client.ask("my sales").assertAnswered().body().path("lookups"))
                .isEmpty();
        assertThat(client.ask("my sales").assertAnswered().body().at("/lookups/0/result/rows"))
                .hasSize(1);

        assertThat(api.requests).hasSize(2);
    }
}
