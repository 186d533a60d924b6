package com.example.lookupagent.extension.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.support.Client;
import com.example.lookupagent.support.Response;
import com.example.lookupagent.support.RunningService;
import com.example.lookupagent.support.ServiceTest;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import tools.jackson.databind.JsonNode;

/** What the Java client cannot send: requests of revision 2026-07-28, and the batches of 2025-03-26. */
@ExtendWith(OutputCaptureExtension.class)
class McpProtocolVersionsTest extends ServiceTest {
    private static final String VERSION_HEADER = "MCP-Protocol-Version";
    private static final String MODERN = "2026-07-28";
    private static final String ALL_VERSIONS = "['2026-07-28','2025-11-25','2025-06-18','2025-03-26']";
    private static final String LOCKER_PARAMS = "'name':'lookup_locker','arguments':{'locker_number':7},";
    private static final String PING = "{'jsonrpc':'2.0','id':1,'method':'ping'}";
    private static final String NOTIFICATION = "{'jsonrpc':'2.0','method':'notifications/initialized'}";
    private static final RunningService service =
            service("agent.mcp.enabled=true", "agent.limits.questions-per-minute=3");

    private final String subject = UUID.randomUUID().toString();
    private final Client client = caller(service, subject, "lockers:read");

    @Test
    void servesDiscovery() {
        JsonNode result = postModern("server/discover", "").body().path("result");

        assertThat(result.path("supportedVersions")).isEqualTo(json(ALL_VERSIONS));
        assertThat(result.path("capabilities")).isEqualTo(json("{'tools':{'listChanged':false}}"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"server/discover", "tools/list"})
    void addsResultTypeServerInfoAndCacheHints(String method) {
        JsonNode result = postModern(method, "").body().path("result");

        assertThat(result.path("resultType").asString()).isEqualTo("complete");
        assertThat(result.path("_meta")
                        .path("io.modelcontextprotocol/serverInfo")
                        .propertyNames())
                .containsExactlyInAnyOrder("name", "version");
        assertThat(result.path("ttlMs").asInt()).isPositive();
        assertThat(result.path("cacheScope").asString()).isEqualTo("private");
    }

    @ParameterizedTest
    @ValueSource(strings = {"lookup_locker", "=?base64?bG9va3VwX2xvY2tlcg==?="})
    void callsToolWithoutHandshake(String nameHeader) {
        Response response = postModern("tools/call", LOCKER_PARAMS, "Mcp-Name", nameHeader);

        assertThat(response.text("/result/resultType")).isEqualTo("complete");
        assertThat(response.text("/result/structuredContent/holder")).startsWith("Holder 7");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
                      , tools/call, lookup_locker
            2025-11-25, tools/call, lookup_locker
            2026-07-28,           , lookup_locker
            2026-07-28, tools/list, lookup_locker
            2026-07-28, TOOLS/CALL, lookup_locker
            2026-07-28, tools/call,
            2026-07-28, tools/call, lookup_ticket
            2026-07-28, tools/call, =?base64?!?=
            """)
    void rejectsMissingOrMismatchedHeader(String version, String method, String name) {
        Response response = post(
                formatRequest("tools/call", LOCKER_PARAMS, MODERN),
                VERSION_HEADER,
                version,
                "Mcp-Method",
                method,
                "Mcp-Name",
                name);

        assertError(response, 400, -32020);
        assertThat(response.text("/id")).isEqualTo("1");
    }

    @Test
    void rejectsRepeatedHeader() {
        assertError(postModern("tools/list", "", "Mcp-Method", "tools/call"), 400, -32020);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{}",
                "{'io.modelcontextprotocol/protocolVersion':'2026-07-28'}",
                "{'io.modelcontextprotocol/clientCapabilities':{}}"
            })
    void rejectsIncompleteMetadata(String metadata) {
        String body = "{'jsonrpc':'2.0','id':1,'method':'tools/list','params':{'_meta':" + metadata + "}}";

        assertError(post(body, VERSION_HEADER, MODERN, "Mcp-Method", "tools/list"), 400, -32602);
    }

    @Test
    void listsSupportedVersionsForUnsupportedVersion() {
        Response response = post(formatRequest("tools/list", "", "2099-01-01"), VERSION_HEADER, "2099-01-01");

        assertError(response, 400, -32022);
        assertThat(response.body().at("/error/data"))
                .isEqualTo(json("{'requested':'2099-01-01','supported':" + ALL_VERSIONS + "}"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"initialize", "ping", "resources/list"})
    void returns404ForUnknownOrRemovedMethod(String method) {
        assertError(postModern(method, ""), 404, -32601);
    }

    @Test
    void rejectsPaginationCursor() {
        assertError(postModern("tools/list", "'cursor':'page-2',"), 200, -32602);
    }

    @Test
    void omitsUnknownIdFromModernError() {
        Response response = post("{", VERSION_HEADER, MODERN);

        assertError(response, 400, -32700);
        assertThat(response.body().has("id")).isFalse();
    }

    @Test
    void acknowledgesNoNotificationTypesAndEndsSubscription() {
        String body = formatRequest("subscriptions/listen", "'notifications':{'toolsListChanged':true},", MODERN);
        HttpResponse<String> response =
                Client.exchange(createPost(body, VERSION_HEADER, MODERN, "Mcp-Method", "subscriptions/listen"));
        List<JsonNode> messages = response.body()
                .lines()
                .filter(line -> line.startsWith("data: "))
                .map(line -> json(line.substring("data: ".length())))
                .toList();

        assertThat(response.headers().firstValue("Content-Type").orElseThrow()).startsWith("text/event-stream");
        assertThat(messages).hasSize(2);
        assertThat(messages.getFirst()).isEqualTo(json("""
                {'jsonrpc':'2.0','method':'notifications/subscriptions/acknowledged',
                 'params':{'notifications':{},'_meta':{'io.modelcontextprotocol/subscriptionId':1}}}"""));
        assertThat(messages.getLast()
                        .at("/result/_meta/io.modelcontextprotocol~1subscriptionId")
                        .asInt())
                .isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({"2025-03-26, 2025-03-26", "2025-06-18, 2025-06-18", "2026-07-28, 2025-11-25"})
    void negotiatesOnlyLegacyVersionsInHandshake(String requested, String expected) {
        String body = "{'jsonrpc':'2.0','id':1,'method':'initialize','params':{'protocolVersion':'" + requested + "'}}";

        assertThat(post(body, VERSION_HEADER, requested).text("/result/protocolVersion"))
                .isEqualTo(expected);
    }

    @Test
    void respondsToEachBatchElementExceptNotifications() {
        Response response =
                post("[" + PING + "," + NOTIFICATION + ",7,{'jsonrpc':'2.0','id':'b','method':'initialize'}]");

        assertThat(response.status()).isEqualTo(200);
        assertThat(response.body()).isEqualTo(json("""
                [{'jsonrpc':'2.0','id':1,'result':{}},
                 {'jsonrpc':'2.0','id':null,'error':{'code':-32600,'message':'Invalid message format'}},
                 {'jsonrpc':'2.0','id':'b','error':{'code':-32600,'message':'initialize must not be part of a batch'}}]"""));
    }

    @Test
    void acceptsBatchOfNotifications() {
        Response response = post("[" + NOTIFICATION + "]", VERSION_HEADER, "2025-03-26");

        assertThat(response.status()).isEqualTo(202);
        assertThat(response.http().body()).isEmpty();
    }

    @Test
    void rateLimitsAndAuditsEachCallOfBatch(CapturedOutput log) {
        JsonNode responses = post(formatBatch(McpExchange.MAX_BATCH_SIZE)).body();

        assertThat(responses).hasSize(McpExchange.MAX_BATCH_SIZE);
        assertThat(responses.at("/0/result/structuredContent/found").asBoolean())
                .isTrue();
        assertThat(responses
                        .path(McpExchange.MAX_BATCH_SIZE - 1)
                        .at("/result/content/0/text")
                        .asString())
                .startsWith("rate_limited");
        await().untilAsserted(() -> assertThat(getOutput(log).lines())
                .filteredOn(line -> line.contains("\"caller\":\"" + subject))
                .hasSize(McpExchange.MAX_BATCH_SIZE));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, McpExchange.MAX_BATCH_SIZE + 1})
    void rejectsEmptyOrOversizedBatch(int size) {
        assertError(post(formatBatch(size)), 400, -32600);
    }

    @ParameterizedTest
    @ValueSource(strings = {"2025-06-18", "2025-11-25", MODERN})
    void rejectsBatchInLaterVersions(String version) {
        assertError(post("[" + PING + "]", VERSION_HEADER, version), 400, -32600);
    }

    private static String formatBatch(int size) {
        return IntStream.range(0, size)
                .mapToObj(id -> "{'jsonrpc':'2.0','id':" + id + ",'method':'tools/call','params':{" + LOCKER_PARAMS
                        + "'_meta':{}}}")
                .collect(Collectors.joining(",", "[", "]"));
    }

    /** Each field in {@code params} ends with a comma. */
    private static String formatRequest(String method, String params, String version) {
        return """
                {'jsonrpc':'2.0','id':1,'method':'%s','params':{%s'_meta':{
                 'io.modelcontextprotocol/protocolVersion':'%s','io.modelcontextprotocol/clientCapabilities':{}}}}""".formatted(method, params, version);
    }

    private Response postModern(String method, String params, String... headers) {
        return Client.send(createPost(formatRequest(method, params, MODERN), headers)
                .headers(VERSION_HEADER, MODERN, "Mcp-Method", method));
    }

    private Response post(String body, String... headers) {
        return Client.send(createPost(body, headers));
    }

    /** {@code headers} alternates names and values. A header with a null value is omitted. */
    private HttpRequest.Builder createPost(String body, String... headers) {
        var request = client.request("/mcp").setHeader("Accept", "application/json, text/event-stream");
        for (int index = 0; index < headers.length; index += 2) {
            if (headers[index + 1] != null) {
                request.header(headers[index], headers[index + 1]);
            }
        }
        return request.POST(HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')));
    }

    private static void assertError(Response response, int expectedStatus, int expectedCode) {
        assertThat(List.of(response.status(), response.body().at("/error/code").asInt(0)))
                .as(response.http().body())
                .containsExactly(expectedStatus, expectedCode);
    }
}
