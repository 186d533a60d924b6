package com.example.lookupagent.support;

import com.example.lookupagent.error.InvalidPropertyException;
import com.example.lookupagent.text.Json;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;

/**
 * Runs a parser on seeded mutations of valid texts. A test run tries 2,000 inputs, and {@code -Dfuzz.inputs} sets another number.
 * The parser may reject an input with {@link InvalidPropertyException}. Any other exception fails the test.
 */
public final class TextFuzzer {
    private static final int INPUT_COUNT = Integer.getInteger("fuzz.inputs", 2000);
    private static final List<String> SPECIAL_TEXTS = List.of(
            "'", "\"", "`", "\\", "(", ")", "{", "}", "[", "]", "<", ">", "/*", "*/", "--", "#", ":", "?", "%", "$",
            "&", "=", ",", ";", "\n", "\r", "\t", " ", "\0", "\uFEFF", "\u200B", "😀", "订", "１", "İ");

    private final Random random = new Random(1);
    private final List<String> seeds;

    private TextFuzzer(List<String> seeds) {
        this.seeds = seeds;
    }

    public static void fuzzParser(List<String> seeds, Consumer<String> parser) {
        seeds.forEach(parser);
        var fuzzer = new TextFuzzer(seeds);
        for (int count = 0; count < INPUT_COUNT; count++) {
            String input = fuzzer.createInput();
            try {
                parser.accept(input);
            } catch (InvalidPropertyException expected) {
                // The message names the property.
            } catch (RuntimeException | AssertionError | StackOverflowError e) {
                throw new AssertionError("Failed for the input " + Json.write(input), e);
            }
        }
    }

    private String createInput() {
        String text = pickElement(seeds);
        for (int remaining = 1 + random.nextInt(4); remaining > 0; remaining--) {
            int[] codePoints = text.codePoints().toArray();
            int start = random.nextInt(codePoints.length + 1);
            int end = Math.min(codePoints.length, start + (random.nextBoolean() ? 0 : random.nextInt(12)));
            text = new String(codePoints, 0, start)
                    + createInsertion()
                    + new String(codePoints, end, codePoints.length - end);
        }
        return text;
    }

    private String createInsertion() {
        return switch (random.nextInt(4)) {
            case 0 -> "";
            case 1 -> pickElement(SPECIAL_TEXTS);
            case 2 -> pickFragment();
            default -> pickFragment().repeat(random.nextInt(30));
        };
    }

    private String pickFragment() {
        int[] codePoints = pickElement(seeds).codePoints().toArray();
        int start = random.nextInt(codePoints.length);
        return new String(codePoints, start, Math.min(codePoints.length - start, 1 + random.nextInt(16)));
    }

    private String pickElement(List<String> elements) {
        return elements.get(random.nextInt(elements.size()));
    }
}
