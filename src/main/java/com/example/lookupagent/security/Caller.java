package com.example.lookupagent.security;

import com.example.lookupagent.text.Digest;
import com.example.lookupagent.text.Json;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.util.Assert;

/**
 * The authenticated user or client of a request.
 *
 * @param id the token's subject
 * @param tenant null unless the service has tenants. The same subject in two tenants is two callers
 * @param customer the value that is compared with a row's owner; null if the token has no customer claim
 * @param scopes the granted scopes, without Spring's authority prefix
 * @param token the verified JWT, for a tool that reads a claim or calls another service as the caller; null in the demo.
 *     Never log it
 */
public record Caller(
        String id,
        @Nullable String tenant,
        @Nullable String customer,
        Set<String> scopes,
        @Nullable Jwt token) {
    /** Replaces the value of a token whose claims may be read, but which must not be forwarded. */
    public static final String WITHHELD = "withheld";

    public Caller {
        scopes = Set.copyOf(scopes);
    }

    /**
     * Creates a caller without a tenant or a token, for the demo or a test.
     *
     * @param id the subject
     * @param customer the value that is compared with a row's owner, or null
     * @param scopes the granted scopes
     */
    public Caller(String id, @Nullable String customer, Set<String> scopes) {
        this(id, null, customer, scopes, null);
    }

    /**
     * Tests for a scope.
     *
     * @param scope the scope's name without Spring's authority prefix, such as {@code boxes:read}
     * @return whether the caller was granted the scope
     */
    public boolean has(String scope) {
        return scopes.contains(scope);
    }

    /**
     * Reads a claim of the token.
     *
     * @param name the name of a top-level claim
     * @return the claim's value, or null if the claim or the token is absent
     */
    public @Nullable Object claim(String name) {
        return token == null ? null : token.getClaims().get(name);
    }

    /**
     * Tests whether {@link #bearerToken} is available.
     *
     * @return false if there is no token or it must not be forwarded, as in an MCP request
     */
    public boolean hasBearerToken() {
        return token != null && !token.getTokenValue().equals(WITHHELD);
    }

    /**
     * Returns the token for a request to another service on the caller's behalf.
     *
     * @return the encoded JWT, without the {@code Bearer} prefix
     * @throws IllegalStateException if {@link #hasBearerToken} is false
     */
    public String bearerToken() {
        Assert.state(hasBearerToken(), "The caller has no bearer token that may be forwarded");
        return Objects.requireNonNull(token).getTokenValue();
    }

    /**
     * Returns a stable identifier that does not contain the subject.
     *
     * @return the SHA-256 digest of the subject and, if there is one, the tenant
     */
    public String pseudonym() {
        return Digest.sha256(tenant == null ? id : Json.write(List.of(tenant, id)));
    }

    /** Omits the token, so that it cannot reach a log. */
    @Override
    public String toString() {
        return "Caller[" + id + "]";
    }
}
