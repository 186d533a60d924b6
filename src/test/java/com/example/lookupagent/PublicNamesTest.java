package com.example.lookupagent;

import static com.example.lookupagent.support.StubResponse.textResponse;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.support.RunningService;
import com.example.lookupagent.support.ServiceTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Pins the names that clients and dashboards depend on, and that renaming a Java type or component would change. */
class PublicNamesTest extends ServiceTest {
    private static final Pattern METRIC = Pattern.compile("(?m)^((?:agent|gen_ai)_\\w+)(?:\\{(.*)})? ");
    private static final Pattern LABEL_NAME = Pattern.compile("(\\w+)=\"");

    private final RunningService service = service();

    @Test
    void keepsTheApiSchemasAndOperationIds() throws IOException {
        JsonNode api = service.anonymous().get("/v3/api-docs").body();
        Set<String> names = new TreeSet<>();
        api.at("/components/schemas")
                .forEachEntry((schema, definition) -> definition
                        .path("properties")
                        .forEachEntry((field, type) -> names.add(schema + "." + field + " "
                                + type.path("enum")
                                        .valueStream()
                                        .map(JsonNode::asString)
                                        .toList())));
        api.path("paths")
                .forEachEntry((path, item) ->
                        names.add(path + " " + item.at("/post/operationId").asString()));

        assertThat(api.at("/components/schemas/Answer/properties/lookups/items").toString())
                .isEqualTo("{\"$ref\":\"#/components/schemas/Lookup\"}");
        assertThat(api.at("/components/schemas").propertyNames()).doesNotContain("Found");
        // Extensions add their own, and may be removed.
        assertThat(names).containsAll(readExpected("api.txt"));
    }

    @Test
    void keepsTheMetricNamesAndLabels() throws IOException {
        model.enqueue(textResponse("Paid."));
        customer(service).ask("T-1042").assertAnswered();

        Set<String> names = METRIC.matcher(service.scrapeMetrics())
                .results()
                .map(series -> series.group(1) + " "
                        + LABEL_NAME
                                .matcher(Objects.toString(series.group(2), ""))
                                .results()
                                .map(label -> label.group(1))
                                .toList())
                .collect(Collectors.toCollection(TreeSet::new));

        assertThat(names).containsAll(readExpected("metrics.txt"));
    }

    private static List<String> readExpected(String file) throws IOException {
        return Files.readAllLines(Path.of("src/test/resources/public-names", file));
    }
}
