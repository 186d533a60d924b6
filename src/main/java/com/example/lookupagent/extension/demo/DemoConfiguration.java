package com.example.lookupagent.extension.demo;

import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.limits.LimitProperties;
import com.example.lookupagent.security.Caller;
import java.util.Map;
import java.util.Set;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabase;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseBuilder;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseType;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.RouterFunctions;
import org.springframework.web.servlet.function.ServerResponse;

/** Replaces the database with an embedded one, and authentication with a fixed caller. */
@Profile("demo")
@Configuration(proxyBeanMethods = false)
class DemoConfiguration {
    static final Caller CALLER = new Caller("demo", "customer-1", Set.of("boxes:read"));
    private static final String CONTENT_SECURITY_POLICY =
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
                    + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

    @Bean
    EmbeddedDatabase sampleDatabase() {
        return new EmbeddedDatabaseBuilder()
                .setType(EmbeddedDatabaseType.H2)
                .generateUniqueName(true)
                .setScriptEncoding("UTF-8")
                .addScript("sample.sql")
                .build();
    }

    @Bean
    SecurityFilterChain demoSecurityFilterChain(
            HttpSecurity http,
            DemoEnvironmentInitializer demo,
            @Qualifier("handlerExceptionResolver") HandlerExceptionResolver exceptionResolver) {
        // With a real API key, the host name is checked to prevent DNS rebinding.
        return http.authorizeHttpRequests(requests -> requests.requestMatchers(request ->
                                demo.isOffline() || DemoEnvironmentInitializer.isLoopback(request.getServerName()))
                        .permitAll()
                        .anyRequest()
                        .denyAll())
                .exceptionHandling(exceptions -> exceptions.authenticationEntryPoint(
                        (request, response, cause) -> exceptionResolver.resolveException(
                                request,
                                response,
                                null,
                                new ProblemException(ErrorCode.UNAUTHENTICATED, "Open the demo at localhost."))))
                .anonymous(anonymous -> anonymous.principal(CALLER).authorities("SCOPE_boxes:read"))
                .csrf(AbstractHttpConfigurer::disable)
                .requestCache(AbstractHttpConfigurer::disable)
                .headers(headers -> headers.addHeaderWriter((request, response) -> {
                    // Swagger UI needs inline styles and data images.
                    if (!request.getRequestURI().startsWith("/swagger-ui/")) {
                        response.setHeader("Content-Security-Policy", CONTENT_SECURITY_POLICY);
                    }
                }))
                .build();
    }

    /** Tells the page whether the model is offline, and the maximum question length. */
    @Bean
    RouterFunction<ServerResponse> demoInfo(DemoEnvironmentInitializer demo, LimitProperties limits) {
        return RouterFunctions.route()
                .GET(
                        "/demo.json",
                        request -> ServerResponse.ok()
                                .body(Map.of("offline", demo.isOffline(), "question_length", limits.questionLength())))
                .build();
    }

    /** Gives the page the webhook body of a handoff. */
    @Bean
    RouterFunction<ServerResponse> demoTickets(StubHelpDesk helpDesk) {
        return RouterFunctions.route()
                .GET(
                        "/tickets/{traceId}",
                        request -> helpDesk.findTicket(request.pathVariable("traceId"))
                                .map(ticket -> ServerResponse.ok().body(ticket))
                                .orElseGet(() -> ServerResponse.notFound().build()))
                .build();
    }
}
