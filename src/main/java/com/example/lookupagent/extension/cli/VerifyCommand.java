package com.example.lookupagent.extension.cli;

import com.example.lookupagent.extension.cli.verify.Verifier;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** See docs/verify.md. */
@Command(name = "verify", description = "Checks the provider, the issuer, the store and the sources.")
@SuppressWarnings("NullAway.Init") // picocli sets the annotated field.
final class VerifyCommand implements Callable<Integer> {
    private final ServiceLauncher launcher;

    @Spec
    CommandSpec spec;

    VerifyCommand(ServiceLauncher launcher) {
        this.launcher = launcher;
    }

    @Override
    public Integer call() {
        boolean hasPassed = launcher.runWithService(service ->
                service.getBean(Verifier.class).verify(spec.commandLine().getOut()));
        return hasPassed ? ExitStatus.PASSED : ExitStatus.FAILED;
    }
}
