package com.example.lookupagent.extension.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.LookupAgentApplication;
import com.example.lookupagent.extension.cli.FaultyProvider.Fault;
import com.example.lookupagent.support.RunningService;
import com.example.lookupagent.support.ServiceProcess;
import com.example.lookupagent.support.ServiceTest;
import com.example.lookupagent.support.TestSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.util.ClassUtils;

class VerifyTest extends ServiceTest {
    private static final FaultyProvider provider = new FaultyProvider();
    private static final String JWT_PREFIX = "spring.security.oauth2.resourceserver.jwt.";

    private static CommandResult runVerify(Fault fault, String... overrides) {
        provider.fault = fault;
        provider.requests.clear();
        provider.storedTokensById.clear();
        Stream<String> settings = Stream.of(
                "OPENAI_BASE_URL=" + provider.url(),
                "resilience4j.retry.instances.follow-up.max-attempts=2",
                "resilience4j.retry.instances.follow-up.wait-duration=10ms",
                "agent.model.prices.input=2",
                "agent.model.prices.output=10");
        String[] allSettings = Stream.concat(settings, Stream.of(overrides)).toArray(String[]::new);
        if (overrides.length == 0) {
            return CommandResult.run(service(allSettings), null, "verify");
        }
        try (RunningService service = start(allSettings)) {
            return CommandResult.run(service, null, "verify");
        }
    }

    private static void assertLine(CommandResult result, String status, String check, String expectedText) {
        assertThat(result.output().lines().filter(line -> line.matches("\\w{4}  " + check + "  .*")))
                .as(result.output())
                .singleElement()
                .asString()
                .startsWith(status)
                .contains(expectedText);
    }

    private static void assumeExtensionIsPresent(String className) {
        String packageName = LookupAgentApplication.class.getPackageName() + ".extension.";
        Assumptions.assumeTrue(ClassUtils.isPresent(packageName + className, null), "The extension has been removed.");
    }

    @ParameterizedTest
    @CsvSource({"NONE", "CALLS_ONLY_IF_FORCED", "STORES_LATE"})
    void passesEveryCheckAndDeletesItsResponses(Fault fault) {
        assertThat(runVerify(fault).assertStatus(0).output())
                .containsPattern("\n10 PASS\\. Used \\d+ model requests and \\d+ tokens, for \\$0\\.00");
        assertThat(provider.storedTokensById).isEmpty();
        assertThat(provider.requests).anyMatch(request -> request.path("store").asBoolean());
    }

    @Test
    void forcesNoToolCallOnModelThatCallsUnforced() {
        runVerify(Fault.NONE).assertStatus(0);
        assertThat(provider.requests).isNotEmpty().noneMatch(request -> request.has("tool_choice"));
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            REJECTS_KEY,                  request,           OPENAI_API_KEY
            HAS_NO_CREDIT,                request,           Add credit
            NEVER_CALLS,                  tool call,         OPENAI_MODEL
            CALLS_WITH_INVALID_ARGUMENTS, tool call,         OPENAI_MODEL
            REJECTS_TOOL_OUTPUT,          tool call,         agent.model.state
            REJECTS_SERVICE_TOOLS,        tool schemas,      agent.tools
            REJECTS_PREFETCH,             prefetched call,   agent.anticipate
            DROPS_PREFETCH,               prefetched call,   agent.anticipate
            IGNORES_CHAIN,                chaining,          agent.model.state
            REJECTS_CHAIN,                chaining,          agent.model.state
            STREAMS_NO_DELTAS,            streaming,         OPENAI_BASE_URL
            IGNORES_SCHEMA,               structured output, OPENAI_MODEL
            REJECTS_LONG_PROMPT,          prompt cache,      OPENAI_MODEL
            HAS_NO_DELETE_ROUTE,          deletion,          Possibly still stored: resp_
            FINDS_NOTHING_TO_DELETE,      deletion,          agent.model.state
            """)
    void failsCheckAndNamesSetting(Fault fault, String check, String expectedText) {
        CommandResult result = runVerify(fault).assertStatus(1);
        assertLine(result, "FAIL", check, expectedText);
        assertThat(result.output()).doesNotContain("UPSTREAM-MESSAGE", TestSettings.API_KEY);
    }

    @Test
    void deletesResponsesAfterFailedCheck() {
        runVerify(Fault.IGNORES_SCHEMA).assertStatus(1);
        assertThat(provider.storedTokensById).isEmpty();
    }

    @Test
    void sendsNothingMoreAfterFirstRequestFails() {
        assertLine(runVerify(Fault.REJECTS_KEY), "SKIP", "streaming", "request failed");
        assertThat(provider.requests).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({
        "HAS_NO_CACHE, prompt cache",
        "REPORTS_NO_USAGE, request",
        "REPORTS_NO_USAGE, chaining",
        "REPORTS_NO_USAGE, prefetched call",
        "REPORTS_NO_USAGE, streaming"
    })
    void warnsWithoutFailing(Fault fault, String check) {
        assertLine(runVerify(fault).assertStatus(0), "WARN", check, ".");
    }

    @Test
    void skipsWhatTheSettingsDisable() {
        CommandResult result = runVerify(Fault.REJECTS_CHAIN, "agent.model.state=stateless", "agent.anticipate=false")
                .assertStatus(0);
        Stream.of("chaining", "deletion", "prefetched call").forEach(check -> assertLine(result, "SKIP", check, "."));
    }

    @Test
    void failsIfIssuerIsUnreachable() throws IOException {
        String setting = JWT_PREFIX + "jwk-set-uri=http://127.0.0.1:" + ServiceProcess.freePort();
        assertLine(runVerify(Fault.NONE, setting).assertStatus(1), "FAIL", "issuer", "cannot be fetched");
    }

    @Test
    void failsIfIssuerHasNoKeyForAcceptedAlgorithm() {
        assertLine(
                runVerify(Fault.NONE, JWT_PREFIX + "jws-algorithms=ES256").assertStatus(1),
                "FAIL",
                "issuer",
                "jws-algorithms");
    }

    @ParameterizedTest
    @CsvSource({
        "NONE, PASS, request, gpt-6-sol",
        "CALLS_ONLY_IF_FORCED, PASS, tool call, probe tool",
        "REJECTS_CHAT_COMPLETIONS, FAIL, request, agent.rollback.model"
    })
    void checksRollbackModel(Fault fault, String status, String check, String expectedText, @TempDir Path directory)
            throws IOException {
        assumeExtensionIsPresent("rollback.RollbackSwitch");
        Path switchFile = Files.writeString(directory.resolve("percent"), "0");
        CommandResult result =
                runVerify(fault, "agent.rollback.model=gpt-6-sol", "agent.rollback.switch-file=" + switchFile);
        assertLine(result.assertStatus(status.equals("PASS") ? 0 : 1), status, "rollback " + check, expectedText);
    }

    @ParameterizedTest
    @CsvSource({"NONE, PASS, decisions", "REJECTS_DECISIONS, FAIL, agent.routing.model"})
    void checksRoutingModel(Fault fault, String status, String expectedText) {
        assumeExtensionIsPresent("routing.DecisionsRouter");
        assertLine(
                runVerify(fault, "agent.routing.enabled=true", "agent.routing.model=gpt-6-luna"),
                status,
                "routing",
                expectedText);
    }
}
