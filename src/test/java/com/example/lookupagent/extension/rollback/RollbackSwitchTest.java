package com.example.lookupagent.extension.rollback;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.lookupagent.model.Model;
import com.example.lookupagent.model.openai.ModelCatalog;
import com.example.lookupagent.model.openai.ModelCatalogProperties;
import com.example.lookupagent.text.Digest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RollbackSwitchTest {
    private static final ModelCatalog CATALOG = new ModelCatalog(new ModelCatalogProperties(List.of()));
    private static final Model ROLLBACK_MODEL =
            new ChatCompletionsModel(null, "gpt-6-sol", CATALOG.getRules("gpt-6-sol"), null);

    @TempDir
    Path directory;

    private RollbackSwitch createSwitch(String content) throws IOException {
        return new RollbackSwitch(Files.writeString(directory.resolve("percent"), content), ROLLBACK_MODEL);
    }

    private static List<Integer> getRolledBackCallers(RollbackSwitch rollback) {
        return IntStream.range(0, 1000)
                .filter(n -> rollback.isRolledBack(Digest.sha256("caller-" + n)))
                .boxed()
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"25", "25\n", "\uFEFF25\r\n", " ２５ ", "25%", "25 ％"})
    void acceptsWhitespaceByteOrderMarkAndPercentSign(String content) throws IOException {
        try (var rollback = createSwitch(content)) {
            assertThat(rollback.getPercent()).isEqualTo(25);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "half", "101", "-1", "0.5", "1 0", "1\n0"})
    void rejectsInvalidFileAtStartUpAndKeepsLastValueLater(String invalidContent) throws IOException {
        try (var rollback = createSwitch("25")) {
            assertThatThrownBy(() -> createSwitch(invalidContent)).hasMessageContaining("agent.rollback.switch-file");
            rollback.refresh();
            assertThat(rollback.getPercent()).isEqualTo(25);
        }
    }

    @Test
    void reloadsFileAndOnlyAddsCallersAsPercentageGrows() throws IOException {
        try (var rollback = createSwitch("20")) {
            List<Integer> initialCallers = getRolledBackCallers(rollback);
            Files.writeString(directory.resolve("percent"), "60");

            Awaitility.await().until(() -> rollback.getPercent() == 60);

            assertThat(initialCallers).hasSizeBetween(160, 240);
            assertThat(getRolledBackCallers(rollback)).hasSizeBetween(550, 650).containsAll(initialCallers);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"gpt-6.1-sol", "gpt-6.2-sol", "gpt-6-astra", "gpt-6.2-astra", "gpt-6.3-astra-2026-12-01"})
    void rejectsModelWithoutToolsInChatCompletions(String model) {
        assertThatThrownBy(() -> new ChatCompletionsModel(null, model, CATALOG.getRules(model), null))
                .hasMessageContaining("agent.rollback.model");
    }
}
