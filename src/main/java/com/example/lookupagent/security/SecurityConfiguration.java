package com.example.lookupagent.security;

import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.error.InvalidPropertyException;
import com.example.lookupagent.error.ProblemException;
import java.time.InstantSource;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.security.autoconfigure.actuate.web.servlet.EndpointRequest;
import org.springframework.boot.security.oauth2.server.resource.autoconfigure.OAuth2ResourceServerProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.config.observation.SecurityObservationSettings;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.security.oauth2.server.resource.web.BearerTokenAuthenticationEntryPoint;
import org.springframework.security.web.AuthenticationEntryPoint;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.context.RequestAttributeSecurityContextRepository;
import org.springframework.web.servlet.HandlerExceptionResolver;

/** Requires a bearer token for every request, except to the actuator endpoints and the OpenAPI document. */
@Profile("!demo")
@Configuration(proxyBeanMethods = false)
class SecurityConfiguration {
    private static final String JWT_PREFIX = "spring.security.oauth2.resourceserver.jwt";

    @Bean
    SecurityFilterChain securityFilterChain(
            HttpSecurity http,
            OAuth2ResourceServerProperties resourceServer,
            ObjectProvider<JwtDecoder> decoderProvider,
            JwkSetCustomizer jwkSetCustomizer,
            BearerTokenAuthenticationEntryPoint challenge,
            @Qualifier("handlerExceptionResolver") HandlerExceptionResolver exceptionResolver) {
        var jwtProperties = resourceServer.getJwt();
        validateJwtProperties(jwtProperties);

        JwtDecoder verifyingDecoder = new OutageAwareJwtDecoder(decoderProvider.getObject(), jwkSetCustomizer);
        JwtDecoder decoder = new CachingJwtDecoder(
                new ScopeNormalizingJwtDecoder(verifyingDecoder, jwtProperties.getAuthoritiesClaimName()),
                InstantSource.system());
        AuthenticationEntryPoint entryPoint = createEntryPoint(challenge, exceptionResolver);
        return http.authorizeHttpRequests(requests -> {
                    requests.requestMatchers("/v1/**").authenticated(); // First, as the next rule is slower to match.
                    requests.requestMatchers(EndpointRequest.toAnyEndpoint()).permitAll();
                    requests.requestMatchers("/v3/api-docs").permitAll();
                    requests.anyRequest().authenticated();
                })
                .oauth2ResourceServer(
                        server -> server.jwt(jwt -> jwt.decoder(decoder)).authenticationEntryPoint(entryPoint))
                .exceptionHandling(exceptions -> exceptions
                        .authenticationEntryPoint(entryPoint)
                        .accessDeniedHandler((request, response, exception) ->
                                exceptionResolver.resolveException(request, response, null, exception)))
                // There are no cookies, sessions or login pages.
                .csrf(AbstractHttpConfigurer::disable)
                .logout(AbstractHttpConfigurer::disable)
                .requestCache(AbstractHttpConfigurer::disable)
                .sessionManagement(AbstractHttpConfigurer::disable)
                .securityContext(
                        context -> context.securityContextRepository(new RequestAttributeSecurityContextRepository()))
                .build();
    }

    private static AuthenticationEntryPoint createEntryPoint(
            BearerTokenAuthenticationEntryPoint challenge, HandlerExceptionResolver exceptionResolver) {
        return (request, response, exception) -> {
            ProblemException problem;
            if (exception instanceof IssuerUnavailableException) {
                // No challenge is sent, because it would make the client discard its token.
                problem =
                        ProblemException.retryAfter(ErrorCode.ISSUER_UNAVAILABLE, JwkSetCustomizer.RATE_LIMIT_INTERVAL);
            } else {
                challenge.commence(request, response, exception);
                problem = new ProblemException(ErrorCode.UNAUTHENTICATED);
            }
            exceptionResolver.resolveException(request, response, null, problem);
        };
    }

    /** Spring would start without an issuer or an audience, and then accept a token that was issued for another service. */
    private static void validateJwtProperties(OAuth2ResourceServerProperties.Jwt properties) {
        requireUnquotedValue(JWT_PREFIX + ".issuer-uri", properties.getIssuerUri());
        requireUnquotedValue(JWT_PREFIX + ".audiences", String.join("", properties.getAudiences()));
        InvalidPropertyException.requireUnquoted(
                JWT_PREFIX + ".authorities-claim-name", Objects.toString(properties.getAuthoritiesClaimName(), ""));
    }

    private static void requireUnquotedValue(String property, @Nullable String value) {
        InvalidPropertyException.requireUnquoted(property, InvalidPropertyException.requireValue(property, value));
    }

    /** Writes the WWW-Authenticate header of a 401. */
    @Bean
    BearerTokenAuthenticationEntryPoint challenge() {
        return new BearerTokenAuthenticationEntryPoint();
    }

    /** Disables the span around each security filter, which is of no use to an operator. */
    @Bean
    SecurityObservationSettings securityObservationSettings() {
        return SecurityObservationSettings.noObservations();
    }
}
