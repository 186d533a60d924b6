package com.example.lookupagent.answer;

import com.example.lookupagent.conversation.Conversation;
import com.example.lookupagent.model.Deadline;
import com.example.lookupagent.model.Model;
import com.example.lookupagent.model.ModelFailure;
import com.example.lookupagent.model.Prompt;
import com.example.lookupagent.model.Receipt;
import com.example.lookupagent.model.Reply;
import com.example.lookupagent.security.Caller;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The context of one question while it is processed. Only the question's own thread uses it. */
public final class QuestionState {
    /** The request, after redaction. */
    public final Question question;

    public final Caller caller;

    /** The conversation before this question. */
    public final Conversation conversation;

    /** When the question arrived. */
    public final Instant arrived;

    final Deadline deadline;

    /** The answers that failed grounding. */
    final List<String> rejectedAnswers = new ArrayList<>();

    final Set<String> violationKinds = new TreeSet<>();

    final Map<String, String> auditFields = new LinkedHashMap<>();

    private String handoffReason = "The service escalated the question.";
    private @Nullable QuestionResult result;
    private boolean mayStore = true;
    private Model model;
    private Receipt receipt = Receipt.NONE;
    private Model.@Nullable Endpoint lastCalledEndpoint;

    QuestionState(
            Question question,
            Caller caller,
            Conversation conversation,
            Instant arrived,
            Deadline deadline,
            Model model) {
        this.question = question;
        this.caller = caller;
        this.conversation = conversation;
        this.arrived = arrived;
        this.deadline = deadline;
        this.model = model;
    }

    /** Makes a model request for this question, and adds its receipt to the total whether or not it succeeds. */
    public Reply ask(Model target, Prompt prompt, @Nullable Consumer<String> reader) {
        try {
            Reply reply = target.send(prompt, deadline, reader);
            addReceipt(target, reply.receipt());
            return reply;
        } catch (ModelFailure failure) {
            addReceipt(target, failure.receipt());
            throw failure;
        }
    }

    /** Replaces the model that the tool loop uses for this question. */
    public void useModel(Model replacement) {
        model = replacement;
    }

    /** Prevents the provider from storing this question's responses. */
    public void storeNothing() {
        mayStore = false;
    }

    /** Returns the sum over all model requests so far. */
    public Receipt receipt() {
        return receipt;
    }

    /** Adds a field to the question's audit line. The value must not contain the user's text. */
    public void addAuditField(String name, String value) {
        auditFields.put(name, value);
    }

    public String getHandoffReason() {
        return handoffReason;
    }

    /** Sets the reason that the help desk receives if the outcome is {@code escalate}. */
    public void setHandoffReason(String reason) {
        handoffReason = reason;
    }

    /** Returns how the question has ended. It is available in {@link AnswerHook#settle}, and throws before that. */
    public QuestionResult getResult() {
        return Objects.requireNonNull(result, "The question has not ended");
    }

    void setResult(QuestionResult result) {
        this.result = result;
    }

    Model getModel() {
        return model;
    }

    boolean mayStore() {
        return mayStore;
    }

    /** Returns the endpoint that received the latest request, or empty if none was made. */
    Optional<Model.Endpoint> findCalledEndpoint() {
        return Optional.ofNullable(lastCalledEndpoint);
    }

    private void addReceipt(Model target, Receipt additional) {
        receipt = receipt.plus(additional);
        if (additional.usage().modelCalls() > 0) {
            lastCalledEndpoint = target.endpoint();
        }
    }
}
