package com.example.lookupagent.extension.cli.eval;

import com.example.lookupagent.answer.AnswerText;
import com.example.lookupagent.extension.cli.support.CommandException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Runs all cases concurrently, and prints the progress. */
public final class EvalRunner {
    private final CaseFile caseFile;
    private final int runCount;
    private final int concurrency;
    private final PrintWriter out;

    public EvalRunner(CaseFile caseFile, int runCount, int concurrency, PrintWriter out) {
        this.caseFile = caseFile;
        this.runCount = runCount;
        this.concurrency = concurrency;
        this.out = out;
    }

    /** Returns one result for each case, in the order of the file. */
    public EvalRun run(AnswerClient.Factory clientFactory) {
        var evaluator = new AnswerEvaluator(caseFile);
        List<CaseRunner> caseRunners = caseFile.cases().stream()
                .map(evalCase -> new CaseRunner(
                        evalCase, clientFactory.createClient(evalCase.name(), evalCase.as()), evaluator, out))
                .toList();
        List<CaseRunner.Attempt> attempts = runConcurrently(Collections.nCopies(runCount, caseRunners).stream()
                .flatMap(List::stream)
                .toList());

        Map<String, List<CaseResult>> resultsByName =
                attempts.stream().map(CaseRunner.Attempt::result).collect(Collectors.groupingBy(CaseResult::name));
        return new EvalRun(
                EvalRun.VERSION,
                joinDistinct(attempts, CaseRunner.Attempt::model),
                joinDistinct(attempts, CaseRunner.Attempt::api),
                caseFile.cases().stream()
                        .map(evalCase -> CaseResult.combine(Objects.requireNonNull(resultsByName.get(evalCase.name()))))
                        .toList());
    }

    private List<CaseRunner.Attempt> runConcurrently(List<CaseRunner> tasks) {
        ExecutorService executor =
                Executors.newFixedThreadPool(concurrency, Thread.ofVirtual().factory());
        try {
            var completions = new ExecutorCompletionService<CaseRunner.Attempt>(executor);
            tasks.forEach(completions::submit);
            List<CaseRunner.Attempt> attempts = new ArrayList<>();
            while (attempts.size() < tasks.size()) {
                attempts.add(completions.take().get());
                printProgress(attempts.getLast().result(), attempts.size(), tasks.size());
            }
            return attempts;
        } catch (ExecutionException e) {
            throw e.getCause() instanceof CommandException cause ? cause : new IllegalStateException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        } finally {
            executor.shutdownNow();
        }
    }

    private void printProgress(CaseResult result, int completedCount, int totalCount) {
        String total = String.valueOf(totalCount);
        out.println(("[%" + total.length() + "d/%s] %s  %s")
                .formatted(completedCount, total, ConsoleReport.formatResult(result), result.name()));
        result.faults().forEach(violation -> out.println("    " + violation));
    }

    /** Several models answer in one run if some questions are routed or rolled back. */
    private static String joinDistinct(List<CaseRunner.Attempt> attempts, Function<CaseRunner.Attempt, String> field) {
        String names = attempts.stream()
                .map(field)
                .filter(name -> !name.equals(AnswerText.NO_MODEL))
                .distinct()
                .sorted()
                .collect(Collectors.joining(", "));
        return names.isEmpty() ? AnswerText.NO_MODEL : names;
    }
}
