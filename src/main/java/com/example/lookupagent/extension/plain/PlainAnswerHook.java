package com.example.lookupagent.extension.plain;

import com.example.lookupagent.answer.Answer.Outcome;
import com.example.lookupagent.answer.Answer.Status;
import com.example.lookupagent.answer.AnswerHook;
import com.example.lookupagent.answer.AnswerText;
import com.example.lookupagent.answer.Lookups;
import com.example.lookupagent.answer.QuestionState;
import com.example.lookupagent.conversation.Conversation;
import com.example.lookupagent.model.Prompt.Turn;
import com.example.lookupagent.security.Caller;
import com.example.lookupagent.text.Folding;
import com.example.lookupagent.text.Json;
import com.example.lookupagent.tool.Lookup;
import com.example.lookupagent.tool.Tool;
import com.example.lookupagent.tool.ToolRegistry;
import com.example.lookupagent.tool.ValidatedToolCall;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.stereotype.Component;

/** Answers a question that matches an {@link Intent} completely. A question with any other word goes to the model. */
@Component
@ConditionalOnBooleanProperty("agent.plain-answers")
class PlainAnswerHook implements AnswerHook {
    private static final int MAX_NAMED_RECORDS = 8;

    /** A longer question is unlikely to match, so the patterns are not run on it. */
    private static final int MAX_QUESTION_LENGTH = 200;

    /** An intent that matches a question, with the calls that answer it. */
    private record IntentMatch(Intent intent, List<ValidatedToolCall> calls) {}

    private final IntentRegistry intentRegistry;
    private final ToolRegistry toolRegistry;
    private final Counter answerCounter;

    PlainAnswerHook(IntentRegistry intentRegistry, ToolRegistry toolRegistry, MeterRegistry meters) {
        this.intentRegistry = intentRegistry;
        this.toolRegistry = toolRegistry;
        this.answerCounter = meters.counter("agent.plain.answers");
    }

    @Override
    public Optional<AnswerText> answerWithoutModel(String question, QuestionState state, Lookups lookups) {
        Optional<AnswerText> answer = findMatch(question, state)
                .flatMap(match ->
                        lookups.answerFrom(match.calls(), results -> renderAnswer(match, results, state.caller)));
        answer.ifPresent(_ -> answerCounter.increment());
        return answer;
    }

    /** Returns empty unless the intents of exactly one tool match the question. */
    private Optional<IntentMatch> findMatch(String question, QuestionState state) {
        Caller caller = state.caller;
        Conversation conversation = state.conversation;
        String normalizedQuestion = Language.normalize(question);
        if (normalizedQuestion.length() > MAX_QUESTION_LENGTH) {
            return Optional.empty();
        }
        List<ValidatedToolCall> namedCalls =
                toolRegistry.findNamedCalls(question, caller).distinct().toList();
        boolean isList = namedCalls.isEmpty();

        if (namedCalls.size() > MAX_NAMED_RECORDS || (isList && hasImpliedRecord(state))) {
            return Optional.empty();
        }
        // A record name alone has no language, so the earlier questions are included.
        String allQuestions =
                question + conversation.turns().stream().map(Turn::question).collect(Collectors.joining());
        Map<String, IntentMatch> matchesByTool = new HashMap<>();
        for (Intent intent : intentRegistry.getIntentsByPreference(allQuestions)) {
            String tool = intent.tool().name();
            List<ValidatedToolCall> namedCallsOfTool =
                    namedCalls.stream().filter(call -> call.tool().equals(tool)).toList();
            List<ValidatedToolCall> calls = isList
                    ? toolRegistry.tryValidate(tool, Json.createObject(), caller).stream()
                            .toList()
                    : namedCallsOfTool;
            if (!calls.isEmpty()
                    && !matchesByTool.containsKey(tool)
                    && intent.matches(Intent.removeRecordNames(normalizedQuestion, namedCallsOfTool), isList)) {
                matchesByTool.put(tool, new IntentMatch(intent, calls));
            }
        }
        return matchesByTool.size() == 1 ? matchesByTool.values().stream().findAny() : Optional.empty();
    }

    /** "My order" may refer to the record of an earlier turn, or to the one that the page shows. */
    private boolean hasImpliedRecord(QuestionState state) {
        String context = state.question.context();
        return state.conversation.questions() > 0
                || (context != null
                        && toolRegistry
                                .findNamedCalls(context, state.caller)
                                .findAny()
                                .isPresent());
    }

    /** Returns empty unless every lookup can be rendered. */
    private Optional<AnswerText> renderAnswer(IntentMatch match, List<Lookup> lookups, Caller caller) {
        List<String> texts = lookups.stream()
                .filter(lookup -> lookup instanceof Lookup.Found || isAbsenceCertain(lookup, match, caller))
                .flatMap(lookup -> match
                        .intent()
                        .template()
                        .render(lookup)
                        .filter(text -> lookups.size() == 1 || containsRecordName(text, lookup))
                        .stream())
                .toList();
        if (texts.size() < lookups.size()) {
            return Optional.empty();
        }
        String answer = match.intent().language().joinSentences(texts.stream().distinct());
        Status status = lookups.stream().anyMatch(Lookup.Found.class::isInstance) ? Status.FOUND : Status.NOT_FOUND;
        return Optional.of(new AnswerText(Outcome.ANSWERED, answer, status, AnswerText.NO_MODEL, null));
    }

    /** Returns whether a lookup that found nothing proves that the caller has no such record. */
    private boolean isAbsenceCertain(Lookup lookup, IntentMatch match, Caller caller) {
        Tool<?> tool = match.intent().tool();
        // A name may have been misread: neither the 2024 of "my 2024 orders" nor the word DELIVERED is an id.
        boolean hasDigit = Lookup.getRecordName(lookup.arguments()).chars().anyMatch(Character::isDigit);
        boolean isExactId = tool.facts().hasExactIds()
                && hasDigit
                && match.calls().stream().noneMatch(ValidatedToolCall::isSmallNumber);
        return (lookup.hasRows() || isExactId)
                && toolRegistry.getTools().stream()
                        .filter(other -> !other.name().equals(tool.name()) && other.isOfferedTo(caller))
                        .filter(other -> !other.isDocumentSearch())
                        .noneMatch(other -> mayReturnRecord(other, tool, lookup));
    }

    /** A guest, for example, sees their order only through another tool. */
    private static boolean mayReturnRecord(Tool<?> other, Tool<?> tool, Lookup lookup) {
        Tool.Facts facts = other.facts();
        if (facts.hasExactIds()) {
            return !lookup.hasRows()
                    && !other.named(Lookup.getRecordName(lookup.arguments())).isEmpty();
        }
        boolean hasOtherFields = !facts.fields().isEmpty()
                && Collections.disjoint(facts.fields(), tool.facts().fields());
        return other.returnsRows() || !hasOtherFields;
    }

    /** In an answer about several records, a value could otherwise be attributed to the wrong record. */
    private static boolean containsRecordName(String text, Lookup lookup) {
        return Folding.key(text).contains(Folding.key(Lookup.getRecordName(lookup.arguments())));
    }
}
