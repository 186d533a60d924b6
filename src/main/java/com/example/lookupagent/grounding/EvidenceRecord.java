package com.example.lookupagent.grounding;

import com.example.lookupagent.grounding.StatusCatalog.StatusPhrases;
import com.example.lookupagent.tool.Lookup;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.util.function.SingletonSupplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/** One record of the evidence: a lookup's result, or a row of a list. Its values are parsed lazily. */
final class EvidenceRecord {
    /** An empty phrase, one letter or a number up to 31, which would match in almost any sentence. */
    private static final Predicate<String> IS_TOO_SHORT =
            Pattern.compile("|\\[(?:.|[0-2]\\d|3[01])]").asMatchPredicate();

    private static final Pattern LIST_SEPARATOR = Pattern.compile("[,;/、，；\\n]");

    private static final Pattern FREE_TEXT_BOUNDARY = Pattern.compile("[.!?。]|" + Clause.BOUNDARY.pattern());

    final Lookup lookup;

    /** The name as it is stored, or as it was requested. */
    final String displayName;

    /** The name as a phrase. Empty if a sentence cannot refer to this record by name. */
    final String namePhrase;

    /** The values of the tool's {@code quote} columns, as phrases. */
    final List<String> requiredQuotes;

    final StatusPhrases status;

    /** Whether the record has a status that {@code status-words} does not list. */
    final boolean hasUnlistedStatus;

    private final JsonNode fields;
    private final StatusCatalog statusCatalog;
    private final Supplier<Set<String>> statusesInFields = SingletonSupplier.of(this::collectStatusesInFields)::obtain;
    private final Supplier<Set<String>> literalKeys = SingletonSupplier.of(this::collectLiteralKeys)::obtain;
    private final Supplier<TokenSequence> tokens = SingletonSupplier.of(this::tokenizeFields)::obtain;

    EvidenceRecord(
            Lookup lookup,
            String displayName,
            JsonNode fields,
            List<String> quotedFields,
            StatusCatalog statusCatalog) {
        this.lookup = lookup;
        this.fields = fields;
        this.statusCatalog = statusCatalog;
        this.displayName = displayName;
        String phrase = TokenSequence.toPhrase(displayName);
        namePhrase = IS_TOO_SHORT.test(phrase) ? "" : phrase;
        requiredQuotes = TokenSequence.sortLongestFirst(quotedFields.stream()
                .map(field -> TokenSequence.toPhrase(fields.path(field).asString(""))));
        String storedStatus = fields.propertyStream()
                .filter(field -> field.getKey().equalsIgnoreCase("status"))
                .map(field -> field.getValue().asString(""))
                .collect(Collectors.joining());
        status = statusCatalog.getPhrases(lookup.tool(), storedStatus);
        hasUnlistedStatus = !storedStatus.isEmpty() && status.synonyms().isEmpty();
    }

    boolean isFound() {
        return lookup instanceof Lookup.Found;
    }

    boolean isAnonymous() {
        return namePhrase.isEmpty();
    }

    boolean hasLiteralKey(String key) {
        return literalKeys.get().contains(key);
    }

    /** Returns whether a value or a field name supports a status phrase: a record with a {@code delivered_on} was delivered. */
    boolean hasStatusInFields(String phrase) {
        return isFound() && statusesInFields.get().contains(phrase);
    }

    boolean mentions(String otherNamePhrase) {
        return isFound() && (namePhrase.equals(otherNamePhrase) || tokens.get().contains(otherNamePhrase));
    }

    /** Returns the arguments and the values other than the required quotes, split at list separators, as phrases. */
    List<String> getDetailPhrases() {
        return Stream.concat(fields.valueStream(), lookup.arguments().valueStream())
                .filter(value -> !requiredQuotes.contains(TokenSequence.toPhrase(value.asString(""))))
                .flatMap(EvidenceRecord::flattenValues)
                .flatMap(value -> LIST_SEPARATOR.splitAsStream(value.asString()))
                .map(TokenSequence::toPhrase)
                .filter(IS_TOO_SHORT.negate())
                .toList();
    }

    private Set<String> collectLiteralKeys() {
        return LiteralParser.collectKeys(Stream.concat(flattenValues(fields), flattenValues(lookup.arguments())));
    }

    /**
     * A listed status outranks free text, which then supports only the exact phrase that it states: "Arrived at the depot" does
     * not support "delivered". A field name, and a value that is a status by itself, also support their synonyms.
     */
    private Set<String> collectStatusesInFields() {
        boolean hasListedStatus = !status.synonyms().isEmpty();
        Set<String> phrases = new HashSet<>();
        List<JsonNode> nodes = flattenNodes(fields);
        streamFieldNames(nodes).forEach(name -> addStatedStatuses(name, /* includeSynonyms= */ true, phrases));
        nodes.stream()
                .filter(JsonNode::isString)
                .map(JsonNode::stringValue)
                .forEach(value ->
                        addStatedStatuses(value, !hasListedStatus || statusCatalog.isCanonicalStatus(value), phrases));
        return phrases;
    }

    private void addStatedStatuses(String text, boolean includeSynonyms, Set<String> phrases) {
        // Normalization replaces a line break with a space, so lines are split first.
        List<TokenSequence> clauses = text.lines()
                .map(TokenSequence::normalize)
                .flatMap(FREE_TEXT_BOUNDARY::splitAsStream)
                .map(TokenSequence::new)
                .toList();
        for (String phrase : statusCatalog.getAllPhrases()) {
            if (clauses.stream().anyMatch(clause -> clause.containsUnqualified(phrase, Lexicon.NEGATIONS_AND_HEDGES))) {
                phrases.addAll(includeSynonyms ? statusCatalog.getSynonyms(phrase) : Set.of(phrase));
            }
        }
    }

    private TokenSequence tokenizeFields() {
        String text = flattenValues(fields).map(JsonNode::asString).collect(Collectors.joining(" "));
        return new TokenSequence(TokenSequence.normalize(text));
    }

    /** Returns every string and number at any depth, and the name of every field that is set. */
    private static Stream<JsonNode> flattenValues(JsonNode json) {
        List<JsonNode> nodes = flattenNodes(json);
        return Stream.concat(
                nodes.stream().filter(node -> node.isString() || node.isNumber()),
                streamFieldNames(nodes).map(StringNode::valueOf));
    }

    /** Returns the names of the fields that are neither null nor false. */
    private static Stream<String> streamFieldNames(List<JsonNode> nodes) {
        return nodes.stream()
                .flatMap(JsonNode::propertyStream)
                .filter(field -> !field.getValue().isNull() && field.getValue().booleanValue(true))
                .map(Map.Entry::getKey);
    }

    /** Iterative, because JSON from a database can be deeply nested. */
    private static List<JsonNode> flattenNodes(JsonNode json) {
        List<JsonNode> nodes = new ArrayList<>(List.of(json));
        for (int index = 0; index < nodes.size(); index++) {
            nodes.get(index).forEach(nodes::add);
        }
        return nodes;
    }
}
