package com.example.lookupagent.tool.declared;

import com.example.lookupagent.text.Folding;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.util.StringUtils;

/** The pattern of a declared id. The same rules parse the model's argument and find ids in a question. */
record IdFormat(com.google.re2j.Pattern pattern) {
    private static final int MAX_LENGTH = 128;

    /** A word with everything that is joined to it, so that part of a longer id or of an e-mail address never matches. */
    private static final Pattern WORD =
            Pattern.compile("(?<!W)(?<!W['’])W++(?:[-./@+]W++)*+".replace("W", "[\\p{L}\\p{N}_&&[^\\p{IsHan}]]"));

    private static final Pattern DIGIT = Pattern.compile("\\d");
    private static final Pattern SPACED_DASH = Pattern.compile("(?<=\\p{Alpha}) ?-{1,2} ?(?=\\d)");
    private static final Pattern LEADING_LETTERS = Pattern.compile("^\\p{L}++(?=\\d)");

    /** Returns the distinct, normalized ids in a question. */
    List<String> findIds(String question) {
        String normalized = Folding.normalize(question);
        Set<String> variants =
                new LinkedHashSet<>(List.of(SPACED_DASH.matcher(normalized).replaceAll("-"), normalized));
        return variants.stream()
                .flatMap(text -> WORD.matcher(text).results().map(MatchResult::group))
                // A word with no digit must match as it is. Otherwise "please" would match [A-Z0-9]{6}.
                .filter(word -> DIGIT.matcher(word).find() || matches(word))
                .flatMap(word -> normalize(word).stream())
                .distinct()
                .toList();
    }

    /** Returns the id as given if it matches the pattern, and otherwise its normalized form. */
    Optional<String> parse(String input) {
        return Optional.of(Folding.sanitize(input)).filter(this::matches).or(() -> normalize(input));
    }

    /** Returns the spellings to look up, in order. The given one is first, because ab1 and AB1 may be two records. */
    List<String> getSpellings(String id) {
        String normalized = normalize(id).orElse(id);
        return Stream.of(id, normalized, normalized.toUpperCase(Locale.ROOT))
                .distinct()
                .filter(this::matches)
                .toList();
    }

    /** Returns the first normalized spelling that matches the pattern. */
    private Optional<String> normalize(String input) {
        String compact =
                StringUtils.trimLeadingCharacter(Folding.normalize(input).replace(" ", ""), '#');
        return Stream.of(compact, compact.toUpperCase(Locale.ROOT), compact.toLowerCase(Locale.ROOT))
                .flatMap(id -> Stream.of(id, LEADING_LETTERS.matcher(id).replaceFirst("$0-"), "#" + id))
                .filter(this::matches)
                .findFirst()
                .or(() -> Optional.of(Folding.normalizeWhitespace(input).toUpperCase(Locale.ROOT))
                        .filter(this::matches));
    }

    private boolean matches(String id) {
        return id.length() <= MAX_LENGTH && pattern.matches(id);
    }
}
