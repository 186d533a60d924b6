package com.example.lookupagent.model.openai;

import static com.example.lookupagent.support.StubResponse.textResponse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.lookupagent.support.LoopbackServer;
import com.example.lookupagent.support.RunningService;
import com.example.lookupagent.support.ServiceTest;
import com.example.lookupagent.support.WireFormat;
import com.example.lookupagent.text.Json;
import com.openai.credential.BearerTokenCredential;
import com.openai.credential.Credential;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.context.annotation.Bean;
import tools.jackson.databind.JsonNode;

class OpenAiPropertiesTest extends ServiceTest {
    /** As docs/deployment.md shows it. */
    static class RefreshingCredentialConfiguration {
        @Bean
        Credential openAiCredential() {
            var serial = new AtomicInteger();
            return BearerTokenCredential.create(() -> "fresh-" + serial.incrementAndGet());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            "sk-SECRET" | m   |                       |              |                    | OPENAI_API_KEY has quotes
            sk-SECRET   | 'm' |                       |              |                    | OPENAI_MODEL has quotes
            sk-SECRET   | m   | http://my_gateway/v1  |              |                    | OPENAI_BASE_URL must
            sk-SECRET   | m   | api.openai.com/v1     |              |                    | OPENAI_BASE_URL must
            sk-SECRET   | m   |                       | X-Key SECRET |                    | OPENAI_CUSTOM_HEADERS must
            sk-SECRET   | m   |                       |              | me:SECRET@proxy:80 | OPENAI_PROXY must
            """)
    void namesInvalidPropertyWithoutItsValue(
            String key, String name, String url, String headers, String proxy, String message) {
        var properties = new OpenAiProperties(
                key,
                name,
                Objects.toString(url, ""),
                "",
                "",
                Objects.toString(headers, ""),
                Objects.toString(proxy, ""));

        assertThatThrownBy(() -> properties.validate(false))
                .hasMessageStartingWith(message)
                .hasMessageNotContaining("SECRET");
    }

    @Test
    void authenticatesToProxyAndRefreshesCredentialForEachRequest() {
        List<String> receivedHeaders = new CopyOnWriteArrayList<>();
        try (var proxy = new LoopbackServer(exchange -> {
                    String proxyCredentials = exchange.getRequestHeaders().getFirst("Proxy-Authorization");
                    JsonNode request = Json.MAPPER.readTree(exchange.getRequestBody());
                    if (proxyCredentials == null) {
                        exchange.sendResponseHeaders(407, -1);
                        exchange.close();
                        return;
                    }
                    receivedHeaders.add(proxyCredentials + " "
                            + exchange.getRequestHeaders().getFirst("Authorization"));
                    LoopbackServer.send(
                            exchange,
                            "application/json",
                            WireFormat.of(textResponse("Hello."), request).body());
                });
                RunningService service = start(
                        List.of(RefreshingCredentialConfiguration.class),
                        "OPENAI_API_KEY=",
                        "OPENAI_PROXY=" + proxy.url().replace("//", "//me:p%40ss@"))) {
            customer(service).ask("?").assertAnswered();
            customer(service).ask("?").assertAnswered();
        }

        assertThat(receivedHeaders)
                .doesNotHaveDuplicates()
                .hasSize(2)
                .allMatch(headers -> headers.startsWith("Basic bWU6cEBzcw== Bearer fresh-"));
    }
}
