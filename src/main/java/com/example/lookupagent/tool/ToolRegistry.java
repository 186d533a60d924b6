package com.example.lookupagent.tool;

import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.error.InvalidPropertyException;
import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.security.Caller;
import com.example.lookupagent.text.ArgumentSchema;
import com.example.lookupagent.text.Json;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.springframework.util.Assert;
import tools.jackson.databind.JsonNode;

/** The whitelist of tools. Every call is authorized and validated here, whether it comes from the model or from prefetch. */
public class ToolRegistry {
    /** Sorted, so that all replicas offer the tools in the same order and share the prompt cache. */
    private final SortedMap<String, Tool<?>> tools = new TreeMap<>();

    private final Set<String> asyncToolNames;

    public ToolRegistry(List<Tool<?>> tools, Set<String> asyncToolNames) {
        for (Tool<?> tool : tools) {
            Assert.state(
                    tool.name().matches("[\\w-]{1,64}"),
                    () -> "The tool name " + tool.name() + " must match [\\w-]{1,64}");
            Assert.state(this.tools.put(tool.name(), tool) == null, () -> "Two tools are named " + tool.name());
        }
        Set<String> names = this.tools.keySet();
        InvalidPropertyException.check(
                names.containsAll(asyncToolNames), "agent.tools.async", "may name only " + names + ".");
        this.asyncToolNames = asyncToolNames;
    }

    /** Returns the prefix of a tool's properties: {@code agent.tools.lookup-order} for {@code lookup_order}. */
    public static String getPropertyPrefix(String toolName) {
        boolean isValid = toolName.matches("\\p{Alnum}[\\w-]{0,63}");
        InvalidPropertyException.check(
                isValid, "agent.tools." + toolName, "must have a name of up to 64 letters, digits and dashes.");
        return "agent.tools." + toolName.replace('_', '-').toLowerCase(Locale.ROOT);
    }

    public List<Tool<?>> getTools() {
        return List.copyOf(tools.values());
    }

    /** Returns the names of the tools that the model need not wait for. */
    public Set<String> getAsyncToolNames() {
        return asyncToolNames;
    }

    /** See {@link Tool#isDocumentSearch}. */
    public boolean isDocumentSearch(String toolName) {
        Tool<?> tool = tools.get(toolName);
        return tool != null && tool.isDocumentSearch();
    }

    /** Returns the lookups without the arguments of document searches, which may contain the question. */
    public List<Lookup> redactQueries(List<Lookup> lookups) {
        return lookups.stream()
                .map(lookup -> isDocumentSearch(lookup.tool())
                        ? Lookup.fromJson(lookup.tool(), Json.createObject(), lookup.result())
                        : lookup)
                .toList();
    }

    public List<ToolSpec> getOfferedTools(Caller caller) {
        return streamOfferedTools(caller).map(this::toSpec).toList();
    }

    /** Returns the definition of every tool, whoever it is offered to. */
    public List<ToolSpec> getAllToolSpecs() {
        return tools.values().stream().map(this::toSpec).toList();
    }

    private ToolSpec toSpec(Tool<?> tool) {
        return new ToolSpec(
                tool.name(),
                tool.description(),
                tool.arguments().getJsonSchema(),
                asyncToolNames.contains(tool.name()));
    }

    /** Returns the validated call, or throws {@code tool_not_allowed} or {@code tool_arguments_invalid}. */
    public ValidatedToolCall validate(String toolName, JsonNode arguments, Caller caller) {
        Tool<?> tool = tools.get(toolName);
        if (tool == null || !tool.isOfferedTo(caller)) {
            throw new ProblemException(ErrorCode.TOOL_NOT_ALLOWED);
        }
        try {
            return ValidatedToolCall.of(tool, arguments, caller);
        } catch (ArgumentSchema.ViolationException e) {
            String detail = "The arguments do not match the schema of " + toolName + ". " + e.getMessage();
            throw new ProblemException(ErrorCode.TOOL_ARGUMENTS_INVALID, detail);
        }
    }

    /** Like {@link #validate}, for a call that the service makes itself. Returns empty instead of throwing. */
    public Optional<ValidatedToolCall> tryValidate(String toolName, Object arguments, Caller caller) {
        try {
            return Optional.of(validate(toolName, Json.MAPPER.valueToTree(arguments), caller));
        } catch (ProblemException e) {
            return Optional.empty();
        }
    }

    /** Returns a call for each record that the question names. See {@link Tool#named}. */
    public Stream<ValidatedToolCall> findNamedCalls(String question, Caller caller) {
        return findCalls(tool -> tool.named(question), caller);
    }

    /** Returns a call for each list whose cue occurs in the question. See {@link Tool#cued}. */
    public Stream<ValidatedToolCall> findCuedCalls(String question, Caller caller) {
        return findCuedCalls(question, caller, /* onlyDocumentSearches= */ false);
    }

    public Stream<ValidatedToolCall> findCuedCalls(String question, Caller caller, boolean onlyDocumentSearches) {
        return findCalls(
                tool -> onlyDocumentSearches && !tool.isDocumentSearch() ? List.of() : tool.cued(question), caller);
    }

    private Stream<ValidatedToolCall> findCalls(Function<Tool<?>, List<?>> argumentFinder, Caller caller) {
        return streamOfferedTools(caller)
                .flatMap(tool -> argumentFinder.apply(tool).stream()
                        .flatMap(arguments -> tryValidate(tool.name(), arguments, caller).stream()));
    }

    private Stream<Tool<?>> streamOfferedTools(Caller caller) {
        return tools.values().stream().filter(tool -> tool.isOfferedTo(caller));
    }
}
