package com.example.lookupagent.security;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.springframework.boot.security.oauth2.server.resource.autoconfigure.OAuth2ResourceServerProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.security.oauth2.core.DelegatingOAuth2TokenValidator;
import org.springframework.security.oauth2.core.OAuth2Error;
import org.springframework.security.oauth2.core.OAuth2ErrorCodes;
import org.springframework.security.oauth2.core.OAuth2TokenValidator;
import org.springframework.security.oauth2.core.OAuth2TokenValidatorResult;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.jwt.JwtClaimNames;
import org.springframework.security.oauth2.jwt.JwtClaimValidator;
import org.springframework.security.oauth2.jwt.JwtTypeValidator;

/** Token validation beyond Spring's defaults. Spring Boot adds each validator bean to its decoder. */
@Configuration(proxyBeanMethods = false)
class JwtValidatorConfiguration {
    /** Spring's default validator rejects the type that RFC 9068 prescribes for access tokens. */
    @Bean
    JwtTypeValidator jwtTypeValidator() {
        var validator = new JwtTypeValidator("JWT", "at+jwt", "application/at+jwt");
        validator.setAllowEmpty(true);
        return validator;
    }

    @Bean
    OAuth2TokenValidator<Jwt> requiredClaimsValidator(
            AgentSecurityProperties properties, OAuth2ResourceServerProperties resourceServer) {
        String subjectClaim =
                Objects.requireNonNullElse(resourceServer.getJwt().getPrincipalClaimName(), JwtClaimNames.SUB);
        List<OAuth2TokenValidator<Jwt>> validators = new ArrayList<>();
        validators.add(new JwtClaimValidator<>(JwtClaimNames.EXP, Objects::nonNull));
        validators.add(createIdentifierValidator(subjectClaim));
        if (properties.hasTenants()) {
            validators.add(createIdentifierValidator(properties.tenantClaim()));
        }
        return new DelegatingOAuth2TokenValidator<>(validators);
    }

    private static OAuth2TokenValidator<Jwt> createIdentifierValidator(String claim) {
        var error = new OAuth2Error(OAuth2ErrorCodes.INVALID_TOKEN, "The " + claim + " claim is not valid", null);
        return token -> CallerResolver.getIdentifierClaim(token, claim) == null
                ? OAuth2TokenValidatorResult.failure(error)
                : OAuth2TokenValidatorResult.success();
    }
}
