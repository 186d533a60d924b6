package com.example.lookupagent.extension.documents;

import static com.example.lookupagent.support.StubResponse.textResponse;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.support.Response;
import com.example.lookupagent.support.RunningService;
import com.example.lookupagent.support.ServiceTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** A document search in a running service. */
@ExtendWith(OutputCaptureExtension.class)
class DocumentAnswersTest extends ServiceTest {
    @TempDir
    private static Path directory;

    private static RunningService service;

    @BeforeAll
    static void startService() throws IOException {
        Files.writeString(
                directory.resolve("returns.md"),
                "# Returns\n## Postage\nThe sender pays $6.50.\n## Gifts\nNo receipt is needed.");
        service = start(
                "agent.anticipate=true",
                "agent.tools.search-help.description=Help pages.",
                "agent.tools.search-help.public=true",
                "agent.tools.search-help.cue=.",
                "agent.tools.search-help.documents.path=" + directory);
    }

    @AfterAll
    static void stopService() {
        service.close();
    }

    @Test
    void prefetchesEachQuestionOnceAndKeepsItOutOfTheLog(CapturedOutput log) {
        model.enqueue(textResponse("The sender pays $6.50."), textResponse("No receipt is needed."));

        Response first = customer(service).ask("Who pays postage, SECRET?").assertAnswered();
        Response second = customer(service).ask("And gifts?", first).assertAnswered();

        assertThat(first.text("/usage/model_calls")).isEqualTo("1");
        assertThat(first.body().path("lookups").findValuesAsString("section")).containsExactly("Postage");
        assertThat(second.body().path("lookups").findValuesAsString("query")).containsExactly("And gifts?");
        await().until(() -> getOutput(log).contains(second.text("/trace_id")));
        assertThat(getOutput(log)).contains("search_help").doesNotContain("SECRET");
    }

    @Test
    void keepsTheQuestionOutOfAnError() {
        model.enqueue(textResponse("It costs $9.99."), textResponse("It costs $9.99."));

        Response response = customer(service).ask("Who pays postage, SECRET?");

        assertThat(response.text("/code")).isEqualTo("ungrounded_answer");
        assertThat(response.body().toString()).contains("$6.50").doesNotContain("SECRET");
    }
}
