package com.example.lookupagent.model;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A model's reply: tool calls, or otherwise the text of its answer.
 *
 * @param stored the response that the next request can chain from; null if the provider did not store it
 * @param raw the provider's output, which a request that does not chain sends back
 */
public record Reply(
        String text,
        List<ToolCall> calls,
        String model,
        @Nullable PreviousResponse stored,
        JsonNode raw,
        Receipt receipt) {

    /**
     * A tool call from the model, not validated yet.
     *
     * @param callId the id that the output must refer to: OpenAI's {@code call_id}, never the item's {@code id}
     * @param arguments JSON text
     */
    public record ToolCall(String callId, String name, String arguments, boolean async) {}

    /**
     * The stored response that a follow-up chains from. Part of the conversation token's format.
     *
     * @param requestEffort the reasoning effort that the chain's requests carry
     * @param effort the effort in force, which differs once an update within the chain has changed it
     */
    public record PreviousResponse(
            String responseId,
            String model,
            @Nullable String requestEffort,
            @Nullable String effort) {}

    public Reply with(Receipt other) {
        return new Reply(text, calls, model, stored, raw, other);
    }
}
