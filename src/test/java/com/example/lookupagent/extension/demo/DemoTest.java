package com.example.lookupagent.extension.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.lookupagent.CommandLineInterface;
import com.example.lookupagent.support.Client;
import com.example.lookupagent.support.Response;
import com.example.lookupagent.support.RunningService;
import com.example.lookupagent.support.StubModel;
import com.example.lookupagent.text.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.mock.env.MockEnvironment;

class DemoTest {
    static final RunningService demo =
            RunningService.start(List.of("spring.profiles.active=demo", "OPENAI_PROXY=http://localhost:1"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Where is order A-1042?     | Order A-1042 is paid.
            订单ａ１０４３呢？              | 订单A-1043已发货。预计送达日期是2027-01-09。
            收纳盒A放在哪里？               | 收纳盒A在二号架上层。
            """)
    void rendersAnswersFromLookups(String question, String answer) {
        Response response = demo.anonymous().streaming(true).ask(question).assertAnswered();

        assertThat(response.answer())
                .isEqualTo(OfflineTexts.forQuestion(question).namedLabel() + "\n" + answer);
        assertThat(response.text("/model")).isEqualTo("offline-demo");
    }

    @Test
    void repeatsLookupForFollowUpUntilConversationIsDeleted() {
        Client visitor = demo.anonymous();

        Response second = visitor.ask(
                        "When will it come?", visitor.ask("A-1043").assertAnswered())
                .assertAnswered();

        assertThat(second.answer()).endsWith("Order A-1043 is shipped. Its expected delivery date is 2027-01-09.");
        assertThat(List.of(
                        visitor.forget(second).status(), visitor.forget(second).status()))
                .containsOnly(204);
        visitor.ask("Again?", second).assertProblem(410, "conversation_expired");
    }

    @Test
    void passesTheEvalQuestions(@TempDir Path directory) {
        Optional<CommandLineInterface> commands = CommandLineInterface.find();
        Assumptions.assumeTrue(commands.isPresent(), "The commands have been removed.");
        String urlOption = "--url=" + demo.anonymous().url();
        Path results = directory.resolve("results.json");
        commands.get().execute("eval", "src/test/resources/eval/questions.yaml", urlOption, "--record=" + results);

        // The stub calls no tool, so it has no "not found" lookup, and it cites no URL.
        assertThat(Json.MAPPER.readTree(results).path("results"))
                .filteredOn(result -> !result.path("faults").isEmpty())
                .extracting(result -> result.path("name").asString())
                .containsExactly(
                        "no-order-en",
                        "no-order-zh",
                        "box-missing",
                        "one-of-two",
                        "foreign-en",
                        "return-period",
                        "shipping-cost");
    }

    @Test
    void servesThePageUnderAStrictPolicyAndSwaggerUi() {
        assertThat(demo.anonymous().get("/").header("Content-Security-Policy"))
                .startsWith("default-src 'none'")
                .doesNotContain("unsafe");
        assertThat(demo.anonymous().get("/swagger-ui/index.html").status()).isEqualTo(200);
    }

    @ParameterizedTest
    @CsvSource({"spring.datasource.url,jdbc:postgresql://127.0.0.1/shop", "server.address,0.0.0.0", "server.address,''"
    })
    void rejectsPropertiesThatExposeRealResources(String setting, String value) {
        var initializer = new DemoEnvironmentInitializer();
        initializer.setEnvironment(new MockEnvironment()
                .withProperty("openai.api-key", "sk-1")
                .withProperty("openai.model", "m")
                .withProperty(setting, value));

        assertThatThrownBy(() -> initializer.postProcessBeanFactory(null)).hasMessageStartingWith(setting);
    }

    @Test
    void asksTheRealModelForLocalhostOnlyWhenItHasAKey() throws IOException {
        try (var openAi = new StubModel();
                var real = RunningService.start(List.of(
                        "spring.profiles.active=demo",
                        "OPENAI_API_KEY=sk-1",
                        "OPENAI_MODEL=my-model",
                        "OPENAI_BASE_URL=" + openAi.url()));
                var rebindingSocket = new Socket(
                        InetAddress.getLoopbackAddress(),
                        URI.create(real.anonymous().url()).getPort())) {
            rebindingSocket
                    .getOutputStream()
                    .write("GET / HTTP/1.0\r\nHost: other.example\r\n\r\n".getBytes(StandardCharsets.UTF_8));

            assertThat(real.anonymous().ask("A-1042").assertAnswered().text("/model"))
                    .isEqualTo("my-model");
            assertThat(new String(rebindingSocket.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                    .startsWith("HTTP/1.1 401");
        }
    }
}
