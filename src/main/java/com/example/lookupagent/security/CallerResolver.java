package com.example.lookupagent.security;

import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.error.ProblemException;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.security.oauth2.server.resource.autoconfigure.OAuth2ResourceServerProperties;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.authority.FactorGrantedAuthority;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.server.resource.authentication.JwtAuthenticationToken;
import org.springframework.stereotype.Component;

/** Derives the {@link Caller} from Spring Security's {@link Authentication}, which it does not modify. */
@Component
public class CallerResolver {
    private static final String DEFAULT_AUTHORITY_PREFIX = "SCOPE_";

    private final AgentSecurityProperties properties;
    private final String authorityPrefix;

    CallerResolver(AgentSecurityProperties properties, OAuth2ResourceServerProperties resourceServer) {
        this.properties = properties;
        this.authorityPrefix =
                Objects.requireNonNullElse(resourceServer.getJwt().getAuthorityPrefix(), DEFAULT_AUTHORITY_PREFIX);
    }

    /**
     * Resolves the caller of the current request.
     *
     * @return the caller in this thread's security context
     * @throws ProblemException with the code {@code unauthenticated} if the request is not authenticated
     */
    public Caller getCurrentCaller() {
        Authentication authentication = SecurityContextHolder.getContext().getAuthentication();
        if (authentication != null && authentication.getPrincipal() instanceof Caller caller) {
            return caller;
        }
        if (!(authentication instanceof JwtAuthenticationToken jwtAuthentication)) {
            throw new ProblemException(ErrorCode.UNAUTHENTICATED);
        }
        Jwt token = jwtAuthentication.getToken();
        return new Caller(
                jwtAuthentication.getName(),
                properties.hasTenants() ? getIdentifierClaim(token, properties.tenantClaim()) : null,
                getIdentifierClaim(token, properties.customerClaim()),
                getScopes(jwtAuthentication),
                token);
    }

    private Set<String> getScopes(Authentication authentication) {
        return authentication.getAuthorities().stream()
                .filter(authority -> !(authority instanceof FactorGrantedAuthority))
                .map(authority -> String.valueOf(authority.getAuthority()))
                .map(name -> name.startsWith(authorityPrefix) ? name.substring(authorityPrefix.length()) : name)
                .filter(name -> !name.isEmpty())
                .collect(Collectors.toSet());
    }

    /** Returns the claim's value if it is a non-blank string or an integer, and otherwise null. */
    static @Nullable String getIdentifierClaim(Jwt token, String claim) {
        return switch (token.getClaims().get(claim)) {
            case String value when !value.isBlank() -> value;
            case Long value -> value.toString();
            case null, default -> null;
        };
    }
}
