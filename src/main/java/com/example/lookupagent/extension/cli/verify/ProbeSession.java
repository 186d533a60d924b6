package com.example.lookupagent.extension.cli.verify;

import com.example.lookupagent.model.Deadline;
import com.example.lookupagent.model.Model;
import com.example.lookupagent.model.ModelFailure;
import com.example.lookupagent.model.Prompt;
import com.example.lookupagent.model.Receipt;
import com.example.lookupagent.model.Reply;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends the model requests of one run, and sums their receipts, which list the responses to delete. */
final class ProbeSession {
    private final AtomicReference<Receipt> total = new AtomicReference<>(Receipt.NONE);
    private final Duration timeout;

    ProbeSession(Duration timeout) {
        this.timeout = timeout;
    }

    Reply send(Model model, Prompt prompt, @Nullable Consumer<String> reader) {
        try (var deadline = new Deadline(timeout)) {
            Reply reply = model.send(prompt, deadline, reader);
            total.accumulateAndGet(reply.receipt(), Receipt::plus);
            return reply;
        } catch (ModelFailure failure) {
            total.accumulateAndGet(failure.receipt(), Receipt::plus);
            throw failure;
        }
    }

    /** See {@link Model#delete}. */
    boolean delete(Model model, String responseId) {
        try (var deadline = new Deadline(timeout)) {
            return model.delete(responseId, deadline);
        }
    }

    Receipt getReceipt() {
        return Objects.requireNonNull(total.get());
    }
}
