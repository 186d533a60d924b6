package com.example.lookupagent.tool;

import com.example.lookupagent.security.Caller;
import com.example.lookupagent.text.Json;
import tools.jackson.databind.JsonNode;

/** A tool call that {@link ToolRegistry} has authorized and validated. Equal calls have the same result. */
public record ValidatedToolCall(String tool, JsonNode arguments, Binding<?> binding) {
    /** Package-private, so that only the registry can create a call and only the executor can run it. */
    record Binding<A>(Tool<A> tool, A arguments, Caller caller) {
        Result run() {
            return tool.run(arguments, caller);
        }
    }

    /** Throws {@link ArgumentSchema.ViolationException} if the arguments do not match the tool's schema. */
    static <A> ValidatedToolCall of(Tool<A> tool, JsonNode arguments, Caller caller) {
        A parsed = tool.arguments().parse(arguments);
        JsonNode normalized = Json.toJavaScriptSafe(Json.MAPPER.valueToTree(parsed));
        return new ValidatedToolCall(tool.name(), normalized, new Binding<>(tool, parsed, caller));
    }

    /** Returns whether the only argument has under five digits, so that a question may have meant a year or an amount. */
    public boolean isSmallNumber() {
        return arguments.size() == 1 && arguments.iterator().next().asString("").matches("#?\\d{1,4}");
    }
}
