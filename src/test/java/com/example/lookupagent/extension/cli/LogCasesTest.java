package com.example.lookupagent.extension.cli;

import static com.example.lookupagent.support.StubResponse.textResponse;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.extension.cli.eval.CaseFileReader;
import com.example.lookupagent.support.Client;
import com.example.lookupagent.support.Response;
import com.example.lookupagent.support.RunningService;
import com.example.lookupagent.support.ServiceTest;
import com.example.lookupagent.text.Json;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Tests {@code eval --from-log} on the service's real log. */
@ExtendWith(OutputCaptureExtension.class)
class LogCasesTest extends ServiceTest {
    @TempDir
    Path directory;

    private static void rateUnhelpful(Client caller, Response answer) {
        String body = Json.write(Map.of("trace_id", answer.text("/trace_id"), "helpful", false));
        Client.send(caller.request("/v1/feedback").POST(HttpRequest.BodyPublishers.ofString(body)));
    }

    private static void awaitFailures(CapturedOutput log, int count) {
        await().until(() -> getOutput(log)
                        .lines()
                        .filter(line -> line.contains("\"code\":\"empty_answer\""))
                        .count()
                == count);
    }

    private CommandResult runExtraction(String logText) throws IOException {
        Path logFile = Files.writeString(directory.resolve("service.log"), logText);
        return CommandResult.run(
                null, null, "eval", directory.resolve("cases.yaml").toString(), "--from-log=" + logFile);
    }

    private JsonNode extractCases(String logText) throws IOException {
        runExtraction(logText).assertStatus(0);
        Path file = directory.resolve("cases.yaml");
        JsonNode cases = new YAMLMapper().readTree(file).path("cases");
        assertThat(CaseFileReader.read(file).cases()).hasSize(cases.size());
        return cases;
    }

    @Test
    void convertsCorrectedUnhelpfulAndFailedQuestions(CapturedOutput log) throws IOException {
        RunningService service = service("agent.transcripts=true");
        Client customer = customer(service);
        Stream.of("Its number is SF998877665.", "Sorry.", "Good.", "Poor.", "")
                .forEach(text -> model.enqueue(textResponse(text)));
        customer.ask("With \"quotes\":\n#?").assertAnswered();
        Response good = customer.ask("Fine?");
        rateUnhelpful(customer, customer.ask("T-1042?", good));
        rateUnhelpful(caller(service, "other-caller", ""), good);
        customer.ask("Fails?");
        awaitFailures(log, 1);

        String prefixedLog = getOutput(log).replaceAll("(?m)^", "[pod/agent] ");
        JsonNode cases = extractCases(prefixedLog);
        assertThat(cases.findValuesAsString("name")).containsExactly("corrected-1", "unhelpful-2", "empty_answer-3");
        assertThat(cases.at("/0/ask").asString()).isEqualTo("With \"quotes\":\n#?");
        assertThat(cases.path(1).asObject().without("note")).isEqualTo(json("""
                {'name': 'unhelpful-2', 'as': {'sub': 'customer-1'}, 'earlier': ['Fine?'], 'ask': 'T-1042?',
                 'lookups': [{'tool': 'lookup_ticket', 'arguments': {'ticket_id': 'T-1042'}}], 'says': ['TO FILL IN']}"""));
        assertThat(runExtraction(prefixedLog).assertStatus(2).output()).contains("FileAlreadyExists");
    }

    @Test
    void separatesCallersAndTenantsThatShareTraceId(CapturedOutput log) throws IOException {
        try (RunningService service = start(
                "agent.transcripts=true",
                "agent.security.tenant-claim=org",
                "agent.tools.lookup-ticket.enabled=false",
                "agent.tools.list-tickets.enabled=false")) {
            for (String caller : List.of("eu ada", "eu bob", "us ada")) {
                model.enqueue(textResponse(""));
                String token = issuer.token(
                        "JWT",
                        claims -> claims.claim("org", caller.substring(0, 2)).subject(caller.substring(3)));
                Client.send(service.anonymous()
                        .withToken(token)
                        .request("/v1/answers")
                        .header("traceparent", "00-" + "b".repeat(32) + "-" + "c".repeat(16) + "-01")
                        .POST(HttpRequest.BodyPublishers.ofString(Json.write(Map.of("question", caller)))));
            }
            awaitFailures(log, 3);
        }
        // All transcripts come first, as they can if the questions are concurrent.
        String reorderedLog = getOutput(log)
                .lines()
                .sorted(Comparator.comparing(line -> !line.contains("\"transcript\"")))
                .collect(Collectors.joining("\n"));

        assertThat(extractCases(reorderedLog)).hasSize(3).allSatisfy(evalCase -> {
            String question = evalCase.path("ask").asString();
            assertThat(evalCase.at("/as/sub").asString()).isEqualTo(question.substring(3));
            assertThat(evalCase.path("note").asString()).contains("tenant " + question.substring(0, 2));
        });
    }

    @Test
    void namesSettingIfLogHasNoTranscripts() throws IOException {
        assertThat(runExtraction("plain text\n{\"logger_name\":\"audit\"}\n")
                        .assertStatus(2)
                        .output())
                .contains("agent.transcripts");
    }
}
