package com.example.lookupagent.grounding;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** All tools' {@code status-words}: the phrases for each stored status, and for the statuses that precede it. */
final class StatusCatalog {
    /**
     * The phrases that an answer may use for one stored status.
     *
     * @param synonyms the phrases for the status itself
     * @param predecessors the phrases for the statuses that a record has gone through before
     */
    record StatusPhrases(Set<String> synonyms, Set<String> predecessors) {
        static final StatusPhrases NONE = new StatusPhrases(Set.of(), Set.of());
    }

    private static final Pattern OCTAL_NUMBER = Pattern.compile("0[0-7]{1,9}");

    private final Map<String, Map<String, StatusPhrases>> byToolAndStatus = new HashMap<>();

    /** The fallback for a status that its tool does not list. It has no numeric codes, which differ between tables. */
    private final Map<String, StatusPhrases> byPhrase = new HashMap<>();

    /** The first phrase of each status, which is how a database stores it. */
    private final Set<String> canonicalPhrases = new HashSet<>();

    private final List<String> allPhrases;

    StatusCatalog(Map<String, List<List<String>>> statusWordsByTool) {
        List<Set<String>> synonymGroups = statusWordsByTool.values().stream()
                .flatMap(List::stream)
                .map(StatusCatalog::toPhrases)
                .toList();
        allPhrases = TokenSequence.sortLongestFirst(synonymGroups.stream().flatMap(Set::stream));
        statusWordsByTool.forEach((tool, statusWords) -> addTool(tool, statusWords, synonymGroups));
    }

    private void addTool(String tool, List<List<String>> statusWords, List<Set<String>> synonymGroups) {
        Map<String, StatusPhrases> byStatus = new HashMap<>();
        Set<String> predecessors = new HashSet<>();
        for (List<String> words : statusWords) {
            // With [2, shipped] in this tool and [shipped, dispatched] in another, 2 also means dispatched.
            Set<String> declaredPhrases = toPhrases(words);
            Set<String> synonyms = synonymGroups.stream()
                    .filter(group -> !Collections.disjoint(declaredPhrases, group))
                    .flatMap(Set::stream)
                    .collect(Collectors.toSet());
            var phrases = new StatusPhrases(synonyms, Set.copyOf(predecessors));
            predecessors.addAll(synonyms);
            byStatus.put(TokenSequence.normalize(words.getFirst()), phrases);
            declaredPhrases.stream().findFirst().ifPresent(canonicalPhrases::add);
            declaredPhrases.forEach(phrase -> byPhrase.putIfAbsent(phrase, phrases));
        }
        byToolAndStatus.put(tool, byStatus);
    }

    /** Returns the status phrases of all tools, the longest first. */
    List<String> getAllPhrases() {
        return allPhrases;
    }

    /** Returns all phrases for the same status as {@code phrase}, including itself. */
    Set<String> getSynonyms(String phrase) {
        return byPhrase.getOrDefault(phrase, StatusPhrases.NONE).synonyms();
    }

    boolean isCanonicalStatus(String value) {
        return canonicalPhrases.contains(TokenSequence.toPhrase(value));
    }

    StatusPhrases getPhrases(String tool, String storedStatus) {
        Map<String, StatusPhrases> byStatus = byToolAndStatus.getOrDefault(tool, Map.of());
        String status = TokenSequence.normalize(storedStatus);
        // YAML parses an unquoted 01 or 010 as an octal number, so status-words contains 1 or 8 instead.
        String yamlValue =
                OCTAL_NUMBER.matcher(status).matches() ? Integer.decode(status).toString() : status;
        StatusPhrases phrases = byStatus.getOrDefault(status, byStatus.get(yamlValue));
        return phrases != null ? phrases : byPhrase.getOrDefault(TokenSequence.toPhrase(status), StatusPhrases.NONE);
    }

    /** Skips values without a letter. They are codes, which are never searched for in an answer. */
    private static Set<String> toPhrases(List<String> words) {
        return words.stream()
                .filter(word -> word.codePoints().anyMatch(Character::isLetter))
                .map(TokenSequence::toPhrase)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }
}
