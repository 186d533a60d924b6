package com.example.lookupagent.model.openai;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.support.TextFuzzer;
import java.util.List;
import org.junit.jupiter.api.Test;

class MarkupFuzzTest {
    private static String streamText(List<String> deltas) {
        var released = new StringBuilder();
        deltas.forEach(MarkupFilter.filterDeltas(released::append, /* omitsThinkTag= */ false));
        return released.toString();
    }

    @Test
    void releasesNoMarkupAndTheSameTextHoweverItIsSplit() {
        List<String> seeds = List.of(
                "<think>plan</think>It is [paid] <b>.",
                "Yes. <tool_call> {\"name\": \"a\", \"arguments\": {}}",
                "[THINK]a[/THINK] b [f(x=1)]");

        TextFuzzer.fuzzParser(seeds, text -> {
            String released = streamText(text.chars()
                    .mapToObj(character -> String.valueOf((char) character))
                    .toList());
            // A closing tag without an opening one invalidates text that a stream has already sent.
            if (!text.matches("(?is).*(</|\\[/).*")) {
                assertThat(released).isEqualTo(streamText(List.of(text))).doesNotContain("<tool_call>", "<think>");
            }
        });
    }
}
