package com.example.lookupagent.extension.documents;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.support.TextFuzzer;
import java.util.List;
import org.junit.jupiter.api.Test;

class PageFuzzTest {
    @Test
    void splitsAnyPageIntoBoundedSections() {
        var parser = new PageParser("https://shop.example/{path}", "path");
        List<String> seeds = List.of(
                "---\ntitle: 'A: b'\nurl: https://x.example\ndate: 2020-01-01\ntags: [&a x, *a]\nn: !!int 7\nm: !!map {a: b}\n---\n# One *two*\nText <!-- c -->\n\nThree\n---\n> ## 退货\n```\n# x\n```\n",
                "# T\n## [A](b)\n| a | b |\n|-|-|\n- item\n  ### C ###\n<div>\n\n#### D\ntext");

        TextFuzzer.fuzzParser(
                seeds,
                content -> assertThat(parser.parse(new Page("a.md", content)))
                        .allMatch(section ->
                                !section.text().isEmpty() && section.text().length() <= TextSplitter.MAX_LENGTH));
    }
}
