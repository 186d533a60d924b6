package com.example.lookupagent.extension.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.support.RunningService;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.function.Function;
import org.springframework.context.ApplicationContext;

/** The exit status of a command, and its standard output and error. */
record CommandResult(int status, String output) {
    /** Runs a command in this JVM against a running service, which may be null if the command needs none. */
    static CommandResult run(RunningService service, String evalToken, String... arguments) {
        var launcher = new ServiceLauncher() {
            @Override
            public <T> T runWithService(Function<ApplicationContext, T> action) {
                return action.apply(service.context());
            }
        };
        var output = new StringWriter();
        var writer = new PrintWriter(output, /* autoFlush= */ true);
        int status = new Cli()
                .createCommandLine(launcher, evalToken)
                .setOut(writer)
                .setErr(writer)
                .execute(arguments);
        return new CommandResult(status, output.toString());
    }

    CommandResult assertStatus(int expectedStatus) {
        assertThat(status).as(output).isEqualTo(expectedStatus);
        return this;
    }
}
