package com.example.lookupagent.extension.cli.eval;

import com.example.lookupagent.extension.cli.support.Dollars;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The summary of a run beside that of its baseline. The two may have different cases, so no number is a sum. */
final class Totals {
    /** One measure as text. {@code baseline} is null without a baseline. */
    record Row(String label, String current, @Nullable String baseline) {}

    static final String NO_VALUE = "-";

    private Totals() {}

    static List<Row> createRows(EvalReport report) {
        Map<String, Function<EvalRun, String>> measures = new LinkedHashMap<>();
        measures.put("Model", EvalRun::model);
        measures.put("API", EvalRun::api);
        measures.put("Cases passed", Totals::formatPassedCases);
        measures.put("Pass rate of all runs", Totals::formatPassRate);
        measures.put("Median latency", run -> formatLatencyPercentile(run, 50));
        measures.put("95th percentile latency", run -> formatLatencyPercentile(run, 95));
        measures.put("Tokens per answer", Totals::formatMeanTokens);
        measures.put(
                "Cost per answer",
                run -> formatCost(CaseResult.calculateMeanCost(run.results()).orElse(null)));

        EvalRun baseline = report.baseline();
        return measures.entrySet().stream()
                .map(measure -> new Row(
                        measure.getKey(),
                        measure.getValue().apply(report.run()),
                        baseline == null ? null : measure.getValue().apply(baseline)))
                .toList();
    }

    static String formatCost(@Nullable BigDecimal cost) {
        return cost == null ? NO_VALUE : Dollars.format(cost);
    }

    private static String formatPassedCases(EvalRun run) {
        return run.results().stream().filter(CaseResult::passed).count() + " of "
                + run.results().size();
    }

    /** Rounds down, so that only a run without a failure shows 100%. */
    private static String formatPassRate(EvalRun run) {
        List<CaseResult.Runs> runs =
                run.results().stream().map(CaseResult::countRuns).toList();
        long passedCount = runs.stream().mapToLong(CaseResult.Runs::passed).sum();
        long totalCount = runs.stream().mapToLong(CaseResult.Runs::total).sum();
        return 100 * passedCount / Math.max(1, totalCount) + "%";
    }

    private static String formatLatencyPercentile(EvalRun run, int percent) {
        long[] sortedMillis =
                run.results().stream().mapToLong(CaseResult::millis).sorted().toArray();
        return sortedMillis[Math.ceilDiv(percent * sortedMillis.length, 100) - 1] + " ms";
    }

    private static String formatMeanTokens(EvalRun run) {
        return String.valueOf(Math.round(run.results().stream().collect(Collectors.averagingLong(CaseResult::tokens))));
    }
}
