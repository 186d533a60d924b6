package com.example.lookupagent.tool.declared;

import com.example.lookupagent.security.Caller;
import com.example.lookupagent.text.Json;
import com.example.lookupagent.tool.Lookup;
import com.example.lookupagent.tool.LookupExecution;
import com.example.lookupagent.tool.Result;
import com.example.lookupagent.tool.Tool;
import com.example.lookupagent.tool.ToolExecutor;
import com.example.lookupagent.tool.ToolRegistry;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;

/** Runs the lookups of a tool's {@code include} key, and adds their results to a record that the caller may see. */
final class IncludedLookups {
    /**
     * One entry of {@code include}.
     *
     * @param field the field that receives the result
     * @param idColumn the column with the target's id, or an array of ids
     */
    record Entry(String field, String idColumn, LookupByIdTool target) {}

    private static final int MAX_IDS = 5;

    private final List<Entry> entries;
    private final ToolRegistry targets;
    private final ToolExecutor executor;

    IncludedLookups(List<Entry> entries, ToolExecutor executor) {
        this.entries = entries;
        this.targets = new ToolRegistry(
                entries.stream().<Tool<?>>map(Entry::target).distinct().toList(), Set.of());
        this.executor = executor;
    }

    /** An included lookup that fails becomes an error object, and the record itself is still returned. */
    Result addTo(Result record, Caller caller) {
        if (entries.isEmpty()) {
            return record;
        }
        ObjectNode fields = (ObjectNode) record.fields();
        // They must time out before the lookup that includes them.
        Duration timeout =
                LookupExecution.current().getRemainingTime().multipliedBy(3).dividedBy(4);
        Map<Entry, List<CompletableFuture<Lookup>>> running = new LinkedHashMap<>();
        try {
            for (Entry entry : entries) {
                running.put(
                        entry,
                        getIds(entry, fields, caller)
                                .map(id -> start(entry.target(), id, caller, timeout))
                                .toList());
            }
            running.forEach((entry, lookups) -> addResults(entry, lookups, fields));
        } finally {
            running.values()
                    .forEach(lookups -> lookups.forEach(lookup -> lookup.cancel(/* mayInterruptIfRunning= */ true)));
        }
        return record;
    }

    /** A tool that the caller is not offered is not run for them through another tool either. */
    private static Stream<JsonNode> getIds(Entry entry, ObjectNode fields, Caller caller) {
        JsonNode value = fields.path(entry.idColumn());
        return (value.isArray() ? value.valueStream() : Stream.of(value))
                .filter(id -> !id.isNull()
                        && !id.asString("").isBlank()
                        && entry.target().isOfferedTo(caller))
                .limit(MAX_IDS);
    }

    private CompletableFuture<Lookup> start(LookupByIdTool target, JsonNode id, Caller caller, Duration timeout) {
        ObjectNode arguments = Json.createObject().set(target.getIdArgumentName(), id);
        // An id that does not match the target's pattern was not looked up, so "not found" would be a guess.
        return targets.tryValidate(target.name(), arguments, caller)
                .<CompletableFuture<Lookup>>map(call -> executor.start(call, timeout))
                .orElseGet(() -> CompletableFuture.completedFuture(new Lookup.Failed(target.name(), arguments)));
    }

    private static void addResults(Entry entry, List<CompletableFuture<Lookup>> lookups, ObjectNode fields) {
        List<JsonNode> results =
                lookups.stream().map(lookup -> awaitResult(entry, lookup)).toList();
        boolean isArray = fields.path(entry.idColumn()).isArray();
        fields.set(entry.field(), toField(results, isArray));
        if (Json.countBytes(fields) > RowReader.MAX_ROWS_BYTES) {
            fields.set(entry.field(), toField(Collections.nCopies(results.size(), createError(entry)), isArray));
        }
    }

    private static JsonNode toField(List<JsonNode> results, boolean isArray) {
        if (isArray) {
            return Json.MAPPER.createArrayNode().addAll(results);
        }
        return results.isEmpty() ? NullNode.getInstance() : results.getFirst();
    }

    private static JsonNode awaitResult(Entry entry, CompletableFuture<Lookup> lookup) {
        try {
            return lookup.get().result();
        } catch (ExecutionException e) {
            return createError(entry); // The target's source is overloaded.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }

    private static JsonNode createError(Entry entry) {
        return new Lookup.Failed(entry.target().name(), Json.createObject()).result();
    }
}
