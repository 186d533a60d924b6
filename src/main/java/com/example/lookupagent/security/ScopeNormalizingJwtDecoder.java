package com.example.lookupagent.security;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.jwt.JwtDecoder;

/** Removes blank and non-string scopes, on which Spring's authorities converter throws. Two adjacent spaces make one. */
final class ScopeNormalizingJwtDecoder implements JwtDecoder {
    private static final List<String> DEFAULT_SCOPE_CLAIMS = List.of("scope", "scp");

    private final JwtDecoder delegate;
    private final List<String> scopeClaims;

    ScopeNormalizingJwtDecoder(JwtDecoder delegate, @Nullable String authoritiesClaim) {
        this.delegate = delegate;
        this.scopeClaims = authoritiesClaim == null ? DEFAULT_SCOPE_CLAIMS : List.of(authoritiesClaim);
    }

    @Override
    public Jwt decode(String token) {
        Jwt jwt = delegate.decode(token);
        Map<String, Object> claims = new LinkedHashMap<>(jwt.getClaims());
        for (String claim : scopeClaims) {
            claims.computeIfPresent(claim, (_, scopes) -> normalizeScopes(scopes));
        }
        return new Jwt(jwt.getTokenValue(), jwt.getIssuedAt(), jwt.getExpiresAt(), jwt.getHeaders(), claims);
    }

    private static Object normalizeScopes(Object scopes) {
        return switch (scopes) {
            case String delimited -> delimited.strip().replaceAll("\\s+", " ");
            case Collection<?> elements ->
                elements.stream()
                        .filter(element -> element instanceof String scope && !scope.isBlank())
                        .toList();
            default -> scopes;
        };
    }
}
