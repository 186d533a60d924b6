package com.example.lookupagent.extension.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.LookupAgentApplication;
import com.example.lookupagent.support.ServiceTest;
import com.example.lookupagent.support.TestSettings;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the main class in a child process, because a command reconfigures logging and exits. */
class LaunchTest extends ServiceTest {
    @TempDir
    Path directory;

    private CommandResult runMain(String command, List<String> settings, String... overrides) throws Exception {
        List<String> commandLine = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                LookupAgentApplication.class.getName(),
                command));
        commandLine.addAll(TestSettings.arguments(settings, List.of(overrides)));
        var builder =
                new ProcessBuilder(commandLine).directory(directory.toFile()).redirectErrorStream(true);
        builder.environment().keySet().removeIf(name -> name.startsWith("OPENAI_"));
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        return new CommandResult(process.waitFor(), output);
    }

    @Test
    void verifiesWithoutOpeningTheConfiguredPorts() throws Exception {
        try (var provider = new FaultyProvider();
                var occupied = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            CommandResult result = runMain(
                    "verify",
                    TestSettings.production("", database.port(), issuer),
                    "OPENAI_BASE_URL=" + provider.url(),
                    "server.port=" + occupied.getLocalPort(),
                    "management.server.port=" + occupied.getLocalPort());
            assertThat(result.assertStatus(0).output())
                    .contains("PASS  request")
                    .doesNotContain("@timestamp");
        }
    }

    @Test
    void exitsWithStatus2AndNamesInvalidSetting() throws Exception {
        CommandResult result = runMain(
                "verify",
                TestSettings.production("http://127.0.0.1:" + model.port(), database.port(), issuer),
                "agent.modle.state=stateless");
        assertThat(result.assertStatus(2).output()).contains("agent.modle.state is not a known property");
    }

    @Test
    void rejectsUnknownCommandWithoutPrintingSettings() throws Exception {
        CommandResult result = runMain("verfy", List.of("OPENAI_API_KEY=SECRET", "spring.datasource.password=SECRET"));
        assertThat(result.assertStatus(2).output()).contains("verfy").doesNotContain("SECRET");
    }
}
