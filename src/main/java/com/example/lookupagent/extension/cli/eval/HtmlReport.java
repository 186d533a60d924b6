package com.example.lookupagent.extension.cli.eval;

import java.util.Comparator;
import java.util.List;

/** Renders one HTML file, with no script and no external resource. */
public final class HtmlReport {
    private record View(
            String headline,
            boolean hasPassed,
            boolean hasBaseline,
            boolean hasFailures,
            List<Totals.Row> totals,
            ScatterPlot plot,
            List<CaseView> failures,
            List<CaseView> cases) {}

    private HtmlReport() {}

    public static String render(EvalReport report) {
        List<CaseView> cases = CaseView.listAll(report);
        List<CaseView> failures = cases.stream()
                .filter(view -> !view.result().passed())
                .sorted(Comparator.comparing(CaseView::isKnownFailure))
                .toList();
        int regressionCount = report.findRegressions().size();
        String headline = "%d of %d cases passed".formatted(cases.size() - failures.size(), cases.size());
        if (report.baseline() != null) {
            headline += ", with %d regression%s".formatted(regressionCount, regressionCount == 1 ? "" : "s");
        }
        return ReportTemplate.render(
                "report.html.mustache",
                new View(
                        headline,
                        regressionCount == 0,
                        report.baseline() != null,
                        !failures.isEmpty(),
                        Totals.createRows(report),
                        ScatterPlot.of(report),
                        failures,
                        cases));
    }
}
