package com.example.lookupagent;

import static com.example.lookupagent.support.StubResponse.textResponse;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.support.ServiceTest;
import com.example.lookupagent.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.io.ClassPathResource;
import tools.jackson.databind.JsonNode;

/** Compares the reference pages and the chart with the code. */
class DocsTest extends ServiceTest {
    private static final Pattern SETTINGS = Pattern.compile("(?m)^\\| Setting \\| Default .*\\n(\\|.*\\n)+");
    private static final Pattern ROW = Pattern.compile("(?m)^\\| `([\\w.-]+)` \\| (.*?) \\|");

    private static Map<String, String> readDocumentedSettings() throws IOException {
        var pages = new StringBuilder();
        try (Stream<Path> files = Files.list(Path.of("docs"))) {
            for (Path page :
                    files.filter(file -> file.toString().endsWith(".md")).toList()) {
                SETTINGS.matcher(Files.readString(page)).results().forEach(table -> pages.append(table.group()));
            }
        }
        return ROW.matcher(pages).results().collect(Collectors.toMap(row -> row.group(1), row -> row.group(2)));
    }

    @Test
    void listsEveryServicePropertyWithItsDefault() throws IOException {
        Map<String, String> documented = readDocumentedSettings();
        Map<String, String> defaults = new HashMap<>();
        for (JsonNode setting : Json.MAPPER
                .readTree(Path.of("target/classes/META-INF/spring-configuration-metadata.json"))
                .path("properties")) {
            String name = setting.path("name").asString();
            defaults.put(
                    name.startsWith("openai.") ? name.toUpperCase(Locale.ROOT).replaceAll("\\W", "_") : name,
                    setting.path("defaultValue").asString(""));
        }

        assertThat(documented.keySet())
                .filteredOn(name -> name.matches("agent\\..*|OPENAI_.*"))
                .containsExactlyInAnyOrderElementsOf(defaults.keySet());
        // A default that is a sentence or a query is described, and not quoted.
        defaults.forEach((name, value) -> assertThat(documented.get(name))
                .as(name)
                .matches(value.matches("\\S+") ? Pattern.quote("`" + value + "`") : "[^`]+"));
    }

    @Test
    void listsLibraryDefaultsFromApplicationYaml() throws IOException {
        var yaml = new YamlPropertySourceLoader()
                .load("defaults", new ClassPathResource("application.yaml"))
                .get(0);

        assertThat(readDocumentedSettings().entrySet())
                .filteredOn(row ->
                        !row.getKey().startsWith("agent.") && row.getValue().startsWith("`"))
                .isNotEmpty()
                .allSatisfy(row -> assertThat(row.getValue())
                        .as(row.getKey())
                        .isEqualTo("`" + yaml.getProperty(row.getKey()) + "`"));
    }

    @Test
    void listsEveryErrorCode() throws IOException {
        String page = Files.readString(Path.of("docs/operations.md"));

        // These codes belong to optional parts, and .template/remove deletes their rows.
        assertThat(ErrorCode.values())
                .filteredOn(code -> code != ErrorCode.STORE_UNAVAILABLE || Files.exists(Path.of("docs/store.md")))
                .filteredOn(code -> code != ErrorCode.HANDOFF_UNAVAILABLE || Files.exists(Path.of("docs/handoff.md")))
                .filteredOn(code -> code != ErrorCode.REQUEST_TOO_LARGE || Files.exists(Path.of("docs/hardening.md")))
                .allSatisfy(code -> assertThat(page).contains("| " + code.status() + " | `" + code.label() + "` |"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"dashboard.json", "templates/prometheus-rule.yaml"})
    void chartUsesOnlyExportedMetricsAndLabels(String file) throws IOException {
        model.enqueue(textResponse("Paid."));
        customer(service()).ask("T-1042").assertAnswered();
        String scrape = service().scrapeMetrics();

        assertThat(Pattern.compile("\\b(agent(?!_store|_plain|_handoffs)|gen_ai|resilience4j|error)_\\w+")
                        .matcher(Files.readString(Path.of("helm/lookup-agent", file)))
                        .results())
                .isNotEmpty()
                .allSatisfy(name -> assertThat(scrape).containsPattern("\\b" + name.group() + "[{= ]"));
    }
}
