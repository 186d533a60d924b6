package com.example.lookupagent.extension.documents;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.lookupagent.security.Caller;
import com.example.lookupagent.tool.Tool;
import com.example.lookupagent.tool.declared.ToolLoader;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.mock.env.MockEnvironment;
import tools.jackson.databind.JsonNode;

class DocumentSearchTest {
    private static final Caller CALLER = new Caller("ada", null, Set.of());
    private static final String PAGE = "---\ntitle: 'Returns: how'\n---\n## Refunds\nWe refund within 5 days.\n";

    @TempDir
    private Path directory;

    /** Declares a public search over a directory, with further keys as key=value. */
    @SuppressWarnings("unchecked")
    static Tool<Map<String, ?>> declareSearch(Path directory, String... keys) {
        var environment = new MockEnvironment();
        Stream.concat(
                        Stream.of(
                                "description=Help.",
                                "public=true",
                                "documents.path=" + directory,
                                "documents.url=https://shop.example/{path}"),
                        Stream.of(keys))
                .forEach(key ->
                        environment.setProperty("agent.tools.help." + key.split("=", 2)[0], key.split("=", 2)[1]));
        return (Tool<Map<String, ?>>) new ToolLoader(environment, List.of())
                .loadTools(List.of(new DocumentRowSourceFactory(environment)), null)
                .getFirst();
    }

    static JsonNode search(Tool<Map<String, ?>> tool, String query) {
        return ((JsonNode) tool.run(Map.of("query", query), CALLER).fields()).path("rows");
    }

    private JsonNode search(String query) {
        return search(declareSearch(directory), query);
    }

    private void writePage(String path, String content) throws IOException {
        Files.createDirectories(directory.resolve(path).getParent());
        Files.writeString(directory.resolve(path), content);
    }

    static Stream<String> getSavedForms() {
        return Stream.of(
                PAGE,
                "\uFEFF" + PAGE,
                PAGE.replace("\n", "\r\n"),
                PAGE.replace("\n", "\r"),
                "\n" + PAGE.replace("\n", "  \n"),
                PAGE.strip(),
                PAGE.replace("title", "Title"),
                PAGE.replace("## Refunds", "Refunds\n-------"),
                PAGE.replace("## Refunds", "## **Refunds** ##"),
                PAGE.replace("We ", "<!-- internal:\n## ask Bob -->We "));
    }

    @ParameterizedTest
    @MethodSource("getSavedForms")
    void readsAPageHoweverItWasSaved(String content) throws IOException {
        writePage("my orders/Returns.MD", content);

        assertThat(search("ＲＥＦＵＮＤＥＤ?").toString())
                .isEqualTo(
                        "[{\"title\":\"Returns: how\",\"section\":\"Refunds\",\"text\":\"We refund within 5 days.\",\"url\":\"https://shop.example/my%20orders/Returns\"}]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a.md       | # Shipping\\nParcels ship daily.                           | Shipping | Shipping
            a.markdown | Parcels ship daily.                                        | a        | a
            a.txt      | # Parcels ship daily.                                      | a        | a
            a.md       | ---\\nParcels ship daily.\\n\\n---\\nOther text.           | a        | a
            a.md       | # A\\n## B\\n```\\n# Parcels\\n```                         | A        | B
            a.md       | # A\\n## Parcels\\n### Cost\\nFive euros.\\n## Other\\nNo. | A        | Cost
            """)
    void findsTheTitleAndTheSection(String file, String content, String title, String section) throws IOException {
        writePage(file, content.translateEscapes());

        assertThat(search("parcel"))
                .extracting(row ->
                        row.path("title").asString() + "/" + row.path("section").asString())
                .containsExactly(title + "/" + section);
    }

    @Test
    void prefersTheFrontMattersUrlAndSkipsDraftsAndHiddenFiles() throws IOException {
        writePage("a.md", "---\nurl: https://other.example/x\n---\nParcels.");
        writePage("draft.md", "---\ndraft: true\n---\nParcels.");
        writePage("..data/a.md", "Parcels.");
        writePage("logo.png", "Parcels.");

        assertThat(search("parcels").findValuesAsString("url")).containsExactly("https://other.example/x");
    }

    @Test
    void ranksSectionsInBothLanguagesAndTreatsQuerySyntaxAsText() throws IOException {
        writePage(
                "a.md",
                "## 退货运费\n运费由买家承担。\n## 发票\n退货后发票作废。\n## Warranty\nTwo years.\n## Boots\nBoots have a warranty.\n## C\nBoots.\n## D\nBoots.\n## E\nBoots.");

        assertThat(search("退货运费谁出？").findValuesAsString("section")).containsExactly("退货运费", "发票");
        assertThat(search("text:* AND (\"warranty~ /[").findValuesAsString("section"))
                .containsExactly("Warranty", "Boots");
        assertThat(search("boots")).hasSize(3);
        assertThat(search("the xylophone")).isEmpty();
        assertThat(search(IntStream.range(0, 5000)
                        .mapToObj(number -> "w" + number)
                        .collect(Collectors.joining(" ", "warranty ", ""))))
                .hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Parcels ship daily.\n\n", "Parcels ship daily. ", "包裹每天发货。", "📦"})
    void splitsALongSectionWithoutLosingText(String unit) {
        String text = "x" + unit.repeat(2000);

        List<String> parts = TextSplitter.split(text);

        assertThat(parts)
                .allSatisfy(part -> assertThat(part)
                        .hasSizeLessThanOrEqualTo(TextSplitter.MAX_LENGTH)
                        .endsWith(unit.strip()));
        assertThat(String.join("", parts).replaceAll("\\s", "")).isEqualTo(text.replaceAll("\\s", ""));
    }

    @ParameterizedTest
    @CsvSource({"GBK, 退货", "UTF-16, Returns", "UTF-16LE, Returns", "windows-1252, Rückgabe"})
    void namesAFileThatIsNotUtf8(String charset, String text) throws IOException {
        Files.writeString(directory.resolve("returns.md"), text, Charset.forName(charset));

        assertThatThrownBy(() -> search("a"))
                .hasMessageContaining("documents.path contains returns.md, which is not UTF-8");
    }

    @Test
    void namesWhatMakesADirectoryUnusable() throws IOException {
        assertThatThrownBy(() -> declareSearch(directory.resolve("missing")))
                .hasMessageContainingAll("documents.path", "missing/ does not exist");
        assertThatThrownBy(() -> search("a")).hasMessageContainingAll(directory.toString(), "has none");
        writePage("a.md", "# Only a heading");
        assertThatThrownBy(() -> search("a")).hasMessageContaining("empty or drafts");
        writePage("a.md", "---\ntitle: Returns: how\n---\nText");
        assertThatThrownBy(() -> search("a")).hasMessageContaining("a.md, whose front matter");
        writePage("a.md", "x".repeat(1024 * 1024 + 1));
        assertThatThrownBy(() -> search("a")).hasMessageContaining("a.md, which is larger than 1 MiB");
    }

    @ParameterizedTest
    @CsvSource({
        "owner=customer, may have only",
        "columns=text, may have only",
        "public=false, must have an owner or a scope",
        "limit=0, limit must be",
        "documents.url=/{page}, url must be"
    })
    void rejectsKeysThatDoNotApply(String key, String message) {
        assertThatThrownBy(() -> declareSearch(directory, key)).hasMessageContaining(message);
    }
}
