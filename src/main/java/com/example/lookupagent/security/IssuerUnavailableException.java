package com.example.lookupagent.security;

import org.springframework.security.core.AuthenticationException;

/**
 * A token may be valid, but the key to verify it cannot be fetched. It is not a {@code JwtException}, which Spring Security
 * would convert to a 401 or a 500, so it reaches the authentication entry point unchanged.
 */
final class IssuerUnavailableException extends AuthenticationException {
    IssuerUnavailableException() {
        super("The issuer's keys cannot be fetched");
    }
}
