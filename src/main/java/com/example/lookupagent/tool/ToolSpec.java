package com.example.lookupagent.tool;

import java.util.Map;

/**
 * The definition of a tool that is sent to the model.
 *
 * @param parameters a strict JSON schema
 * @param async whether the model may continue before it has the output
 * @param isForced whether the reply must be a tool call. The tool loop never sets this
 */
public record ToolSpec(
        String name, String description, Map<String, Object> parameters, boolean async, boolean isForced) {
    public ToolSpec(String name, String description, Map<String, Object> parameters, boolean async) {
        this(name, description, parameters, async, /* isForced= */ false);
    }
}
