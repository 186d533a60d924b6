package com.example.lookupagent.security;

import java.time.Duration;
import java.util.List;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpHeaders;
import org.springframework.web.cors.CorsConfiguration;
import org.springframework.web.cors.UrlBasedCorsConfigurationSource;

/** Configures CORS, in production and in the demo. Spring Security finds the bean by its name. */
@Configuration(proxyBeanMethods = false)
class CorsSourceConfiguration {
    /** Without allowed origins no CORS header is sent, so browsers block cross-origin requests. */
    @Bean
    UrlBasedCorsConfigurationSource corsConfigurationSource(AgentSecurityProperties properties) {
        var source = new UrlBasedCorsConfigurationSource();
        if (!properties.allowedOrigins().isEmpty()) {
            var cors = new CorsConfiguration();
            cors.setAllowedOrigins(properties.allowedOrigins());
            cors.setAllowedMethods(List.of("GET", "POST"));
            cors.setAllowedHeaders(List.of(
                    HttpHeaders.AUTHORIZATION,
                    HttpHeaders.CONTENT_TYPE,
                    HttpHeaders.USER_AGENT,
                    "traceparent",
                    "tracestate"));
            cors.setExposedHeaders(List.of(HttpHeaders.RETRY_AFTER));
            cors.setMaxAge(Duration.ofHours(1));
            source.registerCorsConfiguration("/v1/**", cors);
        }
        return source;
    }
}
