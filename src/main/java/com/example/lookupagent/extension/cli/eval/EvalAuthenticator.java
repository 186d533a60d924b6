package com.example.lookupagent.extension.cli.eval;

import com.example.lookupagent.extension.cli.support.CommandException;
import com.example.lookupagent.security.Caller;
import java.time.Instant;
import java.util.Map;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Lazy;
import org.springframework.security.core.Authentication;
import org.springframework.security.oauth2.core.OAuth2TokenValidator;
import org.springframework.security.oauth2.core.OAuth2TokenValidatorResult;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.security.oauth2.jwt.JwtDecoderInitializationException;
import org.springframework.security.oauth2.jwt.JwtException;
import org.springframework.security.oauth2.server.resource.authentication.JwtAuthenticationConverter;
import org.springframework.stereotype.Component;

/** Authenticates the callers of an in-process eval, with the service's own mapping of claims to a name and scopes. */
@Lazy
@Component
class EvalAuthenticator {
    private final ObjectProvider<JwtDecoder> decoderProvider;
    private final JwtAuthenticationConverter converter;
    private final OAuth2TokenValidator<Jwt> requiredClaimsValidator;

    EvalAuthenticator(
            ObjectProvider<JwtDecoder> decoderProvider,
            ObjectProvider<JwtAuthenticationConverter> converterProvider,
            @Qualifier("requiredClaimsValidator") OAuth2TokenValidator<Jwt> requiredClaimsValidator) {
        this.decoderProvider = decoderProvider;
        this.converter = converterProvider.getIfAvailable(JwtAuthenticationConverter::new);
        this.requiredClaimsValidator = requiredClaimsValidator;
    }

    Authentication authenticateToken(String token) {
        JwtDecoder decoder = decoderProvider.getIfAvailable(() -> {
            throw new CommandException("EVAL_TOKEN is set, but no issuer is configured. Unset it.");
        });
        try {
            return converter.convert(decoder.decode(token));
        } catch (JwtException | JwtDecoderInitializationException e) {
            throw new CommandException("EVAL_TOKEN is not valid, or the issuer's keys cannot be fetched.");
        }
    }

    /** There is no signed token for these claims, so a tool that forwards the caller's token is not offered. */
    Authentication authenticateClaims(String caseName, Map<String, Object> claims) {
        Jwt jwt = Jwt.withTokenValue(Caller.WITHHELD)
                .header("alg", "none")
                .claims(allClaims -> allClaims.putAll(claims))
                .issuedAt(Instant.EPOCH)
                .expiresAt(Instant.MAX)
                .build();
        OAuth2TokenValidatorResult validation = requiredClaimsValidator.validate(jwt);
        if (validation.hasErrors()) {
            throw new CommandException("The caller of the case %s would be rejected. %s: set it under `as`."
                    .formatted(
                            caseName, validation.getErrors().iterator().next().getDescription()));
        }
        return converter.convert(jwt);
    }
}
