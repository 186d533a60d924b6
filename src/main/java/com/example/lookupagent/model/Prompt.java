package com.example.lookupagent.model;

import com.example.lookupagent.model.Reply.PreviousResponse;
import com.example.lookupagent.model.Reply.ToolCall;
import com.example.lookupagent.tool.ToolSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The input of a model request. A {@link Model} sends the parts that its provider has not stored.
 *
 * @param pseudonym identifies the caller for the provider's abuse detection
 * @param turns the latest earlier turns, for a request that does not chain
 * @param previous the earlier question's response to chain from, or null
 * @param replySchema the JSON Schema of the final reply; null for plain text
 * @param mayStore false if the provider must not store this question's responses, whatever the properties say
 * @param steps what has happened since the question, in order
 */
public record Prompt(
        String instructions,
        List<ToolSpec> tools,
        String pseudonym,
        List<Turn> turns,
        @Nullable PreviousResponse previous,
        String question,
        @Nullable Map<String, Object> replySchema,
        boolean mayStore,
        List<Step> steps) {
    /** An earlier question and its answer, as plain text. Part of the conversation token's format. */
    public record Turn(String question, String answer) {}

    /**
     * A tool call and its result as JSON.
     *
     * @param chainedOutput what a request that chains from {@link #previous} may send instead. It is shorter than {@code
     *     output} if that chain already has the same result
     */
    public record ToolOutput(ToolCall call, String output, String chainedOutput) {
        public ToolOutput(ToolCall call, String output) {
            this(call, output, output);
        }
    }

    /** One step of the tool loop. */
    public sealed interface Step {}

    /** Lookups that the model did not request. Both the calls and their outputs must be sent, as if it had. */
    public record PrefetchedResults(List<ToolOutput> outputs) implements Step {}

    /** A reply from the model. */
    public record ModelReply(Reply reply) implements Step {}

    /** The outputs of tool calls from earlier replies. */
    public record ToolResults(List<ToolOutput> outputs) implements Step {}

    /** A developer message that asks the model to correct an ungrounded answer. */
    public record Correction(String text) implements Step {}

    public Optional<Reply> findLastReply() {
        return steps.reversed().stream()
                .flatMap(step -> step instanceof ModelReply(Reply reply) ? Stream.of(reply) : Stream.empty())
                .findFirst();
    }

    /** Returns the steps that the provider has not seen if it has stored the last reply. */
    public List<Step> getStepsAfterLastReply() {
        return steps.reversed().stream()
                .takeWhile(step -> !(step instanceof ModelReply))
                .toList()
                .reversed();
    }

    public Prompt append(Step... newSteps) {
        return withSteps(Stream.concat(steps.stream(), Stream.of(newSteps)).toList());
    }

    public Prompt withSteps(List<Step> newSteps) {
        return new Prompt(instructions, tools, pseudonym, turns, previous, question, replySchema, mayStore, newSteps);
    }

    /** Returns a prompt that starts a new chain, with these turns as its only history. */
    public Prompt withNewChain(List<Turn> history) {
        return new Prompt(instructions, tools, pseudonym, history, null, question, replySchema, mayStore, steps);
    }
}
