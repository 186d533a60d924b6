package com.example.lookupagent.security;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.security.oauth2.jwt.Jwt;

class CachingJwtDecoderTest {
    private static final Instant START = Instant.parse("2027-01-01T00:00:00Z");

    private final List<String> verifiedTokens = new ArrayList<>();
    private Instant now = START;

    @Test
    void cachesTokenUntilItExpires() {
        var decoder = new CachingJwtDecoder(
                token -> {
                    verifiedTokens.add(token);
                    return Jwt.withTokenValue(token)
                            .header("alg", "RS256")
                            .subject(token)
                            .expiresAt(START.plusSeconds(30))
                            .build();
                },
                () -> now);
        decoder.decode("a");
        now = START.plusSeconds(29);
        assertThat(List.of(decoder.decode("a").getSubject(), decoder.decode("b").getSubject()))
                .containsExactly("a", "b");

        now = START.plusSeconds(30);
        decoder.decode("a");

        assertThat(verifiedTokens).containsExactly("a", "b", "a");
    }
}
