package com.example.lookupagent.grounding;

import com.example.lookupagent.tool.Lookup;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.util.function.SingletonSupplier;
import tools.jackson.databind.JsonNode;

/** The sections that document searches returned. They state policies, so they never support the status of a record. */
final class DocumentEvidence {
    /** A number, the first five letters of a longer word without a plural s, or each Chinese bigram. */
    private static final Pattern TERM =
            Pattern.compile("(?=(\\p{IsHan}{2}))|\\b(?=[a-z]{4})([a-z]{3,5}?)(?:s?\\b|(?<=[a-z]{5})[a-z]+)|(\\d+)");

    /** In 已付款的订单 ("paid orders"), 已 is part of an attribute and reports no event. */
    private static final Pattern CHINESE_ATTRIBUTE = Pattern.compile("已\\p{IsHan}{1,4}的");

    private static final Set<String> STOP_TERMS = extractTerms(String.join(" ", Lexicon.STOP_WORDS));

    private final List<JsonNode> sections;
    private final Supplier<List<Set<String>>> termsBySection;

    DocumentEvidence(List<Lookup> searches) {
        sections = searches.stream()
                .flatMap(search -> search.result().path("rows").valueStream())
                .toList();
        termsBySection = SingletonSupplier.of(() -> sections.stream()
                .map(section -> extractTerms(TokenSequence.normalize(
                        section.valueStream().map(value -> value.asString("")).collect(Collectors.joining(" ")))))
                .toList())::obtain;
    }

    /** Excludes the query, which the model may have written. */
    Stream<String> streamTexts() {
        return sections.stream().flatMap(JsonNode::valueStream).map(value -> value.asString(""));
    }

    /**
     * Returns whether a clause is a general statement that restates a section: it reports no event, and at least half of its
     * terms, and two or more, occur in one section. A clause with a pronoun needs three, because it may be about a record.
     * The statuses in the clause do not count as terms.
     */
    boolean isRestatedBy(Clause clause) {
        if (sections.isEmpty() || clause.assertedStatuses().isEmpty()) {
            return false;
        }
        var tokens = new TokenSequence(CHINESE_ATTRIBUTE.matcher(clause.text()).replaceAll(" "));
        if (tokens.containsAny(Lexicon.EVENT_MARKERS)) {
            return false;
        }
        Set<String> terms = extractTerms(clause.text());
        terms.removeAll(STOP_TERMS);
        clause.mentionedStatuses()
                .forEach(phrase -> terms.removeAll(extractTerms(phrase.replaceAll("(?<=\\p{IsHan})]\\[", ""))));
        int requiredCount = Math.max(tokens.containsAny(Lexicon.PRONOUNS) ? 3 : 2, Math.ceilDiv(terms.size(), 2));
        return termsBySection.get().stream()
                .anyMatch(sectionTerms ->
                        terms.stream().filter(sectionTerms::contains).count() >= requiredCount);
    }

    private static Set<String> extractTerms(String normalizedText) {
        return TERM.matcher(normalizedText)
                .results()
                .flatMap(match -> Stream.of(match.group(1), match.group(2), match.group(3)))
                .filter(Objects::nonNull)
                .collect(Collectors.toCollection(HashSet::new));
    }
}
