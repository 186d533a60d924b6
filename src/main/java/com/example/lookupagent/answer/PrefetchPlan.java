package com.example.lookupagent.answer;

import com.example.lookupagent.conversation.Conversation.LookupReference;
import com.example.lookupagent.tool.Lookup;
import com.example.lookupagent.tool.ToolRegistry;
import com.example.lookupagent.tool.ValidatedToolCall;
import java.util.List;
import java.util.stream.Stream;

/**
 * The lookups to run before the first model request.
 *
 * @param namedCalls the records that the question names
 * @param impliedCalls the records that the page's context names, and what the previous answer found
 * @param cuedCalls the lists whose cue occurs in the question
 */
record PrefetchPlan(
        List<ValidatedToolCall> namedCalls, List<ValidatedToolCall> impliedCalls, List<ValidatedToolCall> cuedCalls) {
    private static final int MAX_CALLS = 8;

    /** A question that certainly names a record gets only the records that it names, and the document searches. */
    static PrefetchPlan create(QuestionState state, ToolRegistry registry) {
        List<ValidatedToolCall> named = findNamedCalls(state, registry);
        boolean namesRecord = !named.stream().allMatch(ValidatedToolCall::isSmallNumber);
        List<ValidatedToolCall> cued = registry.findCuedCalls(
                        state.question.question(), state.caller, /* onlyDocumentSearches= */ namesRecord)
                .limit(MAX_CALLS - named.size())
                .toList();
        if (namesRecord) {
            return new PrefetchPlan(named, List.of(), cued);
        }
        return new PrefetchPlan(named, findImpliedCalls(state, registry, MAX_CALLS - named.size() - cued.size()), cued);
    }

    /** A help desk gets every record that the conversation is about, and no lists or searches. */
    static PrefetchPlan createForHandoff(QuestionState state, ToolRegistry registry) {
        return new PrefetchPlan(
                findNamedCalls(state, registry), findImpliedCalls(state, registry, MAX_CALLS), List.of());
    }

    private static List<ValidatedToolCall> findNamedCalls(QuestionState state, ToolRegistry registry) {
        return registry.findNamedCalls(state.question.question(), state.caller)
                .distinct()
                .limit(MAX_CALLS)
                .toList();
    }

    private static List<ValidatedToolCall> findImpliedCalls(QuestionState state, ToolRegistry registry, int maxCount) {
        List<ValidatedToolCall> pageCalls = Stream.ofNullable(state.question.context())
                .flatMap(context -> registry.findNamedCalls(context, state.caller))
                .distinct()
                .limit(maxCount)
                .toList();
        List<LookupReference> previousLookups = state.conversation.subjects();
        Stream<ValidatedToolCall> repeatedCalls = previousLookups.stream()
                .skip(Math.max(0, previousLookups.size() - (maxCount - pageCalls.size())))
                .flatMap(
                        previous -> registry.tryValidate(previous.tool(), previous.arguments(), state.caller).stream());
        return Stream.concat(pageCalls.stream(), repeatedCalls).toList();
    }

    List<ValidatedToolCall> getCalls() {
        return Stream.of(namedCalls, impliedCalls, cuedCalls)
                .flatMap(List::stream)
                .distinct()
                .toList();
    }

    /** An id that finds nothing may have been misread from the question, but an empty list is an answer. */
    boolean isRelevant(ValidatedToolCall call, Lookup lookup) {
        return switch (lookup) {
            case Lookup.Found _ -> true;
            case Lookup.NotFound _ -> cuedCalls.contains(call);
            case Lookup.Failed _ -> false;
        };
    }
}
