package com.example.lookupagent.extension.cli;

import com.example.lookupagent.extension.cli.eval.CaseFile;
import com.example.lookupagent.extension.cli.eval.CaseFileReader;
import com.example.lookupagent.extension.cli.eval.ConsoleReport;
import com.example.lookupagent.extension.cli.eval.EvalReport;
import com.example.lookupagent.extension.cli.eval.EvalRun;
import com.example.lookupagent.extension.cli.eval.EvalRunner;
import com.example.lookupagent.extension.cli.eval.HtmlReport;
import com.example.lookupagent.extension.cli.eval.InProcessService;
import com.example.lookupagent.extension.cli.eval.JUnitReport;
import com.example.lookupagent.extension.cli.eval.LogCaseExtractor;
import com.example.lookupagent.extension.cli.eval.RemoteService;
import com.example.lookupagent.extension.cli.support.CommandException;
import com.example.lookupagent.text.Folding;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** See docs/evals.md. */
@Command(
        name = "eval",
        description = "Asks the questions in a case file, and evaluates the answers.",
        sortOptions = false,
        sortSynopsis = false)
@SuppressWarnings("NullAway.Init") // picocli sets the annotated fields.
final class EvalCommand implements Callable<Integer> {
    private final ServiceLauncher launcher;
    private final @Nullable String token;

    @Spec
    CommandSpec spec;

    @Parameters(paramLabel = "CASES.yaml", description = "The case file.")
    Path casePath;

    @Option(names = "--url", paramLabel = "URL", description = "Asks a running service, as the caller in EVAL_TOKEN.")
    @Nullable
    URI url;

    @Option(names = "--runs", paramLabel = "N", description = "Asks each case N times. Default: ${DEFAULT-VALUE}.")
    int runCount = 1;

    @Option(names = "--concurrency", paramLabel = "N", description = "Cases in flight. Default: ${DEFAULT-VALUE}.")
    int concurrency = 4;

    @Option(names = "--record", paramLabel = "FILE", description = "Saves the results in a new file, as a baseline.")
    @Nullable
    Path recordPath;

    @Option(names = "--baseline", paramLabel = "FILE", description = "Fails only for a regression from this baseline.")
    @Nullable
    Path baselinePath;

    @Option(names = "--junit", paramLabel = "FILE", description = "Writes a JUnit XML report.")
    @Nullable
    Path junitPath;

    @Option(names = "--html", paramLabel = "FILE", description = "Writes an HTML report.")
    @Nullable
    Path htmlPath;

    @Option(
            names = "--from-log",
            paramLabel = "FILE",
            description =
                    "Asks nothing, and creates CASES.yaml from the unhelpful, corrected and failed questions in a log.")
    @Nullable
    Path logPath;

    /** {@code token} is the caller's JWT, if there is one. */
    EvalCommand(ServiceLauncher launcher, @Nullable String token) {
        this.launcher = launcher;
        this.token = token == null || Folding.isBlank(token) ? null : Folding.trim(token);
    }

    @Override
    public Integer call() throws IOException {
        PrintWriter out = spec.commandLine().getOut();
        if (logPath != null) {
            int caseCount = LogCaseExtractor.createCaseFile(logPath, casePath);
            out.println("Wrote " + caseCount + " cases to " + casePath
                    + ". Fill in the expectations, and remove personal data.");
            return ExitStatus.PASSED;
        }

        // Everything is validated before the run uses any tokens.
        validateOptions();
        CaseFile caseFile = CaseFileReader.read(casePath);
        EvalRun baseline = baselinePath == null ? null : EvalRun.read(baselinePath);

        var runner = new EvalRunner(caseFile, runCount, concurrency, out);
        EvalRun run = url == null
                ? launcher.runWithService(service ->
                        runner.run(service.getBean(InProcessService.class).createClientFactory(caseFile, token)))
                : runner.run(new RemoteService(url, token));

        var report = EvalReport.of(caseFile, run, baseline);
        ConsoleReport.print(report, out);
        writeFiles(report);
        return report.findRegressions().isEmpty() ? ExitStatus.PASSED : ExitStatus.FAILED;
    }

    private void validateOptions() {
        if (runCount < 1 || concurrency < 1) {
            throw new CommandException("--runs and --concurrency must be 1 or more.");
        }
        if (recordPath != null && Files.exists(recordPath)) {
            throw new CommandException("--record must name a new file, so that no baseline is lost.");
        }
        List<Path> outputPaths = resolveAll(recordPath, junitPath, htmlPath);
        List<Path> allPaths = resolveAll(recordPath, junitPath, htmlPath, casePath, baselinePath);
        for (Path path : outputPaths) {
            if (Collections.frequency(allPaths, path) > 1) {
                throw new CommandException(path + " is given twice, and would be overwritten.");
            }
            if (Files.isDirectory(path) || !isWritableDirectory(path.getParent())) {
                throw new CommandException(path + " must be a file in an existing, writable directory.");
            }
        }
    }

    private void writeFiles(EvalReport report) throws IOException {
        if (recordPath != null) {
            report.run().write(recordPath);
        }
        if (junitPath != null) {
            Files.writeString(junitPath, JUnitReport.render(report));
        }
        if (htmlPath != null) {
            Files.writeString(htmlPath, HtmlReport.render(report));
        }
    }

    private static boolean isWritableDirectory(@Nullable Path path) {
        return path != null && Files.isDirectory(path) && Files.isWritable(path);
    }

    private static List<Path> resolveAll(@Nullable Path... paths) {
        return Stream.of(paths)
                .filter(Objects::nonNull)
                .map(path -> path.toAbsolutePath().normalize())
                .toList();
    }
}
