package com.example.lookupagent.tool;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;

/** The future of a lookup. Cancelling it stops the tool. */
public final class RunningLookup extends CompletableFuture<Lookup> {
    private final LookupExecution execution;

    RunningLookup(LookupExecution execution) {
        this.execution = execution;
    }

    /** Returns whether the lookup is slow because it waits, or has waited, for a connection. It may then end as overload. */
    public boolean isDelayedByQueue() {
        return execution.isDelayedByQueue();
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        boolean isCancelled = super.cancel(mayInterruptIfRunning);
        if (isCancelled) {
            execution.abort(new CancellationException());
        }
        return isCancelled;
    }
}
