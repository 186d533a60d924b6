package com.example.lookupagent.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.lookupagent.support.Issuer;
import com.nimbusds.jose.util.Base64URL;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.security.oauth2.jwt.BadJwtException;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.security.oauth2.jwt.NimbusJwtDecoder;

class JwkSetCustomizerTest {
    private final MeterRegistry meterRegistry = new SimpleMeterRegistry();
    private final JwkSetCustomizer customizer = new JwkSetCustomizer(meterRegistry);

    private JwtDecoder createDecoder(Issuer issuer) {
        var builder = NimbusJwtDecoder.withJwkSetUri(issuer.url());
        customizer.customize(builder);
        return new OutageAwareJwtDecoder(builder.build(), customizer);
    }

    private static String withKeyId(String token, String kid) {
        return Base64URL.encode("{\"alg\":\"RS256\",\"kid\":\"" + kid + "\"}") + token.substring(token.indexOf('.'));
    }

    @Test
    void rateLimitsFetchesForUnknownKeyIds() {
        try (var issuer = new Issuer()) {
            JwtDecoder decoder = createDecoder(issuer);
            String token = issuer.token("anna", "");

            IntStream.range(0, 50)
                    .forEach(n -> assertThatThrownBy(() -> decoder.decode(withKeyId(token, "old-" + n)))
                            .isInstanceOf(BadJwtException.class));

            assertThat(issuer.jwksRequestCount).hasValue(2);
            assertThat(decoder.decode(token).getSubject()).isEqualTo("anna");
        }
    }

    @Test
    void usesCachedKeysDuringOutageAndReportsIssuerDown() {
        var issuer = new Issuer();
        JwtDecoder decoder = createDecoder(issuer);
        String token = issuer.token("anna", "");
        decoder.decode(token);
        issuer.close();

        // An unknown key id forces a fetch, as the expiry of the five-minute cache would.
        assertThatThrownBy(() -> decoder.decode(withKeyId(token, "new")))
                .isInstanceOf(IssuerUnavailableException.class);

        assertThat(meterRegistry.get("agent.issuer.up").gauge().value()).isZero();
        assertThat(decoder.decode(token).getSubject()).isEqualTo("anna");
    }
}
