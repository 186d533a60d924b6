package com.example.lookupagent.extension.cli.eval;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A run compared with its baseline, if it has one. Every report format renders this. */
public record EvalReport(EvalRun run, @Nullable EvalRun baseline, List<Entry> entries) {
    /** One case, with its result in the run and in the baseline. */
    public record Entry(
            EvalCase evalCase, CaseResult result, @Nullable CaseResult baselineResult) {
        /** A case that the baseline lacks must pass every run. */
        boolean isRegression() {
            return baselineResult == null
                    ? !result.passed()
                    : result.countRuns().hasLowerPassRateThan(baselineResult.countRuns());
        }

        boolean isKnownFailure() {
            return !result.passed() && !isRegression();
        }

        /** Returns the baseline's answer if this run's differs from it. */
        Optional<String> findPreviousAnswer() {
            return Optional.ofNullable(baselineResult)
                    .map(CaseResult::answer)
                    .filter(answer -> !answer.equals(result.answer()));
        }
    }

    public static EvalReport of(CaseFile caseFile, EvalRun run, @Nullable EvalRun baseline) {
        List<Entry> entries = caseFile.cases().stream()
                .map(evalCase -> new Entry(
                        evalCase,
                        run.findResult(evalCase.name()).orElseThrow(),
                        baseline == null
                                ? null
                                : baseline.findResult(evalCase.name()).orElse(null)))
                .toList();
        return new EvalReport(run, baseline, entries);
    }

    /** Returns the names of the cases that fail the eval. */
    public List<String> findRegressions() {
        return entries.stream()
                .filter(Entry::isRegression)
                .map(entry -> entry.result().name())
                .toList();
    }
}
