package com.example.lookupagent.api;

import com.example.lookupagent.tool.Lookup;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.Map;

/** The JSON form of every {@link Lookup}. springdoc would describe the sealed interface as a choice of three schemas. */
@Schema(
        name = "Lookup",
        requiredProperties = {"tool", "arguments", "result"})
record LookupSchema(
        String tool,
        Map<String, Object> arguments,

        @Schema(description = "`found` and the tool's fields, or else `error`.")
        Map<String, Object> result) {}
