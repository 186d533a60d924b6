package com.example.lookupagent.answer;

import com.example.lookupagent.audit.AuditLog;
import com.example.lookupagent.audit.QuestionAuditEvent;
import com.example.lookupagent.audit.QuestionAuditEvent.Outcome;
import com.example.lookupagent.conversation.Conversation;
import com.example.lookupagent.conversation.Conversation.LookupReference;
import com.example.lookupagent.conversation.ConversationTokenCodec;
import com.example.lookupagent.conversation.ResponseDeleter;
import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.limits.LimitProperties;
import com.example.lookupagent.limits.LoadShedder;
import com.example.lookupagent.limits.QuotaService;
import com.example.lookupagent.limits.QuotaService.BudgetStatus;
import com.example.lookupagent.model.Deadline;
import com.example.lookupagent.model.Model;
import com.example.lookupagent.model.Prompt.Turn;
import com.example.lookupagent.model.ResilientModelFactory;
import com.example.lookupagent.security.Caller;
import com.example.lookupagent.tool.Lookup;
import com.example.lookupagent.tool.ToolRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.stereotype.Service;

/** Processes a question from admission to its audit line. */
@Service
public class AnswerService {
    /** What the caller asks for. */
    private enum RequestType {
        ANSWER,
        HANDOFF
    }

    private final AuditLog auditLog;
    private final Redactor redactor;
    private final LoadShedder loadShedder;
    private final QuotaService quotaService;
    private final LimitProperties limits;
    private final ConversationTokenCodec tokenCodec;
    private final Model model;
    private final ToolRegistry toolRegistry;
    private final LookupsFactory lookupsFactory;
    private final ToolLoop toolLoop;
    private final HandoffCoordinator handoffCoordinator;
    private final ResponseDeleter responseDeleter;
    private final List<AnswerHook> hooks;
    private final Clock clock;

    AnswerService(
            AuditLog auditLog,
            Redactor redactor,
            LoadShedder loadShedder,
            QuotaService quotaService,
            LimitProperties limits,
            ConversationTokenCodec tokenCodec,
            @Qualifier(ResilientModelFactory.MODEL) Model model,
            ToolRegistry toolRegistry,
            LookupsFactory lookupsFactory,
            ToolLoop toolLoop,
            HandoffCoordinator handoffCoordinator,
            ResponseDeleter responseDeleter,
            List<AnswerHook> hooks,
            Clock clock) {
        this.auditLog = auditLog;
        this.redactor = redactor;
        this.loadShedder = loadShedder;
        this.quotaService = quotaService;
        this.limits = limits;
        this.tokenCodec = tokenCodec;
        this.model = model;
        this.toolRegistry = toolRegistry;
        this.lookupsFactory = lookupsFactory;
        this.toolLoop = toolLoop;
        this.handoffCoordinator = handoffCoordinator;
        this.responseDeleter = responseDeleter;
        this.hooks = hooks;
        this.clock = clock;
    }

    /**
     * Answers a question, blocking until it has completed. It writes one audit line whatever the outcome.
     *
     * @param question the request body
     * @param caller the authenticated caller
     * @param listener receives the progress
     * @return the answer, with a new conversation token
     * @throws ProblemException for every failure
     */
    public Answer answer(Question question, Caller caller, AnswerListener listener) {
        return auditLog.recordQuestion(
                caller, event -> processQuestion(RequestType.ANSWER, question, caller, listener, event));
    }

    /** Like {@link #answer}, but passes the question to the {@link HandoffHandler}, which must exist. It calls no model. */
    public Answer requestHandoff(Question question, Caller caller) {
        return auditLog.recordQuestion(
                caller, event -> processQuestion(RequestType.HANDOFF, question, caller, _ -> {}, event));
    }

    private Answer processQuestion(
            RequestType type, Question question, Caller caller, AnswerListener listener, QuestionAuditEvent event) {
        question.validate(limits.questionLength());
        // Load shedding comes first, so that a question that is shed does not count against the rate limit.
        try (LoadShedder.Permit permit = loadShedder.acquirePermit(question.estimateBytes());
                var deadline = new Deadline(limits.deadline())) {
            BudgetStatus budget = quotaService.admitQuestion(caller);
            QuestionState state = createState(type, redactor.redact(question, caller), caller, deadline);
            hooks.forEach(hook -> hook.admit(state));

            Lookups lookups = lookupsFactory.createLookups(state, permit, listener);
            try {
                AnswerText text = switch (type) {
                    case ANSWER -> generateText(state, budget, lookups, listener);
                    case HANDOFF -> handOff(state, lookups);
                };
                deadline.check();
                Answer answer = createAnswer(text, state, lookups.getCompletedLookups());
                recordAnswer(state, answer, event);
                return answer;
            } catch (RuntimeException | Error e) {
                var failure = new QuestionResult.Failed(ProblemException.from(e), lookups.getCompletedLookups());
                recordFailure(state, failure, event);
                // No token contains these ids, so the caller could never request their deletion.
                responseDeleter.scheduleDeletion(state.receipt().storedIds());
                throw new AnswerFailedException(
                        failure.problem(), state.receipt().usage(), toolRegistry.redactQueries(failure.lookups()));
            } finally {
                lookups.cancelRunning();
                quotaService.recordUsage(caller, state.receipt().tokens());
                hooks.forEach(hook -> hook.settle(state));
            }
        }
    }

