package com.example.lookupagent.security;

import static com.example.lookupagent.support.LookupLocker.locker;
import static com.example.lookupagent.support.StubResponse.textResponse;
import static com.example.lookupagent.support.StubResponse.toolCallResponse;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.support.Client;
import com.example.lookupagent.support.Issuer;
import com.example.lookupagent.support.Response;
import com.example.lookupagent.support.RunningService;
import com.example.lookupagent.support.ServiceTest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AccessTest extends ServiceTest {
    private static Response sendPreflight(RunningService service, String origin) {
        return Client.send(service.anonymous()
                .request("/v1/answers")
                .method("OPTIONS", BodyPublishers.noBody())
                .header("Origin", origin)
                .header("Access-Control-Request-Method", "POST")
                .header("Access-Control-Request-Headers", "authorization,content-type"));
    }

    @Test
    void rejectsMissingAndInvalidTokens() {
        try (var otherIssuer = new Issuer()) {
            for (String token : Arrays.asList(
                    null,
                    "nonsense",
                    "not a token",
                    otherIssuer.token("JWT", claims -> claims.issuer(issuer.url())),
                    issuer.token("JWT", claims -> claims.audience("other")),
                    issuer.token("JWT", claims -> claims.issuer(otherIssuer.url())),
                    issuer.token("JWT", claims -> claims.claim("exp", 1000)),
                    issuer.token("JWT", claims -> claims.claim("exp", null)),
                    issuer.token("JWT", claims -> claims.subject(null)),
                    issuer.token("logout+jwt", claims -> {}))) {
                Response response =
                        service().anonymous().withToken(token).ask("?").assertProblem(401, "unauthenticated");
                assertThat(response.header("WWW-Authenticate"))
                        .startsWith("Bearer ")
                        .contains("resource_metadata=");
            }
        }
    }

    @Test
    void acceptsRfc9068TokenAndSetsNoCookie() {
        model.enqueue(textResponse("Hello."));

        Response response = service()
                .anonymous()
                .withToken(issuer.token("at+jwt", claims -> {}))
                .ask("?")
                .assertAnswered();

        assertThat(response.header("Set-Cookie")).isNull();
        assertThat(response.header("Cache-Control")).contains("no-store");
    }

    @Test
    void neitherOffersNorRunsAToolOutsideTheCallersScopes() {
        model.enqueue(toolCallResponse(locker(7)));

        caller(service(), "customer-1", "").ask("?").assertProblem(502, "tool_not_allowed");

        assertThat(model.request(0).body().path("tools").findValuesAsString("name"))
                .contains("lookup_ticket")
                .doesNotContain("lookup_locker");
    }

    @Test
    void allowsOnlyConfiguredCorsOrigins() {
        RunningService corsService = service("agent.security.allowed-origins=https://shop.example");
        Response rejected = Client.send(corsService
                .anonymous()
                .request("/v1/answers")
                .header("Origin", "https://shop.example")
                .POST(BodyPublishers.noBody()));

        assertThat(sendPreflight(service(), "https://shop.example").header("Access-Control-Allow-Origin"))
                .isNull();
        assertThat(sendPreflight(corsService, "https://other.example").header("Access-Control-Allow-Origin"))
                .isNull();
        assertThat(sendPreflight(corsService, "https://shop.example").header("Access-Control-Allow-Origin"))
                .isEqualTo("https://shop.example");
        assertThat(rejected.assertProblem(401, "unauthenticated").header("Access-Control-Expose-Headers"))
                .isEqualTo("Retry-After");
    }

    @Test
    void servesOnlyHealthAndMetricsAndOnlyOnTheManagementPort() {
        assertThat(Stream.of("/actuator/health/liveness", "/actuator/prometheus"))
                .allSatisfy(path -> {
                    assertThat(service().management().get(path).status()).isEqualTo(200);
                    customer(service()).get(path).assertProblem(404, "invalid_request");
                });
        assertThat(Stream.of("/actuator/env", "/actuator/heapdump", "/v1/answers", "/"))
                .allSatisfy(path -> assertThat(service()
                                .management()
                                .withToken(customer(service()).token())
                                .get(path)
                                .status())
                        .isEqualTo(404));
        assertThat(Stream.of("/", "/swagger-ui/index.html"))
                .allSatisfy(path -> customer(service()).get(path).assertProblem(404, "invalid_request"));
    }

    @Test
    void keepsConnectionAliveAfterRejectingRequestWithUnreadBody() throws IOException {
        try (var socket = new Socket(
                InetAddress.getLoopbackAddress(),
                URI.create(service().anonymous().url()).getPort())) {
            String request = "POST /v1/answers HTTP/1.1\r\nHost: x\r\nContent-Length: 2\r\n";
            socket.getOutputStream()
                    .write((request + "\r\n{}" + request + "Connection: close\r\n\r\n{}")
                            .getBytes(StandardCharsets.UTF_8));

            assertThat(new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                    .containsSubsequence("HTTP/1.1 401", "HTTP/1.1 401");
        }
    }
}
