package com.example.lookupagent.grounding;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;

/**
 * One clause of a sentence in an answer.
 *
 * @param text the normalized text
 * @param mentionedStatuses the status phrases that occur in it
 * @param assertedStatuses those of them that it states as facts
 */
record Clause(String text, List<String> mentionedStatuses, List<String> assertedStatuses) {
    /** An English conjunction remains at the start of its clause. */
    static final Pattern BOUNDARY = Pattern.compile("[,;:]| - |但是?|可是|不过|不過|然而|却|卻|而且|并且|並且"
            + "|(?= (?:and|but|because|although|though|whereas|however|(?:so|since|while) it"
            + "|yet (?:it|still|is|was|has|shows)) )");

    /** How far a negation or a hedge extends beyond its own clause. */
    private enum HedgeScope {
        /** There is no hedge. */
        NONE,
        /** Over list items only: "the next statuses: packed, shipped". */
        LIST,
        /** Also over a predicate that shares the auxiliary verb: "it will be packed and shipped today". */
        PREDICATE,
        /** Also over a complete clause: "once it is packed and has shipped". */
        SUBORDINATE_CLAUSE
    }

    /** Splits a normalized sentence into clauses, and finds which of {@code statusPhrases} each one asserts. */
    static List<Clause> parseAll(String sentence, List<String> statusPhrases) {
        List<Clause> clauses = new ArrayList<>();
        HedgeScope scope = HedgeScope.NONE;
        for (String text : BOUNDARY.split(sentence, -1)) {
            var tokens = new TokenSequence(text);
            boolean hasAspectMarker = tokens.containsAny(Lexicon.CHINESE_ASPECT_MARKERS);
            List<String> mentioned = tokens.extract(statusPhrases);
            HedgeScope inheritedScope = isWithinScope(scope, text, tokens) ? scope : HedgeScope.NONE;
            scope = Collections.max(List.of(inheritedScope, getHedgeScope(text, tokens)));
            // Chinese has no tense: 送达 alone may also mean "will arrive" or "delivery".
            List<String> asserted = scope != HedgeScope.NONE
                    ? List.of()
                    : mentioned.stream()
                            .filter(phrase -> hasAspectMarker || !TokenSequence.startsWithIdeograph(phrase))
                            .toList();
            clauses.add(new Clause(text, mentioned, asserted));
        }
        return clauses;
    }

    private static HedgeScope getHedgeScope(String text, TokenSequence tokens) {
        if (!text.endsWith("?") && !tokens.containsAny(Lexicon.NEGATIONS_AND_HEDGES)) {
            return HedgeScope.NONE;
        }
        if (tokens.containsAny(Lexicon.SUBORDINATORS)) {
            return HedgeScope.SUBORDINATE_CLAUSE;
        }
        return tokens.containsAny(Lexicon.AUXILIARIES) ? HedgeScope.PREDICATE : HedgeScope.LIST;
    }

    /** Returns whether the previous clause's hedge applies to this one, whose status phrases have been extracted. */
    private static boolean isWithinScope(HedgeScope scope, String text, TokenSequence tokens) {
        boolean isListItem = tokens.isEmpty();
        boolean isCoordinated = text.startsWith(" and ");
        return switch (scope) {
            case NONE -> false;
            case LIST -> isListItem;
            case PREDICATE -> isListItem || (isCoordinated && !tokens.containsAny(Lexicon.TENSE_MARKERS));
            case SUBORDINATE_CLAUSE -> isListItem || isCoordinated || text.startsWith(" because ");
        };
    }
}