    private QuestionState createState(RequestType type, Question question, Caller caller, Deadline deadline) {
        Instant now = clock.instant();
        Conversation conversation =
                tokenCodec.decode(question.conversation(), caller, /* allowsFull= */ type == RequestType.HANDOFF);
        return new QuestionState(question, caller, conversation.start(now), now, deadline, model);
    }

    private AnswerText handOff(QuestionState state, Lookups lookups) {
        state.setHandoffReason("The customer asked for a person.");
        return handoffCoordinator.completeEscalation(AnswerText.requestHandoff(AnswerText.NO_MODEL), state, lookups);
    }

    /** Answers without the model if a hook can, even when a budget is exhausted. */
    private AnswerText generateText(
            QuestionState state, BudgetStatus budget, Lookups lookups, AnswerListener listener) {
        Optional<AnswerText> hookAnswer = hooks.stream()
                .flatMap(hook -> hook.answerWithoutModel(state.question.question(), state, lookups).stream())
                .findFirst();
        if (hookAnswer.isEmpty() && budget instanceof BudgetStatus.Exhausted(Duration timeUntilReset)) {
            throw ProblemException.retryAfter(ErrorCode.BUDGET_EXHAUSTED, timeUntilReset);
        }
        listener.onAdmitted(state.deadline);
        // The model's JSON is not for the user, so a structured answer is sent only when it is complete.
        var streamedText =
                new StreamedText(listener, listener.isStreaming() && !state.question.requiresStructuredAnswer());
        AnswerText generated = hookAnswer.orElseGet(() -> toolLoop.generateAnswer(state, lookups, streamedText));
        AnswerText answer = handoffCoordinator.completeEscalation(generated, state, lookups);
        streamedText.finish(answer.text());
        return answer;
    }

    private Answer createAnswer(AnswerText text, QuestionState state, List<Lookup> lookups) {
        List<LookupReference> foundLookups = lookups.stream()
                .filter(lookup -> lookup instanceof Lookup.Found && !toolRegistry.isDocumentSearch(lookup.tool()))
                .map(LookupReference::of)
                .toList();
        var turn = new Turn(state.question.question(), text.text());
        Conversation conversation = state.conversation.addTurn(
                turn, state.receipt().storedIds(), text.stored(), foundLookups, state.arrived);
        return new Answer(
                text.outcome(),
                text.text(),
                state.question.requiresStructuredAnswer() ? text.status() : null,
                lookups,
                tokenCodec.encode(conversation, state.caller),
                text.model(),
                state.findCalledEndpoint().map(Model.Endpoint::api).orElse(AnswerText.NO_MODEL),
                state.receipt().usage(),
                auditLog.getTraceId());
    }

    private void recordAnswer(QuestionState state, Answer answer, QuestionAuditEvent event) {
        state.setResult(new QuestionResult.Answered(answer));
        event.setOutcome(
                switch (answer.outcome()) {
                    case ANSWERED -> Outcome.ANSWERED;
                    case HOLD -> Outcome.HOLD;
                    case ESCALATE -> Outcome.ESCALATE;
                });
        if (answer.status() != null) {
            event.setStructuredStatus(answer.status().label());
        }
        recordDetails(state, answer.lookups(), answer.model(), event);
    }

    private void recordFailure(QuestionState state, QuestionResult.Failed failure, QuestionAuditEvent event) {
        state.setResult(failure);
        event.setOutcome(state.deadline.isCancelled() ? Outcome.ABANDONED : Outcome.ERROR);
        String modelName = state.findCalledEndpoint().map(Model.Endpoint::model).orElse(AnswerText.NO_MODEL);
        recordDetails(state, failure.lookups(), modelName, event);
    }

    private void recordDetails(QuestionState state, List<Lookup> lookups, String modelName, QuestionAuditEvent event) {
        String conversationId = Objects.requireNonNull(state.conversation.id());
        event.setLookups(toolRegistry.redactQueries(lookups));
        event.setReceipt(state.receipt());
        event.setDetails(new QuestionAuditEvent.Details(
                conversationId, modelName, List.copyOf(state.violationKinds), state.auditFields));
    }
}
