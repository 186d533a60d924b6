package com.example.lookupagent.extension.cli.eval;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;
import tools.jackson.databind.JsonNode;

/**
 * The result of one case. The component names are JSON keys of the baseline format, in which the nullable ones are optional.
 * For several runs, the text is that of a failed run if there is one, and the numbers are means.
 *
 * @param faults the violations; empty if every run passed
 * @param costUsd null unless the service has prices
 * @param runs null for a single run
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
record CaseResult(
        String name,
        String answer,
        JsonNode lookups,
        List<String> faults,
        long tokens,
        long millis,
        @Nullable BigDecimal costUsd,
        @Nullable Runs runs) {
    /** How many of a case's runs passed. */
    record Runs(int passed, int total) {
        boolean hasLowerPassRateThan(Runs other) {
            return (long) passed * other.total < (long) other.passed * total;
        }
    }

    CaseResult {
        Assert.isTrue(name != null && answer != null && faults != null, "A result needs name, answer and faults");
    }

    /** Combines the single runs of one case. */
    static CaseResult combine(List<CaseResult> results) {
        if (results.size() == 1) {
            return results.getFirst();
        }
        List<CaseResult> failures =
                results.stream().filter(result -> !result.passed()).toList();
        CaseResult example = failures.isEmpty() ? results.getFirst() : failures.getFirst();
        return new CaseResult(
                example.name,
                example.answer,
                example.lookups,
                example.faults,
                Math.round(results.stream().collect(Collectors.averagingLong(CaseResult::tokens))),
                Math.round(results.stream().collect(Collectors.averagingLong(CaseResult::millis))),
                calculateMeanCost(results).orElse(null),
                new Runs(results.size() - failures.size(), results.size()));
    }

    /** Returns empty if no result has a cost. A result without one needed no model, and so was free. */
    static Optional<BigDecimal> calculateMeanCost(List<CaseResult> results) {
        return results.stream()
                .map(CaseResult::costUsd)
                .filter(Objects::nonNull)
                .reduce(BigDecimal::add)
                .map(total -> total.divide(BigDecimal.valueOf(results.size()), MathContext.DECIMAL32));
    }

    boolean passed() {
        return faults.isEmpty();
    }

    Runs countRuns() {
        return runs == null ? new Runs(passed() ? 1 : 0, 1) : runs;
    }

    /** Returns pass or FAIL, with the pass rate if there were several runs. */
    String formatStatus() {
        return (passed() ? "pass" : "FAIL") + (runs == null ? "" : " " + runs.passed + "/" + runs.total);
    }
}
