package com.example.lookupagent.extension.cli.eval;

import com.example.lookupagent.text.Json;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One case, as the report templates show it.
 *
 * @param index the case's position in the file
 * @param caller the case's own claims as JSON
 * @param previousAnswer the baseline's answer, if it differs
 */
record CaseView(
        int index,
        EvalCase evalCase,
        CaseResult result,
        boolean isRegression,
        boolean isKnownFailure,
        String status,
        String baselineStatus,
        String seconds,
        String cost,
        @Nullable String caller,
        @Nullable String previousAnswer,
        List<LookupView> lookups) {
    /** A lookup, with its arguments and its result as JSON. */
    record LookupView(String tool, String arguments, String result) {}

    private static final int MILLIS_SCALE = 3;

    static List<CaseView> listAll(EvalReport report) {
        return IntStream.range(0, report.entries().size())
                .mapToObj(index -> of(index, report.entries().get(index)))
                .toList();
    }

    private static CaseView of(int index, EvalReport.Entry entry) {
        CaseResult result = entry.result();
        CaseResult baselineResult = entry.baselineResult();
        Map<String, Object> claims = entry.evalCase().as();
        List<LookupView> lookups = result.lookups()
                .valueStream()
                .map(lookup -> new LookupView(
                        lookup.path("tool").asString(),
                        lookup.path("arguments").toString(),
                        lookup.path("result").toString()))
                .toList();
        return new CaseView(
                index,
                entry.evalCase(),
                result,
                entry.isRegression(),
                entry.isKnownFailure(),
                result.formatStatus(),
                baselineResult == null ? "new case" : baselineResult.formatStatus(),
                BigDecimal.valueOf(result.millis(), MILLIS_SCALE).toPlainString(),
                Totals.formatCost(result.costUsd()),
                claims == null ? null : Json.write(claims),
                entry.findPreviousAnswer().orElse(null),
                lookups);
    }
}
