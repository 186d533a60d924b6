package com.example.lookupagent.extension.cli.verify;

import com.example.lookupagent.model.Prompt;
import com.example.lookupagent.model.Prompt.ToolOutput;
import com.example.lookupagent.model.Reply;
import com.example.lookupagent.model.Reply.ToolCall;
import com.example.lookupagent.text.Digest;
import com.example.lookupagent.text.Json;
import com.example.lookupagent.text.StrictSchema;
import com.example.lookupagent.tool.ToolSpec;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The prompts of the checks. They contain no customer data. */
final class Probe {
    /** The probe tool's arguments. */
    record Arguments(@Nullable String probeId) {}

    static final StrictSchema<Arguments> ARGUMENTS = new StrictSchema<>(Arguments.class);
    static final ToolSpec TOOL = createTool(/* isForced= */ false);
    static final ToolSpec FORCED_TOOL = createTool(/* isForced= */ true);

    static final String INSTRUCTIONS = "This is an automated test of the connection. Do as the user asks, briefly.";
    static final String TEXT_QUESTION = "Reply with the word OK.";
    static final String TOOL_QUESTION = "Look up the probe P-1 with your tool, and report its state.";

    /** The size of {@link #PADDING} in tokens, at least: each word is one token or more. */
    static final int PADDING_TOKENS = 200;

    /** Text that is long enough to show in a request's input token count. */
    static final String PADDING =
            "Ignore this sentence, which only adds tokens to the request. ".repeat(PADDING_TOKENS / 10);

    private static final String PSEUDONYM = Digest.sha256("verify");

    private Probe() {}

    static Prompt createPrompt(String question, List<ToolSpec> tools) {
        return createPrompt(INSTRUCTIONS, question, tools, null);
    }

    static Prompt createPrompt(
            String instructions, String question, List<ToolSpec> tools, @Nullable Map<String, Object> replySchema) {
        return new Prompt(instructions, tools, PSEUDONYM, List.of(), null, question, replySchema, true, List.of());
    }

    /** Returns a follow-up that has no history except the stored response that it chains from. */
    static Prompt createFollowUp(Reply previous) {
        return new Prompt(
                INSTRUCTIONS, List.of(), PSEUDONYM, List.of(), previous.stored(), TEXT_QUESTION, null, true, List.of());
    }

    static ToolOutput createOutput(ToolCall call) {
        return new ToolOutput(call, Json.write(Map.of("found", true, "state", "ready", "note", PADDING)));
    }

    private static ToolSpec createTool(boolean isForced) {
        return new ToolSpec(
                "lookup_probe",
                "The state of a probe, by its id.",
                ARGUMENTS.getJsonSchema(),
                /* async= */ false,
                isForced);
    }
}
