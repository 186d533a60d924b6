package com.example.lookupagent.extension.demo;

import com.example.lookupagent.text.Json;
import com.example.lookupagent.tool.Lookup;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** The latest question in a chain of Responses API requests, with its lookups. */
record OfflineTurn(String question, List<Lookup> lookups) {
    static final OfflineTurn NONE = new OfflineTurn("", List.of());

    /** The service appends the page's context to the question. */
    private static final Pattern CONTEXT_SUFFIX = Pattern.compile("\n\n\\[The page shows: .*]\\z");

    /** Returns the latest turn after a request's {@code input} items, which start a new question or continue this one. */
    OfflineTurn applyInput(JsonNode input) {
        String latestQuestion = question;
        List<Lookup> latestLookups = new ArrayList<>(lookups);
        Map<String, JsonNode> callsById = new HashMap<>();
        for (JsonNode item : input) {
            String callId = item.path("call_id").stringValue("");
            if (item.path("role").stringValue("").equals("user")) {
                latestQuestion = CONTEXT_SUFFIX
                        .matcher(item.path("content").stringValue(""))
                        .replaceFirst("");
                latestLookups.clear();
            } else if (item.has("arguments")) {
                callsById.put(callId, item);
            } else if (callsById.containsKey(callId)) {
                latestLookups.add(parseLookup(callsById.get(callId), item));
            }
        }
        return new OfflineTurn(latestQuestion, latestLookups);
    }

    /** A chained request omits the rows of a result that the previous turn already had, and marks it {@code unchanged}. */
    private Lookup parseLookup(JsonNode call, JsonNode output) {
        String tool = call.path("name").stringValue();
        JsonNode arguments = Json.parse(call.path("arguments").stringValue());
        JsonNode result = Json.parse(output.path("output").stringValue());
        return lookups.stream()
                .filter(previous -> result.has("unchanged")
                        && previous.tool().equals(tool)
                        && previous.arguments().equals(arguments))
                .findFirst()
                .orElseGet(() -> Lookup.fromJson(tool, arguments, result));
    }
}
