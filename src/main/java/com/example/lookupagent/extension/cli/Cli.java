package com.example.lookupagent.extension.cli;

import com.example.lookupagent.CommandLineInterface;
import com.example.lookupagent.error.SanitizedThrowable;
import com.example.lookupagent.extension.cli.support.CommandException;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** Parses the command line, and maps every result to an exit status. */
@Command(
        name = "lookup-agent",
        description = "Without a command, starts the service.",
        scope = ScopeType.INHERIT,
        footer = {
            "",
            "Settings are given as for the service, such as --agent.model.timeout=10s.",
            "Exit status: 0 passed, 1 failed, 2 could not run."
        })
public final class Cli implements CommandLineInterface {
    /** A setting's name has a dot or is in upper case, so that a misspelled option is not mistaken for one. */
    private static final Pattern SETTING = Pattern.compile("(?s)--([^=]*\\.[^=]*|[A-Z][A-Z\\d_]*)(=.*)?");

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Prints this help.")
    boolean isHelpRequested;

    @Override
    public int execute(String... arguments) {
        // The parser never sees the settings, because its error messages quote arguments.
        Map<Boolean, List<String>> argumentsByIsSetting =
                Stream.of(arguments).collect(Collectors.partitioningBy(SETTING.asMatchPredicate()));
        return createCommandLine(
                        new SpringServiceLauncher(argumentsByIsSetting.getOrDefault(true, List.of())),
                        System.getenv("EVAL_TOKEN"))
                .setOut(new PrintWriter(System.out, /* autoFlush= */ true, StandardCharsets.UTF_8))
                .setErr(new PrintWriter(System.err, /* autoFlush= */ true, StandardCharsets.UTF_8))
                .execute(argumentsByIsSetting.getOrDefault(false, List.of()).toArray(String[]::new));
    }

    CommandLine createCommandLine(ServiceLauncher launcher, @Nullable String evalToken) {
        return new CommandLine(this)
                .addSubcommand(new VerifyCommand(launcher))
                .addSubcommand(new EvalCommand(launcher, evalToken))
                .setDefaultValueProvider(Cli::findSystemProperty)
                .setExecutionExceptionHandler(Cli::reportFailure);
    }

    /** The Maven profile has a fixed command line, so -Deval.record=FILE stands for eval's --record=FILE. */
    private static @Nullable String findSystemProperty(ArgSpec argument) {
        return argument instanceof OptionSpec option
                ? System.getProperty(
                        option.command().name() + option.longestName().replace("--", "."))
                : null;
    }

    private static int reportFailure(Exception failure, CommandLine command, ParseResult parseResult) {
        switch (failure) {
            case FileSystemException e ->
                command.getErr()
                        .println("Cannot use " + e.getFile() + ": "
                                + e.getClass().getSimpleName());
            case CommandException _, IOException _ -> command.getErr().println(failure.getMessage());
            default -> SanitizedThrowable.of(failure).printStackTrace(command.getErr());
        }
        return ExitStatus.COULD_NOT_RUN;
    }
}
