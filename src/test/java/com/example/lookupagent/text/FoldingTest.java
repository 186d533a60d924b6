package com.example.lookupagent.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Locale;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.constraints.AlphaChars;
import net.jqwik.api.constraints.NumericChars;

@PropertyDefaults(tries = 300)
class FoldingTest {
    @Property(seed = "1")
    void keyIgnoresWidthCaseAndWhitespace(@ForAll @AlphaChars @NumericChars String name, @ForAll Random random) {
        var input = new StringBuilder("\uFEFF");
        name.chars().forEach(letter -> {
            int codePoint = random.nextBoolean() ? Character.toLowerCase(letter) : letter;
            input.appendCodePoint(random.nextBoolean() ? codePoint + 0xFEE0 : codePoint)
                    .append(List.of("", " ", "\u3000", "\r\n", "\u00A0").get(random.nextInt(5)));
        });

        assertThat(Folding.key(input.toString())).isEqualTo(name.toUpperCase(Locale.ROOT));
    }

    @Property(seed = "2")
    void whitespaceNormalizationIsIdempotent(@ForAll String text) {
        assertThat(Folding.normalizeWhitespace(Folding.normalizeWhitespace(text)))
                .isEqualTo(Folding.normalizeWhitespace(text));
    }

    @Property(seed = "3")
    void trimPreservesInnerCharacters(@ForAll String innerText) {
        assertThat(Folding.trim("\uFEFF \u3000a" + innerText + "z\u200B\n")).isEqualTo("a" + innerText + "z");
    }

    @Example
    void normalizesEveryDashToHyphen() {
        assertThat(Folding.normalize("‐‑‒–—―−－﹣ーｰ")).isEqualTo("-".repeat(11));
    }

    @Example
    void limitsCombiningMarksToThirtyEvenAcrossZeroWidthCharacters() {
        assertThat(Folding.toNfkc("x" + "\u0301\u0316ﾞ".repeat(30_000) + "y")).hasSize(32);
        assertThat(Folding.normalizeWhitespace("x" + "\u0301\u200B\u0316".repeat(30_000)))
                .hasSize(31);
    }
}
