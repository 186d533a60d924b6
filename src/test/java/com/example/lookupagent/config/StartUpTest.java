package com.example.lookupagent.config;

import static com.example.lookupagent.support.StubResponse.textResponse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.lookupagent.LookupAgentApplication;
import com.example.lookupagent.support.RunningService;
import com.example.lookupagent.support.ServiceProcess;
import com.example.lookupagent.support.ServiceTest;
import com.example.lookupagent.support.StubModel;
import com.example.lookupagent.support.TestSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class StartUpTest extends ServiceTest {
    @ParameterizedTest
    @CsvSource({
        "OPENAI_MODEL=, OPENAI_MODEL is required",
        "OPENAI_API_KEY=sk-密SECRET, OPENAI_API_KEY must not contain",
        "agent.security.customer-claim=\"sub\", customer-claim has quotes",
        "agent.time-zone=Mars/Olympus, agent.time-zone",
        "agent.tools.lookup-ticket.colums=status, lookup-ticket.colums is not a known property",
        "spring.datasource.url=, spring.datasource.url is required",
        "spring.security.oauth2.resourceserver.jwt.audiences=, audiences is required",
        "spring.security.oauth2.resourceserver.jwt.issuer-uri=, issuer-uri is required",
        "agent.limits.rounds=0, agent.limits.rounds",
        "agent.limits.dead-lines=5s, agent.limits.dead-lines",
        "agent.conversation.ttl=0s, agent.conversation.ttl",
        "agent.instructions=file:missing.txt, agent.instructions must",
        "management.server.port=, management.server.port must"
    })
    void failsStartupAndNamesInvalidProperty(String setting, String message, CapturedOutput log) {
        assertThatThrownBy(() -> start(setting).close()).isInstanceOf(RuntimeException.class);

        await().untilAsserted(() -> assertThat(getOutput(log)).contains("APPLICATION FAILED TO START", message));
        assertThat(getOutput(log)).doesNotContain("SECRET", TestSettings.CONVERSATION_KEY);
    }

    @Test
    void loadsNoLibraryOfAnExtensionThatIsOff(@TempDir Path directory) throws IOException {
        Path classLog = directory.resolve("classes.log");
        List<String> javaArguments = List.of(
                "-XX:TieredStopAtLevel=1",
                "-Xlog:class+load:file=" + classLog,
                "-cp",
                System.getProperty("java.class.path"),
                LookupAgentApplication.class.getName());
        try (var stubModel = new StubModel();
                var service = ServiceProcess.start(
                        javaArguments,
                        TestSettings.withFixture(stubModel.url(), database.port(), issuer),
                        issuer.token("customer-1", ""),
                        ProcessBuilder.Redirect.DISCARD)) {
            service.client().ask("T-1042").assertAnswered();
        }

        // Component scanning loads picocli's annotation types, but not its parser.
        List<String> loadedClasses = Files.readAllLines(classLog);
        assertThat(loadedClasses).anyMatch(line -> line.contains("] com.openai."));
        assertThat(loadedClasses)
                .noneMatch(Pattern.compile(
                                "] (io.lettuce|org.apache.lucene|org.commonmark|com.jayway|com.standardwebhooks|picocli.CommandLine )")
                        .asPredicate());
    }

    @Test
    void normalizesSecretsAndSystemPromptAndStartsWithoutModelCall(@TempDir Path directory) throws IOException {
        Path instructions = Files.writeString(directory.resolve("instructions.txt"), "\uFEFF第一行\r\nsecond\r\n");

        try (RunningService service = start(
                "OPENAI_API_KEY=sk-1\n",
                "spring.datasource.username=agent\r\n",
                "OPENAI_ORG_ID=org-1",
                "OPENAI_PROJECT_ID=proj_1\n",
                "OPENAI_CUSTOM_HEADERS=X-Team: shop\r\n\nX-Link: a:b",
                "agent.time-zone=Pacific/Kiritimati",
                "agent.instructions=" + instructions.toUri())) {
            assertThat(service.scrapeMetrics()).doesNotContain("agent_answers", "gen_ai_client");
            model.enqueue(textResponse("Hello."));
            customer(service).ask("?").assertAnswered();
        }

        assertThat(Stream.of("Authorization", "OpenAI-Organization", "OpenAI-Project", "X-Team", "X-Link")
                        .map(model.request(0)::header))
                .containsExactly("Bearer sk-1", "org-1", "proj_1", "shop", "a:b");
        assertThat(model.request(0).body().path("instructions").asString())
                .startsWith("第一行\nsecond\n\n")
                .contains(LocalDate.now(ZoneId.of("Pacific/Kiritimati")).toString());
    }
}
