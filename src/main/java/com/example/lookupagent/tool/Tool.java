package com.example.lookupagent.tool;

import com.example.lookupagent.security.Caller;
import com.example.lookupagent.text.ArgumentSchema;
import com.example.lookupagent.text.StrictSchema;
import java.util.List;

/**
 * A read-only lookup that the model may call. Every bean of this type is on the whitelist. A tool that needs only SQL can
 * be declared in YAML instead.
 *
 * @param <A> the arguments, usually a record that normalizes its strings in its constructor
 */
public abstract class Tool<A> {
    private final String name;
    private final String description;
    private final ArgumentSchema<? extends A> arguments;

    /**
     * Creates a tool whose JSON Schema is derived from a record.
     *
     * @param name up to 64 letters, digits, underscores and dashes
     * @param description tells the model what the tool is for
     * @param arguments a flat record, with Bean Validation constraints
     */
    protected Tool(String name, String description, Class<? extends A> arguments) {
        this(name, description, new StrictSchema<>(arguments));
    }

    protected Tool(String name, String description, ArgumentSchema<? extends A> arguments) {
        this.name = name;
        this.description = description;
        this.arguments = arguments;
    }

    public String name() {
        return name;
    }

    public String description() {
        return description;
    }

    public ArgumentSchema<? extends A> arguments() {
        return arguments;
    }

    /**
     * Decides who may use the tool. It has no default, so that no tool is public by accident.
     *
     * @param caller the authenticated caller
     * @return whether the model is offered the tool for this caller
     */
    public abstract boolean isOfferedTo(Caller caller);

    /**
     * Runs the lookup. The thread is interrupted at {@code agent.limits.lookup-timeout}, or when the question ends.
     *
     * @param arguments the validated arguments
     * @param caller the authenticated caller
     * @return the record, or {@link Result#NOT_FOUND} both for a missing record and for one that the caller may not see
     * @throws RuntimeException if the lookup fails; the exception is logged without its message
     */
    public abstract Result run(A arguments, Caller caller);

    /**
     * Finds the records that a question names unambiguously. They are prefetched before the first model request.
     *
     * @param question the user's text
     * @return the arguments of one lookup for each record
     */
    public List<A> named(String question) {
        return List.of();
    }

    /**
     * Chooses what to prefetch for a question that names no record.
     *
     * @param question the user's text
     * @return the arguments of each lookup, or none if the question is not about this tool's records
     */
    public List<A> cued(String question) {
        return List.of();
    }

    /**
     * Lists the statuses for grounding, in the order that a record goes through them.
     *
     * @return for each status, the value of the field {@code status} followed by its synonyms
     */
    public List<List<String>> statusWords() {
        return List.of();
    }

    /**
     * Lists the fields that an answer must quote verbatim when it mentions a record.
     *
     * @return the names of fields in the result
     */
    public List<String> quotedFields() {
        return List.of();
    }

    /**
     * Declares the form of the result.
     *
     * @return whether it is a list of records under {@code rows}
     */
    public boolean returnsRows() {
        return false;
    }

    /**
     * Declares that the tool searches documents, such as help pages, and returns no records. Its {@link #cued} lookups are
     * prefetched even if the question names a record, and are not repeated for a follow-up. Its arguments may be the question,
     * so they stay out of the audit log and of errors. Its text is evidence for literals, but never for a record's status.
     *
     * @return whether the result's {@code rows} are sections of documents
     */
    public boolean isDocumentSearch() {
        return false;
    }

    /**
     * Describes the tool for the OpenAPI description and for extensions. It grants no access.
     *
     * @return the tool's metadata
     */
    public Facts facts() {
        return new Facts(List.of(), List.of(), false);
    }

    /**
     * A tool's metadata.
     *
     * @param fields the fields of a record that the tool returns
     * @param scopes the scopes that affect what it returns
     * @param hasExactIds whether {@link #named} returns exact ids, so that "not found" is a reliable answer
     */
    public record Facts(List<String> fields, List<String> scopes, boolean hasExactIds) {}
}
