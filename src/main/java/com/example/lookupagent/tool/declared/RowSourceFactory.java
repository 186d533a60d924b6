package com.example.lookupagent.tool.declared;

import java.util.Map;
import java.util.Set;

/** Creates the {@link RowSource} of a declared tool at start-up. */
public interface RowSourceFactory {
    /**
     * Names this kind of source.
     *
     * @return the key under a tool that selects it, such as {@code sql}
     */
    String getKey();

    /**
     * Decides whether a tool uses this kind of source.
     *
     * @param prefix the declaration's property prefix
     * @param declaration the tool's properties
     * @return whether the tool has a value under {@link #getKey}
     */
    boolean supports(String prefix, ToolDeclaration declaration);

    /**
     * Declares the kind of tool that this source makes.
     *
     * @return true for a {@linkplain Tool#isDocumentSearch document search}, whose only argument is {@code query}, and whose
     *     columns the source defines
     */
    default boolean isDocumentSearch() {
        return false;
    }
    /**
     * Returns the names of the variables that the declaration's query uses, such as {@code search} and {@code customer}.
     *
     * @param prefix the declaration's property prefix, for error messages
     * @param declaration the tool's properties
     * @throws InvalidPropertyException if the query cannot be parsed
     */
    Set<String> getVariableNames(String prefix, ToolDeclaration declaration);

    /**
     * Creates the source and the reader over it, and validates the query.
     *
     * @param prefix the declaration's property prefix, for error messages
     * @param declaration the tool's properties
     * @param parameterTypes the variables that the query must use, apart from the customer and the tenant
     * @throws InvalidPropertyException if the query is invalid
     */
    RowReader createReader(String prefix, ToolDeclaration declaration, Map<String, ParameterType> parameterTypes);
}
