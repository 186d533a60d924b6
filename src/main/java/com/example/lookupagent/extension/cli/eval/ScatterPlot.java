package com.example.lookupagent.extension.cli.eval;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Each case's latency against its cost, or its tokens if there are no prices. Positions are percentages of the plot area. */
record ScatterPlot(String yLabel, List<Tick> xTicks, List<Tick> yTicks, List<Point> points) {
    /** A label on an axis. */
    record Tick(double position, String label) {}

    /** One case. {@code series} is its CSS class. */
    record Point(double x, double y, String series, String title) {}

    /** An axis from zero to a multiple of a round step. */
    private record Axis(BigDecimal step, int stepCount) {
        private static final int MAX_STEP_COUNT = 5;

        static Axis covering(double maxValue) {
            double minStep = maxValue > 0 ? maxValue / MAX_STEP_COUNT : 1;
            int exponent = (int) Math.floor(Math.log10(minStep));
            BigDecimal step = Stream.of(1, 2, 5, 10)
                    .map(factor -> BigDecimal.valueOf(factor).scaleByPowerOfTen(exponent))
                    .filter(candidate -> candidate.doubleValue() >= minStep)
                    .findFirst()
                    .orElseThrow();
            return new Axis(step, Math.max(1, (int) Math.ceil(maxValue / step.doubleValue())));
        }

        double toPercent(double value) {
            return Math.round(1000 * value / (step.doubleValue() * stepCount)) / 10.0;
        }

        List<Tick> createTicks() {
            return IntStream.rangeClosed(0, stepCount)
                    .mapToObj(index -> step.multiply(BigDecimal.valueOf(index)))
                    .map(value -> new Tick(
                            toPercent(value.doubleValue()),
                            value.stripTrailingZeros().toPlainString()))
                    .toList();
        }
    }

    static ScatterPlot of(EvalReport report) {
        List<CaseResult> current = report.run().results();
        List<CaseResult> baseline = report.entries().stream()
                .map(EvalReport.Entry::baselineResult)
                .filter(Objects::nonNull)
                .toList();
        // Both runs must have the same unit.
        boolean showsCost = hasCost(current) && (baseline.isEmpty() || hasCost(baseline));
        ToDoubleFunction<CaseResult> yValue = showsCost
                ? result -> Objects.requireNonNullElse(result.costUsd(), BigDecimal.ZERO)
                        .doubleValue()
                : CaseResult::tokens;

        // In drawing order, so that no failure is hidden.
        Map<String, List<CaseResult>> resultsBySeries = new LinkedHashMap<>();
        resultsBySeries.put("baseline", baseline);
        resultsBySeries.put(
                "passed", current.stream().filter(CaseResult::passed).toList());
        resultsBySeries.put(
                "failed", current.stream().filter(result -> !result.passed()).toList());

        List<CaseResult> all =
                Stream.concat(baseline.stream(), current.stream()).toList();
        Axis xAxis =
                Axis.covering(all.stream().mapToDouble(CaseResult::millis).max().orElseThrow());
        Axis yAxis = Axis.covering(all.stream().mapToDouble(yValue).max().orElseThrow());
        List<Point> points = new ArrayList<>();
        resultsBySeries.forEach((series, results) -> results.forEach(result -> points.add(new Point(
                xAxis.toPercent((double) result.millis()),
                yAxis.toPercent(yValue.applyAsDouble(result)),
                series,
                "%s (%s): %d ms, %d tokens".formatted(result.name(), series, result.millis(), result.tokens())))));
        return new ScatterPlot(
                showsCost ? "Cost, dollars" : "Tokens", xAxis.createTicks(), yAxis.createTicks(), points);
    }

    private static boolean hasCost(List<CaseResult> results) {
        return CaseResult.calculateMeanCost(results).isPresent();
    }
}
