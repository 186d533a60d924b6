package com.example.lookupagent.answer;

import static com.example.lookupagent.support.StubResponse.textResponse;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.support.Client;
import com.example.lookupagent.support.Response;
import com.example.lookupagent.support.RunningService;
import com.example.lookupagent.support.ServiceTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What keeps a request's billed tokens low. */
class PromptCostTest extends ServiceTest {
    private static String getLastOutput() {
        return model.requests
                .getLast()
                .body()
                .path("input")
                .findValuesAsString("output")
                .getLast();
    }

    @ParameterizedTest
    @CsvSource({"chained, true", "stateless, false"})
    void omitsRowsOnlyIfTheChainHasThemUnchanged(String mode, boolean isOmitted) {
        String customer = "regular-" + mode;
        database.run("insert into tickets select '%s-' || n, '%s', 'paid' from generate_series(1, 9) n"
                .formatted(mode, customer));
        try (RunningService service = start("agent.model.state=" + mode)) {
            model.enqueue(textResponse("Nine."), textResponse("They are paid."), textResponse("OK."));
            Client client = caller(service, customer, "");
            Response first = client.ask("my tickets?").assertAnswered();

            Response second = client.ask("And now?", first).assertAnswered();

            assertThat(getLastOutput().contains("rows")).isNotEqualTo(isOmitted);
            assertThat(second.body().at("/lookups/0/result/rows")).hasSize(9);

            database.run("update tickets set status = 'shipped' where id = '" + mode + "-1'");
            client.ask("And now?", second).assertAnswered();

            assertThat(getLastOutput()).contains("rows", "shipped");
        } finally {
            database.run("delete from tickets where holder = '" + customer + "'");
        }
    }

    @Test
    void takesNoEvidenceFromTheExamples() throws IOException {
        Path file = Files.writeString(
                Path.of("target/examples.txt"), "A call costs $3.20.\n<examples>\nIt costs $7.35.\n</examples>");
        try (RunningService service = start("agent.instructions=file:" + file)) {
            model.enqueue(textResponse("It costs $7.35."), textResponse("It costs $3.20."));

            assertThat(customer(service).ask("How much?").assertAnswered().answer())
                    .isEqualTo("It costs $3.20.");
        }
    }

    @Test
    void sendsTheVerbosityWithEitherFormat() {
        try (RunningService service = start("agent.model.verbosity=LOW")) {
            model.enqueue(textResponse("Hi."), textResponse("{\"answer\":\"Hi.\",\"status\":\"needs_detail\"}"));

            customer(service).ask("Hi").assertAnswered();
            customer(service)
                    .post("{\"question\":\"Hi\",\"format\":\"structured\"}")
                    .assertAnswered();

            assertThat(model.request(0).body().path("text")).isEqualTo(json("{'verbosity':'low'}"));
            assertThat(model.request(1).body().path("text").propertyNames())
                    .containsExactlyInAnyOrder("verbosity", "format");
        }
    }
}
