package com.example.lookupagent.security;

import static com.example.lookupagent.support.LookupLocker.locker;
import static com.example.lookupagent.support.StubResponse.call;
import static com.example.lookupagent.support.StubResponse.textResponse;
import static com.example.lookupagent.support.StubResponse.toolCallResponse;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.support.Client;
import com.example.lookupagent.support.Response;
import com.example.lookupagent.support.RunningService;
import com.example.lookupagent.support.ServiceTest;
import com.example.lookupagent.tool.Result;
import com.example.lookupagent.tool.Tool;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.RouterFunctions;
import org.springframework.web.servlet.function.ServerResponse;

/** Resolves callers with Spring's claim properties and with tenants. */
@ExtendWith(OutputCaptureExtension.class)
class CallerResolverTest extends ServiceTest {
    private static final String JWT_PREFIX = "spring.security.oauth2.resourceserver.jwt.";

    /** A tool with no arguments that returns the caller's attributes. */
    static class WhoAmITool extends Tool<WhoAmITool.NoArguments> {
        record NoArguments() {}

        WhoAmITool() {
            super("who_am_i", "The caller.", NoArguments.class);
        }

        @Override
        public boolean isOfferedTo(Caller caller) {
            return true;
        }

        @Override
        @PreAuthorize("hasAuthority('reader')")
        public Result run(NoArguments arguments, Caller caller) {
            return new Result(
                    true,
                    Map.of(
                            "id",
                            caller.id(),
                            "scopes",
                            new TreeSet<>(caller.scopes()),
                            "plan",
                            caller.claim("plan"),
                            "token",
                            caller.bearerToken()));
        }
    }

    /** Method security as Spring Security's reference describes it. It is not component-scanned. */
    @EnableMethodSecurity
    static class MethodSecurityConfiguration {
        @Bean
        RouterFunction<ServerResponse> staffRoute(WhoAmITool tool, CallerResolver callerResolver) {
            return RouterFunctions.route()
                    .GET(
                            "/v1/me",
                            request -> ServerResponse.ok()
                                    .body(tool.run(new WhoAmITool.NoArguments(), callerResolver.getCurrentCaller())))
                    .build();
        }
    }

    private static final RunningService multiTenantService = start(
            List.of(WhoAmITool.class, MethodSecurityConfiguration.class),
            JWT_PREFIX + "authorities-claim-name=roles",
            JWT_PREFIX + "authority-prefix=",
            JWT_PREFIX + "principal-claim-name=login",
            "agent.security.tenant-claim=org",
            "agent.security.customer-claim=buyer",
            "agent.limits.questions-per-minute=3",
            "agent.tools.list-tickets.enabled=false",
            "agent.tools.lookup-ticket.sql=select * from tickets where id = :id and :tenant = 'cn'");

    private static Client createClient(Object org, String login, Object roles) {
        return multiTenantService
                .anonymous()
                .withToken(issuer.token(
                        "JWT",
                        claims -> claims.claim("org", org)
                                .claim("login", login)
                                .claim("roles", roles)
                                .claim("buyer", "customer-1")
                                .claim("plan", "gold")
                                .claim("scope", "ignored")));
    }

    @Test
    void readsConfiguredClaimsAndPassesTokenToTool(CapturedOutput log) {
        Client anna = createClient("cn", "anna", " reader  boxes:read");
        model.enqueue(toolCallResponse(call("who_am_i", "{}")), textResponse("Done."));

        assertThat(anna.streaming(true).ask("?").assertAnswered().body().at("/lookups/0/result"))
                .isEqualTo(json("{'found':true,'id':'anna','scopes':['boxes:read','reader'],'plan':'gold','token':'"
                        + anna.token() + "'}"));
        await().untilAsserted(() -> assertThat(getOutput(log)).contains("\"caller\":\"anna\",\"tenant\":\"cn\""));
        assertThat(getOutput(log)).doesNotContain(anna.token(), "gold");
    }

    @Test
    void returns403WhenMethodSecurityDeniesAccess() {
        assertThat(createClient("cn", "bo", List.of("reader", 7, ""))
                        .get("/v1/me")
                        .status())
                .isEqualTo(200);
        createClient("cn", "bo", "other").get("/v1/me").assertProblem(403, "forbidden");
    }

    @Test
    void isolatesSameSubjectInDifferentTenants() {
        model.enqueue(
                textResponse("It is paid."),
                textResponse("Hello."),
                textResponse("Hello."),
                textResponse("No such one."));
        Response first = createClient("cn", "cy", "").ask("T-1042").assertAnswered();
        IntStream.range(0, 2).forEach(n -> createClient("cn", "cy", "").ask("?").assertAnswered());
        createClient("cn", "cy", "").ask("?").assertProblem(429, "rate_limited");

        assertThat(createClient(7, "cy", "")
                        .ask("T-1042")
                        .assertAnswered()
                        .body()
                        .path("lookups"))
                .isEmpty();
        createClient(7, "cy", "").ask("And?", first).assertProblem(404, "conversation_not_found");
        createClient(7, "cy", "").forget(first).assertProblem(404, "conversation_not_found");
    }

    @Test
    void rejectsTokenWithoutTenantOrSubjectAndLogsReason(CapturedOutput log) {
        Stream.of(
                        createClient(null, "di", ""),
                        createClient(" ", "di", ""),
                        createClient(List.of("cn"), "di", ""),
                        createClient("cn", null, ""))
                .forEach(client -> client.ask("?").assertProblem(401, "unauthenticated"));

        await().untilAsserted(() ->
                assertThat(getOutput(log)).containsOnlyOnce("The org claim").contains("The login claim"));
    }

    @Test
    void acceptsRepeatedSpacesInScopeAndTwoHundredGroups() {
        model.enqueue(toolCallResponse(locker(7)), textResponse("Done."));
        List<UUID> groups = Stream.generate(UUID::randomUUID).limit(200).toList();

        service()
                .anonymous()
                .withToken(issuer.token(
                        "JWT",
                        claims -> claims.claim("scope", "openid  lockers:read").claim("groups", groups)))
                .ask("?")
                .assertAnswered();
    }
}
