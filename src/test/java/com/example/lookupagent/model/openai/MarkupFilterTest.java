package com.example.lookupagent.model.openai;

import static com.example.lookupagent.support.StubResponse.textResponse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.lookupagent.model.ModelFailure;
import com.example.lookupagent.model.Receipt;
import com.example.lookupagent.model.Reply;
import com.example.lookupagent.model.Reply.ToolCall;
import com.example.lookupagent.support.Client;
import com.example.lookupagent.support.Response;
import com.example.lookupagent.support.ServiceTest;
import com.example.lookupagent.text.Json;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MarkupFilterTest extends ServiceTest {
    private static String filterText(String text, ToolCall... calls) {
        var reply = new Reply(text, List.of(calls), "model", null, Json.createObject(), Receipt.NONE);
        return MarkupFilter.filterReply(reply).text();
    }

    private static String streamText(String text, int deltaLength, boolean omitsThinkTag) {
        var output = new StringBuilder();
        Consumer<String> reader = MarkupFilter.filterDeltas(output::append, omitsThinkTag);
        for (int index = 0; index < text.length(); index += deltaLength) {
            reader.accept(text.substring(index, Math.min(text.length(), index + deltaLength)));
        }
        return output.toString();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<think>Secret.</think>It is paid.",
                "It is <THINKING>Secret <b>.</THINKING>paid.",
                "<think>Secret.</think>It is <think>Use <tool_call>?</think>paid.",
                "[THINK]Secret.[/THINK]It is paid."
            })
    void removesReasoningAtEveryDeltaLength(String text) {
        assertThat(filterText(text)).isEqualTo("It is paid.");
        for (int deltaLength = 1; deltaLength <= text.length(); deltaLength++) {
            assertThat(streamText(text, deltaLength, false)).isEqualTo("It is paid.");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "It weighs <5 kg, and 1 < 2 > 0.",
                "Write to <help@shop.example> about the <thinkpad> or <b>tool_call</b>.",
                "See [think](https://shop.example) and `code`.",
                "{\"answer\":\"Paid.\",\"status\":\"found\"}",
                "{\"name\": \"Kettle\", \"status\": \"paid\"}"
            })
    void keepsOrdinaryText(String text) {
        assertThat(filterText(text)).isEqualTo(text);
        assertThat(streamText(text, 1, false)).isEqualTo(text);
    }

    @Test
    void keepsTrailingTextThatOnlyStartsLikeATag() {
        assertThat(filterText("The label is <thin")).isEqualTo("The label is <thin");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<tool_call>\n{\"name\": \"lookup\", \"arguments\": {}}\n</tool_call>",
                "<tool_call>lookup</tool_call><think>Secret.</think>Done.",
                "<function=lookup>{}</function>",
                "<minimax:tool_call><invoke name=\"lookup\">",
                "[TOOL_CALLS]lookup[ARGS]{}",
                "<｜tool▁calls▁begin｜>lookup",
                "<|channel|>commentary to=functions.lookup",
                "[lookup(id=\"T-1042\")]",
                "{\"name\": \"lookup\", \"parameters\": {}}",
                "<think>Never closed."
            })
    void failsOnUnparsedToolCallOrUnclosedReasoning(String markup) {
        String text = "One moment. " + markup;

        assertThatThrownBy(() -> filterText(text)).isInstanceOf(ModelFailure.class);
        assertThat(streamText(text, 1, false)).isEqualTo("One moment. ");
    }

    @Test
    void acceptsMarkupBesideParsedToolCalls() {
        assertThat(filterText("<tool_call>lookup", new ToolCall("call_1", "lookup", "{}", false)))
                .isEmpty();
    }

    @Test
    void replacesStreamedReasoningThatHadNoOpeningTag() {
        model.enqueue(textResponse("Secret. More of it.</think>\n\nIt is paid."));

        Response response = customer(service()).streaming(true).ask("T-1042?").assertAnswered();

        assertThat(response.answer()).isEqualTo("It is paid.");
        assertThat(response.eventNames()).endsWith("reset", "delta", "answer");
    }

    @Test
    void withholdsTextUntilClosingTagIfModelOmitsOpeningTag() {
        model.enqueue(textResponse("Secret. More of it.</think>\n\nIt is paid."), textResponse("It is paid."));
        Client customer = customer(service(
                        "OPENAI_MODEL=qwen3.5", "agent.models[0].name=qwen3.5", "agent.models[0].omits-think-tag=true"))
                .streaming(true);

        assertThat(customer.ask("T-1042?").assertAnswered().http().body())
                .doesNotContain("Secret")
                .contains("It is paid.");
        assertThat(customer.ask("T-1042?").assertAnswered().answer()).isEqualTo("It is paid.");
    }
}
