package com.example.lookupagent.grounding;

import com.example.lookupagent.grounding.Violation.Kind;
import com.example.lookupagent.tool.Lookup;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** Validates the sentences of one answer, in order. A sentence passes whenever a rule is inconclusive. */
final class SentenceValidator {
    /** The open violations, each with the condition under which a later sentence resolves it. */
    private final Map<Violation, BooleanSupplier> violations = new LinkedHashMap<>();

    private final Set<EvidenceRecord> recordsWithStatedStatus = new HashSet<>();

    /** The names of the missing records that the answer has negated, and of the found records that it has quoted. */
    private final Set<String> describedNames = new HashSet<>();

    /** The tokens of all sentences so far, because a quoted value may contain a period. */
    private final StringBuilder answerTokens = new StringBuilder();

    private final Evidence evidence;
    private final StatusCatalog statusCatalog;

    SentenceValidator(Evidence evidence, StatusCatalog statusCatalog) {
        this.evidence = evidence;
        this.statusCatalog = statusCatalog;
    }

    void validate(String text) {
        String sentence = TokenSequence.normalize(text);
        var tokens = new TokenSequence(sentence);
        int sentenceOffset = answerTokens.length();
        answerTokens.append(tokens);
        List<EvidenceRecord> namedRecords = evidence.extractNamedRecords(tokens);
        List<EvidenceRecord> scope = evidence.getRecordsInScope(namedRecords);

        validateLiterals(sentence, namedRecords, scope);
        if (tokens.containsAny(statusCatalog.getAllPhrases())) {
            validateStatuses(sentence, namedRecords, scope);
        }
        for (EvidenceRecord record : namedRecords.isEmpty() ? scope : namedRecords) {
            if (record.isFound() ? isQuoted(record, tokens, sentenceOffset) : tokens.containsAny(Lexicon.NEGATIONS)) {
                describedNames.add(record.namePhrase);
            }
        }
        if (!sentence.endsWith("?") && !isListOfNames(tokens, namedRecords)) {
            namedRecords.stream()
                    .filter(record -> !describedNames.contains(record.namePhrase))
                    .forEach(record -> requireDescription(record, sentence, tokens));
        }
        violations.values().removeIf(BooleanSupplier::getAsBoolean);
    }

    /** Returns the open violations. If there are none, the sentences so far may be sent regardless of what follows. */
    Set<Violation> getViolations() {
        return violations.keySet();
    }

    private void validateLiterals(String sentence, List<EvidenceRecord> namedRecords, List<EvidenceRecord> scope) {
        for (Literal literal : LiteralParser.parseAll(sentence)) {
            // Checked first, so that a record's name does not cause the evidence to be parsed.
            boolean isRecordName =
                    namedRecords.stream().anyMatch(record -> record.displayName.equalsIgnoreCase(literal.text()));
            if (!isRecordName && !evidence.supports(literal, scope)) {
                violations.put(
                        Violation.of(Kind.FIGURE, "Drop %s: no lookup returned it for that record.", literal.text()),
                        () -> false);
            }
        }
    }

    private void validateStatuses(String sentence, List<EvidenceRecord> namedRecords, List<EvidenceRecord> scope) {
        for (Clause clause : Clause.parseAll(sentence, statusCatalog.getAllPhrases())) {
            scope.stream()
                    .filter(record -> !Collections.disjoint(record.status.synonyms(), clause.mentionedStatuses()))
                    .forEach(recordsWithStatedStatus::add);
            if (namedRecords.isEmpty() && evidence.documents.isRestatedBy(clause)) {
                continue;
            }
            for (String phrase : clause.assertedStatuses()) {
                if (scope.stream().noneMatch(record -> supportsStatus(record, phrase, namedRecords))) {
                    addStatusViolation(clause.text(), phrase, scope);
                }
            }
        }
    }

    /** An earlier status is valid as history, so stating the record's current status resolves the violation. */
    private void addStatusViolation(String clause, String phrase, List<EvidenceRecord> scope) {
        List<EvidenceRecord> recordsPastStatus = scope.stream()
                .filter(record -> record.status.predecessors().contains(phrase))
                .toList();
        violations.putIfAbsent(
                Violation.of(Kind.STATUS, "Drop %s: give each record its own status.", clause.strip()),
                () -> !Collections.disjoint(recordsPastStatus, recordsWithStatedStatus));
    }

    /** An unlisted status cannot be validated, so it supports any phrase, but only for its own record. */
    private boolean supportsStatus(EvidenceRecord record, String phrase, List<EvidenceRecord> namedRecords) {
        return record.status.synonyms().contains(phrase)
                || (record.hasUnlistedStatus && (namedRecords.isEmpty() || namedRecords.contains(record)))
                || record.hasStatusInFields(phrase);
    }

    /** Returns whether the sentence completes all of the record's required quotes, or contains another of its values. */
    private boolean isQuoted(EvidenceRecord record, TokenSequence sentence, int sentenceOffset) {
        Predicate<String> endsInSentence =
                quote -> answerTokens.indexOf(quote, sentenceOffset - quote.length() + 1) >= 0;
        return !record.requiredQuotes.isEmpty()
                && (record.requiredQuotes.stream().allMatch(endsInSentence)
                        || sentence.containsAny(record.getDetailPhrases()));
    }

    /** "Box C" on its own line, and "You have Box C and Box D", make no claim that needs validation. */
    private static boolean isListOfNames(TokenSequence sentence, List<EvidenceRecord> namedRecords) {
        long nameCount = namedRecords.stream()
                .map(record -> record.namePhrase)
                .distinct()
                .count();
        return sentence.isEmpty() || (sentence.endsWithExtractedPhrase() && nameCount > 1);
    }

    /** An answer that names a record must contain a negation if it is missing, and its required quotes if it was found. */
    private void requireDescription(EvidenceRecord record, String sentence, TokenSequence tokens) {
        BooleanSupplier isResolved = () -> describedNames.contains(record.namePhrase);
        if (!record.isFound() && tokens.containsAny(Lexicon.LANGUAGE_MARKERS)) {
            String advice = record.lookup instanceof Lookup.Failed
                    ? "Say that %s cannot be looked up at the moment"
                    : "Say that %s was not found";
            violations.put(
                    Violation.of(Kind.DENIAL, advice + ", and what the user can try next.", record.displayName),
                    isResolved);
        } else if (!record.requiredQuotes.isEmpty() && !isInNegatedClause(record, sentence)) {
            String advice = "Where you mention %s, copy its values exactly from the lookup.";
            violations.put(Violation.of(Kind.QUOTE, advice, record.displayName), isResolved);
        }
    }

    /** "I cannot move Box C" makes no claim about its location. */
    private static boolean isInNegatedClause(EvidenceRecord record, String sentence) {
        return Clause.BOUNDARY
                .splitAsStream(sentence)
                .map(TokenSequence::new)
                .anyMatch(clause ->
                        !clause.extract(List.of(record.namePhrase)).isEmpty() && clause.containsAny(Lexicon.NEGATIONS));
    }
}
