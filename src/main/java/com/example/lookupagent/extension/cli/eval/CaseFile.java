package com.example.lookupagent.extension.cli.eval;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The contents of a case file. The component names are its YAML keys.
 *
 * @param as the claims of the caller of each case that has none of its own
 * @param facts values, such as statuses and locations, that an answer may state only if a lookup returned them, each
 *     with its synonyms
 * @param known text with the literals that an answer may quote from the system prompt or the tool descriptions
 */
public record CaseFile(
        @Nullable Map<String, Object> as,
        Map<String, @Nullable List<String>> facts,
        String known,
        List<EvalCase> cases) {
    public CaseFile {
        InvalidKeyException.check(cases != null && !cases.isEmpty(), "cases", "is missing or empty");
        InvalidKeyException.check(cases.stream().allMatch(Objects::nonNull), "cases", "has an empty entry");
        facts = Objects.requireNonNullElse(facts, Map.of());
        known = Objects.requireNonNullElse(known, "");
        facts.values().stream().filter(Objects::nonNull).forEach(synonyms -> EvalCase.requireTexts("facts", synonyms));
    }

    /** Returns each fact followed by its synonyms, in the form of a tool's {@code status-words}. */
    List<List<String>> getSynonymGroups() {
        return facts.entrySet().stream()
                .map(fact -> Stream.concat(
                                Stream.of(fact.getKey()),
                                Stream.ofNullable(fact.getValue()).flatMap(List::stream))
                        .toList())
                .toList();
    }
}
