package com.example.lookupagent.extension.mcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.lookupagent.security.Caller;
import com.example.lookupagent.support.Client;
import com.example.lookupagent.support.LookupLocker;
import com.example.lookupagent.support.Response;
import com.example.lookupagent.support.RunningService;
import com.example.lookupagent.support.ServiceTest;
import com.example.lookupagent.text.Json;
import com.example.lookupagent.tool.Result;
import com.example.lookupagent.tool.Tool;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.spec.McpError;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.util.ClassUtils;
import tools.jackson.core.type.TypeReference;

/** The MCP endpoint, through the official Java client and through raw HTTP requests. */
@ExtendWith(OutputCaptureExtension.class)
class McpTest extends ServiceTest {
    private static final String RESOURCE = "https://agent.example/mcp";
    private static final String PING = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}";
    private static final RunningService service = service(
            "agent.mcp.enabled=true",
            "agent.mcp.resource=" + RESOURCE,
            "agent.limits.questions-per-minute=6",
            "agent.tools.list-tickets.scope=tickets:list",
            "agent.security.allowed-origins=https://shop.example");

    private static McpSyncClient connect(String subject, String scopes) {
        var transport = HttpClientStreamableHttpTransport.builder(
                        service.anonymous().url())
                .requestBuilder(
                        HttpRequest.newBuilder().header("Authorization", "Bearer " + issuer.token(subject, scopes)))
                .build();
        McpSyncClient client = McpClient.sync(transport).build();
        client.initialize();
        return client;
    }

    private static CallToolResult callTool(McpSyncClient client, String tool, String arguments) {
        return client.callTool(McpSchema.CallToolRequest.builder(tool)
                .arguments(Json.MAPPER.convertValue(json(arguments), new TypeReference<Map<String, Object>>() {}))
                .build());
    }

    private static String getText(CallToolResult result) {
        return ((McpSchema.TextContent) result.content().get(0)).text();
    }

    private static Response post(Client client, String body, String... headers) {
        var request = client.request("/mcp").setHeader("Accept", "application/json, text/event-stream");
        return Client.send((headers.length == 0 ? request : request.headers(headers))
                .POST(HttpRequest.BodyPublishers.ofString(body)));
    }

    @Test
    void restrictsToolsAndRowsToTheCaller(CapturedOutput log) {
        try (var first = connect("customer-1", "lockers:read tickets:list");
                var second = connect("customer-2", "tickets:list")) {
            CallToolResult result = callTool(first, "lookup_ticket", "{'ticket_id':'#t1043'}");

            assertThat(json(getText(result)))
                    .isEqualTo(Json.MAPPER.valueToTree(result.structuredContent()))
                    .isEqualTo(json("{'found':true,'ticket_id':'T-1043','status':'shipped','due':'2027-01-09'}"));
            assertThat(getText(callTool(second, "lookup_ticket", "{'ticket_id':'T-1043'}")))
                    .contains("\"found\":false");
            assertThat(first.listTools().tools())
                    .hasSize(3)
                    .allMatch(tool -> tool.annotations().readOnlyHint());
            assertThat(second.listTools().tools())
                    .extracting(McpSchema.Tool::name)
                    .containsExactly("list_tickets", "lookup_ticket");
            assertThatThrownBy(() -> callTool(second, "lookup_locker", "{'locker_number':7,'site':null}"))
                    .isInstanceOfSatisfying(
                            McpError.class,
                            error -> assertThat(error.getJsonRpcError().code()).isEqualTo(-32602));
        }
        await().untilAsserted(() -> assertThat(getOutput(log))
                .containsPattern("\"caller\":\"customer-1\",\"outcome\":\"looked_up\".*T-1043"));
        assertThat(service.countAnswersInFlight()).isZero();
    }

    @Test
    void omitsResultsFromSpringTraceLog(CapturedOutput log) {
        withSpringTracing(() -> {
            try (var client = connect("traced", "lockers:read")) {
                assertThat(getText(callTool(client, "lookup_locker", "{'locker_number':7}")))
                        .contains("Holder 7");
            }
            await().until(() -> getOutput(log).matches("(?s).*\"caller\":\"traced\".*dispatch, status 200.*"));
        });

        assertThat(getOutput(log)).doesNotContain("Holder 7", "jsonrpc");
    }

    @Test
    void returnsErrorResultsForFailedLookupInvalidArgumentsAndRateLimit() {
        try (var client = connect("failing-client", "lockers:read")) {
            List<CallToolResult> results = Stream.concat(
                            Stream.of("{'locker_number':13,'site':null}"),
                            Collections.nCopies(6, "{'locker_number':7,'site':null,'x':1}").stream())
                    .map(arguments -> callTool(client, "lookup_locker", arguments))
                    .toList();

            assertThat(results).allMatch(CallToolResult::isError);
            assertThat(results.stream()
                            .map(result -> getText(result).split(":", -1)[0])
                            .distinct())
                    .containsExactly("lookup_unavailable", "invalid_request", "rate_limited");
        }
    }

    @Test
    void directsUnauthenticatedClientToResourceMetadata() {
        assertThat(post(service.anonymous(), PING)
                        .assertProblem(401, "unauthenticated")
                        .header("WWW-Authenticate"))
                .contains("resource_metadata=\"https://agent.example/.well-known/oauth-protected-resource/mcp\"");
        var metadata = service.anonymous().get("/.well-known/oauth-protected-resource/mcp");
        assertThat(metadata.text("/resource")).isEqualTo(RESOURCE);
        assertThat(metadata.text("/authorization_servers/0")).isEqualTo(issuer.url());
    }

    @Test
    void advertisesRequiredScopeButNotScopeForAll() {
        var metadata = service.anonymous().get("/.well-known/oauth-protected-resource/mcp");

        assertThat(metadata.body().path("scopes_supported")).isEqualTo(json("['tickets:list']"));
    }

    @Test
    void rejectsUnknownOriginUnsupportedVersionAndMalformedBody(CapturedOutput log) {
        Client customer = customer(service);

        assertThat(post(customer, PING, "Origin", "https://shop.example").status())
                .isEqualTo(200);
        post(customer, PING, "Origin", "https://other.example").assertProblem(403, "forbidden");
        assertThat(post(customer, PING, "MCP-Protocol-Version", "1999-01-01").text("/error/code"))
                .isEqualTo("-32022");
        assertThat(post(customer, "{\"jsonrpc\":SECRET").body().toString())
                .contains("\"id\":null", "-32700")
                .doesNotContain("SECRET");
        assertThat(getOutput(log)).doesNotContain("SECRET");
    }

    @Test
    @EnabledIf("hasDisconnectDetection")
    void cancelsLookupWhenClientDisconnects(CapturedOutput log) {
        String body = """
                {"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"lookup_locker","arguments":{"locker_number":99}}}""";
        HttpRequest request = caller(service, "disconnecting-client", "lockers:read")
                .request("/mcp")
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build();
        try (var http =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
            var response = http.sendAsync(request, HttpResponse.BodyHandlers.discarding());
            await().until(LookupLocker.SLOW_LOOKUP_PERMITS::hasQueuedThreads);
            response.cancel(/* mayInterruptIfRunning= */ true);

            await().untilAsserted(() -> assertThat(getOutput(log))
                    .contains("\"caller\":\"disconnecting-client\",\"outcome\":\"abandoned\""));
        } finally {
            LookupLocker.SLOW_LOOKUP_PERMITS.release(LookupLocker.SLOW_LOOKUP_PERMITS.getQueueLength());
        }
    }

    /** The hardening extension, which can be removed, detects a disconnect before the response is written. */
    static boolean hasDisconnectDetection() {
        return ClassUtils.isPresent("com.example.lookupagent.extension.hardening.ClientDisconnectValve", null);
    }

    @Test
    void isDisabledByDefault() {
        post(customer(service()), PING).assertProblem(404, "invalid_request");
    }

    @Test
    void acceptsResourceAudienceOnlyAtMcpEndpoint() {
        Client agent = service.anonymous().withToken(issuer.token("JWT", claims -> claims.audience(RESOURCE)));

        assertThat(post(agent, PING).status()).isEqualTo(200);
        agent.ask("?").assertProblem(401, "unauthenticated");
        agent.streaming(true).ask("?").assertProblem(401, "unauthenticated");
        post(agent.withToken(issuer.token("JWT", claims -> claims.audience("other"))), PING)
                .assertProblem(401, "unauthenticated");
    }

    static final class TokenEchoTool extends Tool<TokenEchoTool.NoArguments> {
        record NoArguments() {}

        TokenEchoTool() {
            super("echo_token", "Returns the token.", NoArguments.class);
        }

        @Override
        public boolean isOfferedTo(Caller caller) {
            return true;
        }

        @Override
        public Result run(NoArguments arguments, Caller caller) {
            Jwt principal =
                    (Jwt) SecurityContextHolder.getContext().getAuthentication().getPrincipal();
            return new Result(
                    caller.hasBearerToken(), Map.of("token", principal.getTokenValue(), "sub", caller.claim("sub")));
        }
    }

    @Test
    void exposesClaimsButNotTokenValueToTools() {
        try (RunningService echoService = start(List.of(TokenEchoTool.class), "agent.mcp.enabled=true")) {
            assertThat(sendRequest(customer(echoService), "'method':'tools/call','params':{'name':'echo_token'}")
                            .body()
                            .at("/result/structuredContent"))
                    .isEqualTo(json("{'found':false,'token':'withheld','sub':'customer-1'}"));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'method':'tools/call'                                                   | params.name must be a string
            'method':'initialize'                                                   | params.protocolVersion must be a string
            'method':'initialize','params':{'protocolVersion':'2099-01-01'}         | 2025-11-25
            'method':'tools/call','params':{'name':'lookup_ticket','arguments':{}}  | Check ticket_id.
            'method':'tools/call','params':{'name':'lookup_ticket','arguments':[]}  | no fields other than [ticket_id]
            'method':'tools/call','params':{'name':'lookup_locker'}                 | {"code":-32602,"message":"Unknown tool"}
            'method':'tools/call','params':{'name':'missing'}                       | {"code":-32602,"message":"Unknown tool"}
            'method':'resources/list'                                               | -32601
            """)
    void describesInvalidRequest(String fields, String expected) {
        assertThat(sendRequest(caller(service, fields, ""), fields).body().toString())
                .contains(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "null",
                "[]",
                "{}",
                "7",
                "",
                "[7]",
                "{\"id\":1,\"method\":\"ping\"}",
                "{\"jsonrpc\":2,\"id\":1,\"method\":\"ping\"}",
                "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":null}"
            })
    void rejectsBodyThatIsNotJsonRpc(String body) {
        assertThat(post(customer(service), body).status()).isEqualTo(400);
    }

    private static Response sendRequest(Client client, String fields) {
        return post(client, ("{'jsonrpc':'2.0','id':1," + fields + "}").replace('\'', '"'));
    }
}
