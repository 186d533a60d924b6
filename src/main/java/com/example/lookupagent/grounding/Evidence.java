package com.example.lookupagent.grounding;

import com.example.lookupagent.text.Json;
import com.example.lookupagent.tool.Lookup;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.util.function.SingletonSupplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** What one answer may be based on: the records that were looked up, and the context that the model was given. */
final class Evidence {
    private final List<EvidenceRecord> records = new ArrayList<>();
    private final Map<String, List<EvidenceRecord>> recordsByName;
    private final List<String> namePhrases;
    private final SingletonSupplier<Set<String>> contextKeys;

    final DocumentEvidence documents;

    Evidence(
            List<Lookup> lookups,
            DocumentEvidence documents,
            Map<String, List<String>> quotedFieldsByTool,
            StatusCatalog statusCatalog,
            Supplier<Stream<String>> context) {
        this.documents = documents;
        for (Lookup lookup : lookups) {
            addRecords(lookup, quotedFieldsByTool.getOrDefault(lookup.tool(), List.of()), statusCatalog);
        }
        // One tool may have found what another did not: a camera is not a box, but can be among a box's contents.
        recordsByName = records.stream()
                .filter(record ->
                        record.isFound() || records.stream().noneMatch(other -> other.mentions(record.namePhrase)))
                .collect(Collectors.groupingBy(record -> record.namePhrase));
        namePhrases = TokenSequence.sortLongestFirst(recordsByName.keySet().stream());
        // An answer may count any subset of the rows. The prefix makes 45 a supported number, but not an amount.
        Stream<String> rowCounts = IntStream.range(0, records.size()).mapToObj(count -> "x" + count);
        contextKeys = SingletonSupplier.of(
                () -> LiteralParser.collectKeys(Stream.of(context.get(), documents.streamTexts(), rowCounts)
                        .flatMap(texts -> texts)
                        .map(StringNode::valueOf)));
    }

    private void addRecords(Lookup lookup, List<String> quotedFields, StatusCatalog statusCatalog) {
        ObjectNode fields = Json.createObject().setAll((ObjectNode) lookup.result());
        if (lookup.hasRows()) {
            for (JsonNode row : fields.remove("rows")) {
                records.add(new EvidenceRecord(lookup, Lookup.getRecordName(row), row, quotedFields, statusCatalog));
            }
        }
        // A list's other fields, such as a total, belong to no row, so they form an anonymous record.
        String name = lookup.hasRows() ? "" : Lookup.getRecordName(lookup.arguments());
        records.add(new EvidenceRecord(lookup, name, fields, quotedFields, statusCatalog));
    }

    /** Removes the names of records from {@code sentence}, and returns those records. */
    List<EvidenceRecord> extractNamedRecords(TokenSequence sentence) {
        return sentence.extract(namePhrases).stream()
                .flatMap(name -> recordsByName.getOrDefault(name, List.of()).stream())
                .toList();
    }

    /** Returns the records that a sentence may refer to: all except the other named records of the same tools. */
    List<EvidenceRecord> getRecordsInScope(List<EvidenceRecord> namedRecords) {
        Set<String> tools =
                namedRecords.stream().map(record -> record.lookup.tool()).collect(Collectors.toSet());
        return records.stream()
                .filter(record ->
                        record.isAnonymous() || !tools.contains(record.lookup.tool()) || namedRecords.contains(record))
                .toList();
    }

    /** The context is parsed only for a literal that no record in {@code scope} supports. */
    boolean supports(Literal literal, List<EvidenceRecord> scope) {
        Predicate<String> isInRecords = key -> scope.stream().anyMatch(record -> record.hasLiteralKey(key));
        return literal.isSupportedBy(isInRecords)
                || literal.isSupportedBy(isInRecords.or(contextKeys.obtain()::contains));
    }
}
