package com.example.lookupagent.extension.cli.eval;

import java.util.List;

/** Renders JUnit XML. A failure that the baseline has too is skipped, so that the report agrees with the exit status. */
public final class JUnitReport {
    private record View(int testCount, long failureCount, long skippedCount, List<CaseView> cases) {}

    private JUnitReport() {}

    public static String render(EvalReport report) {
        List<CaseView> cases = CaseView.listAll(report);
        long failureCount = cases.stream().filter(CaseView::isRegression).count();
        long skippedCount = cases.stream().filter(CaseView::isKnownFailure).count();
        return ReportTemplate.render("junit.xml.mustache", new View(cases.size(), failureCount, skippedCount, cases));
    }
}
