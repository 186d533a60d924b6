package com.example.lookupagent.grounding;

import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Validates an answer incrementally. Each sentence is validated once, and is released when no violation is open. */
public final class StreamingValidator {
    /**
     * A period before a digit does not end a sentence, as in "Jan. 9". One after a number may be part of a date, as in
     * "9. Januar", so it matches only when the next word is complete.
     */
    private static final Pattern SENTENCE_END = Pattern.compile(
            "[。！？।\\n]|[!?](?=\\s)|(?<!\\d)\\.(?=\\s\\D)|(?<day>\\d\\d?)\\.(?=(?<next>\\s(?!\\d)\\p{L}{0,40}+)\\P{L})");

    /** Longer than any match of {@link #SENTENCE_END} with its lookahead, so that a match across two deltas is found. */
    private static final int RESCAN_LENGTH = 48;

    private static final int MAX_VIOLATIONS = 12;

    private final StringBuilder buffer = new StringBuilder();
    private final Supplier<SentenceValidator> validatorFactory;
    private final SentenceValidator sentenceValidator;
    private int validatedLength;
    private int releasedLength;

    StreamingValidator(Supplier<SentenceValidator> validatorFactory) {
        this.validatorFactory = validatorFactory;
        this.sentenceValidator = validatorFactory.get();
    }

    /**
     * Appends text to the answer.
     *
     * @param delta the next part of the answer
     * @return the text that may now be sent to the client, which can be empty
     */
    public String add(String delta) {
        int previouslyReleasedLength = releasedLength;
        int scanOffset = Math.max(validatedLength, buffer.length() - RESCAN_LENGTH);
        Matcher sentenceEnd = SENTENCE_END.matcher(buffer.append(delta));
        for (boolean found = sentenceEnd.find(scanOffset); found; found = sentenceEnd.find()) {
            if (!isInsideDate(sentenceEnd)) {
                sentenceValidator.validate(buffer.substring(validatedLength, sentenceEnd.end()));
                validatedLength = sentenceEnd.end();
                if (sentenceValidator.getViolations().isEmpty()) {
                    releasedLength = validatedLength;
                }
            }
        }
        return buffer.substring(previouslyReleasedLength, releasedLength);
    }

    /**
     * Completes the validation.
     *
     * @param answer the complete answer, which is validated from the start if it differs from the deltas
     * @return the violations, or an empty list if the answer may be sent
     */
    public List<Violation> finish(String answer) {
        if (buffer.isEmpty()) {
            add(answer);
        } else if (!buffer.toString().strip().equals(answer.strip())) {
            return new StreamingValidator(validatorFactory).finish(answer);
        }
        sentenceValidator.validate(buffer.substring(validatedLength));
        return sentenceValidator.getViolations().stream().limit(MAX_VIOLATIONS).toList();
    }

    private static boolean isInsideDate(Matcher sentenceEnd) {
        return sentenceEnd.group("day") != null
                && DateParser.parseAt(TokenSequence.normalize(sentenceEnd.group() + sentenceEnd.group("next")), 0)
                        .isPresent();
    }
}
