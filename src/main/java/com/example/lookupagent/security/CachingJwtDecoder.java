package com.example.lookupagent.security;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.jwt.JwtDecoder;

/**
 * Caches a verified token until it expires, for at most a minute, because signature verification costs more CPU than any
 * other step of an answer.
 */
final class CachingJwtDecoder implements JwtDecoder {
    private static final int MAX_CACHED_CHARACTERS = 4_000_000;

    private final Cache<String, Jwt> verifiedTokens = Caffeine.newBuilder()
            .maximumWeight(MAX_CACHED_CHARACTERS)
            .<String, Jwt>weigher((token, jwt) -> token.length())
            .expireAfterWrite(Duration.ofMinutes(1))
            .executor(Runnable::run)
            .build();
    private final JwtDecoder delegate;
    private final InstantSource clock;

    CachingJwtDecoder(JwtDecoder delegate, InstantSource clock) {
        this.delegate = delegate;
        this.clock = clock;
    }

    @Override
    public Jwt decode(String token) {
        Jwt jwt = verifiedTokens.getIfPresent(token);
        if (jwt == null || isExpired(jwt)) {
            jwt = delegate.decode(token);
            verifiedTokens.put(token, jwt);
        }
        return jwt;
    }

    private boolean isExpired(Jwt jwt) {
        Instant expiresAt = jwt.getExpiresAt();
        return expiresAt == null || !clock.instant().isBefore(expiresAt);
    }
}
