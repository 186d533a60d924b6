package com.example.lookupagent.extension.cli.eval;

import com.example.lookupagent.answer.Answer;
import com.example.lookupagent.grounding.GroundingValidator;
import com.example.lookupagent.grounding.Violation;
import com.example.lookupagent.text.Folding;
import com.example.lookupagent.text.Json;
import com.example.lookupagent.tool.Lookup;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Compares a response with its case: the outcome, then the lookups, then the text. The first step that fails is reported. */
final class AnswerEvaluator {
    private final CaseFile caseFile;

    AnswerEvaluator(CaseFile caseFile) {
        this.caseFile = caseFile;
    }

    /** {@code response} is the body of an answer or of a problem. */
    List<String> findViolations(EvalCase expected, JsonNode response) {
        boolean isError = response.has("code");
        String outcome = response.path(isError ? "code" : "outcome").asString("");
        if (isError) {
            return outcome.equals(expected.outcome()) ? List.of() : List.of(describeError(response));
        }
        if (expected.outcome() != null && !outcome.equals(expected.outcome())) {
            return List.of("the outcome is " + outcome + " instead of " + expected.outcome());
        }

        List<Lookup> lookups = response.path("lookups")
                .valueStream()
                .map(lookup -> Lookup.fromJson(
                        lookup.path("tool").asString(), lookup.path("arguments"), lookup.path("result")))
                .toList();
        if (expected.lookups() != null) {
            List<Lookup> prefetched = response.path("prefetched")
                    .valueStream()
                    .map(index -> lookups.get(index.asInt()))
                    .toList();
            List<String> lookupViolations = LookupMatcher.findViolations(expected.lookups(), lookups, prefetched);
            if (!lookupViolations.isEmpty()) {
                return lookupViolations;
            }
        }

        String text = response.path("answer").asString();
        List<String> violations = new ArrayList<>(findWordViolations(expected, text));
        // The text of any other outcome is the operator's, and not the model's.
        if (outcome.equals(Answer.Outcome.ANSWERED.label())) {
            violations.addAll(findGroundingViolations(expected, text, lookups));
        }
        return List.copyOf(violations);
    }

    static String describeError(JsonNode problem) {
        return "failed with " + problem.path("code").asString() + ": "
                + problem.path("detail").asString("");
    }

    private List<String> findGroundingViolations(EvalCase expected, String text, List<Lookup> lookups) {
        List<String> contextTexts = new ArrayList<>(expected.earlier());
        contextTexts.add(expected.ask());
        contextTexts.add(Objects.toString(expected.context(), ""));
        contextTexts.add(caseFile.known());
        contextTexts.add(LocalDate.now(ZoneId.systemDefault()).toString());
        Set<String> documentTools = lookups.stream()
                .filter(AnswerEvaluator::isDocumentSearch)
                .map(Lookup::tool)
                .collect(Collectors.toSet());
        return new GroundingValidator(Map.of("", caseFile.getSynonymGroups()), Map.of(), documentTools)
                .createValidator(lookups, contextTexts::stream).finish(text).stream()
                        .map(Violation::advice)
                        .toList();
    }

    /** A remote service's tool declarations are unknown, so a search is recognized by the fields of its rows. */
    private static boolean isDocumentSearch(Lookup lookup) {
        return Stream.of("title", "section", "text")
                .allMatch(lookup.result().path("rows").path(0)::has);
    }

    private static List<String> findWordViolations(EvalCase expected, String text) {
        Predicate<String> isInText = word -> containsWord(text, word);
        List<String> violations = new ArrayList<>();
        if (!expected.says().isEmpty() && expected.says().stream().noneMatch(isInText)) {
            violations.add("says none of " + expected.says());
        }
        expected.saysAll().stream()
                .filter(isInText.negate())
                .forEach(word -> violations.add("does not say " + Json.write(word)));
        expected.never().stream()
                .filter(isInText)
                .forEach(word -> violations.add("must never say " + Json.write(word)));
        return List.copyOf(violations);
    }

    /** Matches at word boundaries, except in Chinese text, so that "unpaid" does not match "paid". */
    private static boolean containsWord(String text, String word) {
        String quoted = Pattern.quote(Folding.normalize(word));
        return Pattern.compile("(?iu)(?:(?<![a-z\\d])|(?=\\p{IsHan}))" + quoted + "(?:(?![a-z\\d])|(?<=\\p{IsHan}))")
                .matcher(Folding.normalize(text))
                .find();
    }
}
