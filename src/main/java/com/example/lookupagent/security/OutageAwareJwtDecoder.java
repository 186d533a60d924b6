package com.example.lookupagent.security;

import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.source.JWKSetUnavailableException;
import com.nimbusds.jwt.SignedJWT;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import org.springframework.security.oauth2.jwt.BadJwtException;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.security.oauth2.jwt.JwtDecoderInitializationException;
import org.springframework.security.oauth2.jwt.JwtException;

/** Distinguishes an invalid token, which the client must discard, from one that cannot be verified during an issuer outage. */
final class OutageAwareJwtDecoder implements JwtDecoder {
    /** The default of Spring's {@code JwtTimestampValidator}. */
    private static final Duration CLOCK_SKEW = Duration.ofSeconds(60);

    private final JwtDecoder delegate;
    private final JwkSetCustomizer jwkSetCustomizer;

    OutageAwareJwtDecoder(JwtDecoder delegate, JwkSetCustomizer jwkSetCustomizer) {
        this.delegate = delegate;
        this.jwkSetCustomizer = jwkSetCustomizer;
    }

    @Override
    public Jwt decode(String token) {
        try {
            return delegate.decode(token);
        } catch (JwtDecoderInitializationException e) {
            jwkSetCustomizer.recordFetchFailure(e); // Discovery failed.
            throw translateOutage(token, e);
        } catch (JwtException | IllegalArgumentException e) {
            throw e.getCause() instanceof JWKSetUnavailableException
                    ? translateOutage(token, e)
                    : createInvalidTokenException(e);
        }
    }

    private static RuntimeException translateOutage(String token, RuntimeException cause) {
        return isPossiblyValid(token) ? new IssuerUnavailableException() : createInvalidTokenException(cause);
    }

    /** Returns false for a token that no key could make valid. The unverified claims are used only to reject it. */
    private static boolean isPossiblyValid(String token) {
        try {
            SignedJWT jwt = SignedJWT.parse(token);
            Date expiresAt = jwt.getJWTClaimsSet().getExpirationTime();
            return JWSAlgorithm.Family.SIGNATURE.contains(jwt.getHeader().getAlgorithm())
                    && expiresAt != null
                    && expiresAt.toInstant().isAfter(Instant.now().minus(CLOCK_SKEW));
        } catch (ParseException | RuntimeException e) {
            return false; // Nimbus also throws unchecked exceptions for some malformed headers.
        }
    }

    /** The message is constant, because Spring Security copies it to the WWW-Authenticate header. */
    private static BadJwtException createInvalidTokenException(RuntimeException cause) {
        return new BadJwtException("The token is not valid", cause);
    }
}
