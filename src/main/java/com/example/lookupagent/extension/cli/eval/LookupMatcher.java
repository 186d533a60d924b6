package com.example.lookupagent.extension.cli.eval;

import com.example.lookupagent.extension.cli.eval.EvalCase.ExpectedLookup;
import com.example.lookupagent.text.Folding;
import com.example.lookupagent.text.Json;
import com.example.lookupagent.tool.Lookup;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Compares an answer's lookups with those of its case. */
final class LookupMatcher {
    private LookupMatcher() {}

    /** A lookup in {@code prefetched} can satisfy an expectation, but is never unexpected: the model did not choose it. */
    static List<String> findViolations(List<ExpectedLookup> expected, List<Lookup> actual, List<Lookup> prefetched) {
        Stream<String> missing = expected.stream()
                .filter(ExpectedLookup::isRequired)
                .filter(expectation -> actual.stream().noneMatch(lookup -> matchesLookup(expectation, lookup)))
                .map(expectation -> "expected %s %s to give %s"
                        .formatted(
                                expectation.tool(),
                                Json.write(expectation.arguments()),
                                Json.write(expectation.result())));
        Stream<String> unexpected = actual.stream()
                .filter(lookup -> !prefetched.contains(lookup))
                .filter(lookup -> expected.stream().noneMatch(expectation -> matchesLookup(expectation, lookup)))
                .map(lookup -> "did not expect %s %s (%s)"
                        .formatted(lookup.tool(), lookup.arguments(), lookup.getOutcomeLabel()));
        return Stream.concat(missing, unexpected).toList();
    }

    private static boolean matchesLookup(ExpectedLookup expected, Lookup actual) {
        return Folding.key(expected.tool()).equals(Folding.key(actual.tool()))
                && containsFields(actual.arguments(), expected.arguments())
                && containsFields(actual.result(), expected.result());
    }

    private static boolean containsFields(JsonNode actual, Map<String, Object> fields) {
        return fields.entrySet().stream()
                .allMatch(field ->
                        actual.has(field.getKey()) && matchesValue(actual.get(field.getKey()), field.getValue()));
    }

    /** Numbers are compared by value, and all else as normalized text, because YAML leaves a scalar's type open. */
    private static boolean matchesValue(JsonNode actual, @Nullable Object expected) {
        if (actual.isNumber() && expected instanceof Number) {
            return actual.decimalValue().compareTo(new BigDecimal(expected.toString())) == 0;
        }
        return Folding.key(String.valueOf(Json.MAPPER.treeToValue(actual, Object.class)))
                .equals(Folding.key(String.valueOf(expected)));
    }
}
