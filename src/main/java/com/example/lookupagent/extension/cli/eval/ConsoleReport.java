package com.example.lookupagent.extension.cli.eval;

import com.example.lookupagent.text.Json;
import java.io.PrintWriter;
import java.util.List;
import java.util.Objects;

/** Prints the end of an eval: each case beside the baseline or with its pass rate, the totals, and the failures. */
public final class ConsoleReport {

    private ConsoleReport() {}

    public static void print(EvalReport report, PrintWriter out) {
        EvalRun baseline = report.baseline();
        boolean hasSeveralRuns = report.run().results().getFirst().runs() != null;
        out.println();
        if (baseline != null) {
            printRow("", "This run", "Baseline", out);
            printComparison(report, baseline, out);
            out.println();
        } else if (hasSeveralRuns) {
            report.run().results().forEach(result -> printRow(result.name(), formatResult(result), "", out));
            out.println();
        }
        Totals.createRows(report)
                .forEach(row -> printRow(row.label(), row.current(), Objects.toString(row.baseline(), ""), out));

        List<String> regressions = report.findRegressions();
        if (!regressions.isEmpty()) {
            out.println();
            out.println((baseline == null ? "Failed: " : "Regressions: ") + String.join(", ", regressions));
        }
    }

    static String formatResult(CaseResult result) {
        return "%s %6d tokens %6d ms".formatted(result.formatStatus(), result.tokens(), result.millis());
    }

    private static void printComparison(EvalReport report, EvalRun baseline, PrintWriter out) {
        for (EvalReport.Entry entry : report.entries()) {
            CaseResult previous = entry.baselineResult();
            printRow(
                    entry.result().name(),
                    formatResult(entry.result()),
                    previous == null ? "not in the baseline" : formatResult(previous),
                    out);
            entry.findPreviousAnswer().ifPresent(previousAnswer -> {
                out.println("    was: " + Json.write(previousAnswer));
                out.println("    now: " + Json.write(entry.result().answer()));
            });
        }
        baseline.results().stream()
                .filter(previous -> report.run().findResult(previous.name()).isEmpty())
                .forEach(previous -> printRow(previous.name(), "not asked", formatResult(previous), out));
    }

    private static void printRow(String label, String current, String baseline, PrintWriter out) {
        out.println("%-28s  %-34s  %s".formatted(label, current, baseline).stripTrailing());
    }
}
