package com.example.lookupagent.grounding;

import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * A date, an id, a link, an e-mail address or a number. Literals are compared by keys that represent their values.
 *
 * @param text the literal as it was written
 * @param acceptedKeys for a literal in an answer, the evidence must have one of these keys. Empty if the literal is not
 *     validated, as for a small number
 * @param providedKeys the keys that the literal contributes when it is in the evidence
 * @param parts an alternative parse: "100-250" is either a telephone number or two numbers
 */
record Literal(String text, List<String> acceptedKeys, List<String> providedKeys, List<Literal> parts) {
    boolean isSupportedBy(Predicate<String> hasKey) {
        return acceptedKeys.isEmpty()
                || acceptedKeys.stream().anyMatch(hasKey)
                || (!parts.isEmpty() && parts.stream().allMatch(part -> part.isSupportedBy(hasKey)));
    }

    void addKeysTo(Set<String> keys) {
        keys.addAll(providedKeys);
        parts.forEach(part -> part.addKeysTo(keys));
    }
}
