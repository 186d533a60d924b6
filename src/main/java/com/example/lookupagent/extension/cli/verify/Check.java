package com.example.lookupagent.extension.cli.verify;

import com.example.lookupagent.dependency.CheckResult;
import com.example.lookupagent.error.ProblemException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** A check that has started on a thread of its own. Each is one line of the report. */
record Check(String name, CompletableFuture<CheckResult> result) {
    static Check start(String name, Supplier<CheckResult> action) {
        return new Check(
                name,
                CompletableFuture.supplyAsync(action, Thread::startVirtualThread)
                        .exceptionally(failure -> CheckResult.fail(describeFailure(failure))));
    }

    /** Starts a check that runs only if this one does not fail. */
    Check startDependent(String dependentName, Supplier<CheckResult> action) {
        return start(
                dependentName,
                () -> hasFailed() ? CheckResult.skip("Not checked, because " + name + " failed.") : action.get());
    }

    /** Waits for the result. */
    boolean hasFailed() {
        return result.join().status() == CheckResult.Status.FAIL;
    }

    /** Uses only the service's own error code, never the provider's message. */
    static String describeFailure(Throwable failure) {
        ProblemException problem = ProblemException.from(failure);
        String reason = problem.reason() == null ? "" : " (" + problem.reason() + ")";
        return "Failed with " + problem.code().label() + reason + ".";
    }
}
