package com.example.lookupagent.grounding;

import com.example.lookupagent.tool.Lookup;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Validates answers against their lookups, for one set of tools. It does not call a model. */
public final class GroundingValidator {
    private final StatusCatalog statusCatalog;
    private final Map<String, List<String>> quotedFieldsByTool;
    private final Set<String> documentTools;

    /**
     * Creates a validator.
     *
     * @param statusWordsByTool each tool's {@code status-words}, by tool name
     * @param quotedFieldsByTool each tool's {@code quote} columns, by tool name
     * @param documentTools the names of the tools that search documents
     */
    public GroundingValidator(
            Map<String, List<List<String>>> statusWordsByTool,
            Map<String, List<String>> quotedFieldsByTool,
            Set<String> documentTools) {
        this.documentTools = documentTools;
        this.statusCatalog = new StatusCatalog(statusWordsByTool);
        this.quotedFieldsByTool = quotedFieldsByTool;
    }

    /**
     * Starts the validation of one answer.
     *
     * @param lookups the lookups that the answer is based on
     * @param context other strings whose literals the answer may repeat, such as the question
     * @return a stateful validator for that answer
     */
    public StreamingValidator createValidator(List<Lookup> lookups, Supplier<Stream<String>> context) {
        return new StreamingValidator(() -> new SentenceValidator(collectEvidence(lookups, context), statusCatalog));
    }

    private Evidence collectEvidence(List<Lookup> lookups, Supplier<Stream<String>> context) {
        var documents = new DocumentEvidence(
                lookups.stream().filter(this::isDocumentSearch).toList());
        List<Lookup> recordLookups =
                lookups.stream().filter(lookup -> !isDocumentSearch(lookup)).toList();
        return new Evidence(recordLookups, documents, quotedFieldsByTool, statusCatalog, context);
    }

    private boolean isDocumentSearch(Lookup lookup) {
        return documentTools.contains(lookup.tool());
    }

    /**
     * Validates the field {@code status} of a structured answer.
     *
     * @param claimsFound whether it is {@code found}, as opposed to {@code not_found}
     * @param lookups the lookups that the answer is based on
     * @return a violation if no lookup had that outcome
     */
    public Optional<Violation> validateStructuredStatus(boolean claimsFound, List<Lookup> lookups) {
        String status = claimsFound ? "found" : "not_found";
        // A list that has rows may still lack the requested record.
        boolean hasList = lookups.stream().anyMatch(Lookup::hasRows);
        // A search finds a section for almost any question, which must not hide that the requested record is missing.
        boolean lacksRecord =
                lookups.stream().anyMatch(lookup -> !lookup.hasRows() && !(lookup instanceof Lookup.Found));
        boolean isSupported = (hasList && !claimsFound)
                || lookups.stream()
                        .filter(lookup -> !(lacksRecord && isDocumentSearch(lookup)))
                        .anyMatch(lookup -> lookup.getOutcomeLabel().equals(status));
        return isSupported
                ? Optional.empty()
                : Optional.of(Violation.of(
                        Violation.Kind.VERDICT, "Do not give the status %s: no lookup had that outcome.", status));
    }
}
