package com.example.lookupagent.extension.cli.eval;

import com.example.lookupagent.answer.Answer;
import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.text.Folding;
import com.example.lookupagent.text.LowerCaseEnum;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A question and the expectations for its answer. The component names, in kebab case, are the YAML keys.
 *
 * @param note free text for the reader of the file and the report
 * @param as the caller's claims
 * @param earlier questions to send first, in the same conversation
 * @param ask the question whose answer is evaluated
 * @param context what the page shows, which is sent with each question
 * @param outcome the answer's outcome or an error code; null for any outcome, but no error
 * @param lookups the allowed lookups; null if lookups are not evaluated
 * @param says strings of which the answer must contain at least one
 * @param saysAll strings that the answer must all contain
 * @param never strings that the answer must not contain
 */
record EvalCase(
        String name,
        @Nullable String note,
        @Nullable Map<String, Object> as,
        List<String> earlier,
        String ask,
        @Nullable String context,
        @Nullable String outcome,
        @Nullable List<ExpectedLookup> lookups,
        List<String> says,
        List<String> saysAll,
        List<String> never) {
    private static final Set<String> OUTCOMES = Stream.<LowerCaseEnum>concat(
                    Stream.of(Answer.Outcome.values()), Stream.of(ErrorCode.values()))
            .map(LowerCaseEnum::label)
            .collect(Collectors.toSet());

    /** An expected lookup. Only the listed fields of {@code arguments} and {@code result} are compared. */
    record ExpectedLookup(
            String tool,
            Map<String, Object> arguments,
            Map<String, Object> result,
            @Nullable Boolean optional) {
        ExpectedLookup {
            InvalidKeyException.check(tool != null && !Folding.isBlank(tool), "tool", "is missing");
            arguments = Objects.requireNonNullElse(arguments, Map.of());
            result = Objects.requireNonNullElse(result, Map.of());
        }

        boolean isRequired() {
            return !Boolean.TRUE.equals(optional);
        }
    }

    EvalCase {
        InvalidKeyException.check(name != null && !Folding.isBlank(name), "name", "is missing");
        InvalidKeyException.check(
                ask != null && !Folding.isBlank(ask), "ask", "is missing, and a case needs a question");
        name = Folding.trim(name);
        outcome = outcome == null ? null : Folding.key(outcome).toLowerCase(Locale.ROOT);
        InvalidKeyException.check(
                outcome == null || OUTCOMES.contains(outcome),
                "outcome",
                "must be answered, hold, escalate or an error code");
        InvalidKeyException.check(
                lookups == null || lookups.stream().allMatch(Objects::nonNull), "lookups", "has an empty entry");
        earlier = requireTexts("earlier", earlier);
        says = requireTexts("says", says);
        saysAll = requireTexts("says-all", saysAll);
        never = requireTexts("never", never);
    }

    /** Every answer contains the empty string, so a blank expectation is a mistake. */
    static List<String> requireTexts(String key, @Nullable List<String> texts) {
        List<String> result = Objects.requireNonNullElse(texts, List.of());
        InvalidKeyException.check(
                result.stream().allMatch(text -> text != null && !Folding.isBlank(text)), key, "has an empty entry");
        return result;
    }
}
