package com.example.lookupagent.security;

import static com.example.lookupagent.support.StubResponse.textResponse;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.support.Client;
import com.example.lookupagent.support.Issuer;
import com.example.lookupagent.support.LoopbackServer;
import com.example.lookupagent.support.Response;
import com.example.lookupagent.support.RunningService;
import com.example.lookupagent.support.ServiceTest;
import com.example.lookupagent.text.Json;
import com.nimbusds.jose.util.Base64URL;
import com.nimbusds.jwt.JWTClaimsSet;
import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The whole service, with an issuer whose discovery document and JWK set can be made to fail. */
class IssuerOutageTest extends ServiceTest {
    private static final String JWT_PREFIX = "spring.security.oauth2.resourceserver.jwt.";

    enum IssuerState {
        UP,
        HTTP_ERROR,
        INVALID_BODY,
        CONNECTION_CLOSED
    }

    private final LoopbackServer issuerFrontend = new LoopbackServer(this::handleIssuerRequest);
    private final String token = createToken(issuer, _ -> {});
    private volatile IssuerState issuerState = IssuerState.UP;

    @AfterEach
    void stopIssuerFrontend() {
        issuerFrontend.close();
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "UP")
    void returns503WhileNoKeysCanBeFetched(IssuerState state) {
        issuerState = state;
        try (RunningService service = startWithJwkSetUri()) {
            // The later requests exceed the rate limit for fetches.
            for (int i = 0; i < 4; i++) {
                assertIssuerUnavailable(service, token);
            }
            assertThat(service.scrapeMetrics()).contains("agent_issuer_up 0.0");
            assertInvalidTokensAreRejected(service);
        }
    }

    @Test
    void returns503WhileDiscoveryFailsAndThenRecovers() {
        issuerState = IssuerState.HTTP_ERROR;
        try (RunningService service =
                start(JWT_PREFIX + "issuer-uri=" + issuerFrontend.url(), JWT_PREFIX + "jwk-set-uri=")) {
            assertIssuerUnavailable(service, token);
            assertInvalidTokensAreRejected(service);

            issuerState = IssuerState.UP;

            assertAccepted(service, token);
            assertThat(service.scrapeMetrics()).contains("agent_issuer_up 1.0");
        }
    }

    @Test
    void returns503OnlyForUnknownKeyIdWhileKeysAreCached() {
        try (RunningService service = startWithJwkSetUri();
                var otherIssuer = new Issuer()) {
            assertAccepted(service, token);
            issuerState = IssuerState.HTTP_ERROR;

            for (int i = 0; i < 4; i++) {
                assertIssuerUnavailable(service, withHeader("RS256", "rotated"));
            }

            assertAccepted(service, createToken(issuer, claims -> claims.subject("not-cached")));
            assertRejected(service, createToken(otherIssuer, _ -> {}));
            assertRejected(service, createToken(issuer, claims -> claims.audience("other")));
            assertInvalidTokensAreRejected(service);
        }
    }

    @Test
    void returns401ForUnknownKeyIdWhileIssuerIsReachable() {
        try (RunningService service = startWithJwkSetUri()) {
            // The later requests exceed the rate limit for fetches.
            for (int i = 0; i < 4; i++) {
                assertRejected(service, withHeader("RS256", "unknown-" + i));
            }
        }
    }

    private void assertInvalidTokensAreRejected(RunningService service) {
        assertRejected(service, "malformed");
        assertRejected(service, createToken(issuer, claims -> claims.claim("exp", 1000)));
        assertRejected(service, createToken(issuer, claims -> claims.claim("exp", null)));
        assertRejected(service, withHeader("HS256", "1"));
        assertRejected(service, withHeader("none", "1").replaceFirst("[^.]+$", ""));
    }

    private static void assertIssuerUnavailable(RunningService service, String token) {
        Response response = service.anonymous().withToken(token).ask("?").assertProblem(503, "issuer_unavailable");
        assertThat(response.header("Retry-After")).isEqualTo("30");
        assertThat(response.header("WWW-Authenticate")).isNull();
    }

    private static void assertRejected(RunningService service, String token) {
        Response response = service.anonymous().withToken(token).ask("?").assertProblem(401, "unauthenticated");
        assertThat(response.header("WWW-Authenticate")).contains("invalid_token");
    }

    private static void assertAccepted(RunningService service, String token) {
        model.enqueue(textResponse("Hello."));
        service.anonymous().withToken(token).ask("?").assertAnswered();
    }

    private RunningService startWithJwkSetUri() {
        return start(
                JWT_PREFIX + "issuer-uri=" + issuerFrontend.url(),
                JWT_PREFIX + "jwk-set-uri=" + issuerFrontend.url() + "/keys");
    }

    private String createToken(Issuer signer, Consumer<JWTClaimsSet.Builder> customizer) {
        return signer.token("JWT", claims -> customizer.accept(claims.issuer(issuerFrontend.url())));
    }

    private String withHeader(String algorithm, String keyId) {
        return Base64URL.encode(Json.write(Map.of("alg", algorithm, "kid", keyId)))
                + token.substring(token.indexOf('.'));
    }

    private void handleIssuerRequest(HttpExchange exchange) throws IOException {
        try (exchange) {
            switch (issuerState) {
                case UP ->
                    LoopbackServer.send(
                            exchange,
                            "application/json",
                            getDocument(exchange.getRequestURI().getPath()));
                case HTTP_ERROR -> exchange.sendResponseHeaders(503, -1);
                case INVALID_BODY -> LoopbackServer.send(exchange, "text/html", "<h1>Maintenance</h1>");
                case CONNECTION_CLOSED -> {}
            }
        }
    }

    private String getDocument(String path) {
        return path.equals("/keys")
                ? new Client(issuer.url(), null, false).get(path).http().body()
                : Json.write(Map.of("issuer", issuerFrontend.url(), "jwks_uri", issuerFrontend.url() + "/keys"));
    }
}
