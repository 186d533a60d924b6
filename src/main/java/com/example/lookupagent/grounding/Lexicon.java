package com.example.lookupagent.grounding;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.yaml.snakeyaml.Yaml;

/** The word lists of {@code check-words.yaml}, as phrases for {@link TokenSequence}. */
final class Lexicon {
    private static final Map<String, List<String>> LISTS =
            new Yaml().load(Lexicon.class.getResourceAsStream("/check-words.yaml"));

    /** Frequent words that identify a language whose negations are all listed. */
    static final List<String> LANGUAGE_MARKERS = loadPhrases("common");

    static final List<String> NEGATIONS = loadPhrases("denials");

    /** The negations, and the words that make a clause conditional, future or otherwise hypothetical. */
    static final List<String> NEGATIONS_AND_HEDGES = Stream.concat(
                    NEGATIONS.stream(), loadPhrases("conditions").stream())
            .toList();

    /** Words that start a subordinate clause, which may continue after "and". */
    static final List<String> SUBORDINATORS = loadPhrases("subordinators");

    /** Words that can govern a second verb after "and". */
    static final List<String> AUXILIARIES = loadPhrases("auxiliaries");

    /** Words that give a clause its own tense, so that it does not share an auxiliary verb. */
    static final List<String> TENSE_MARKERS = loadPhrases("tense-markers");

    /** Words that mark a Chinese clause as a completed or ongoing event. */
    static final List<String> CHINESE_ASPECT_MARKERS = loadPhrases("chinese-facts");

    /** Words with which a clause reports an event or a current state, as opposed to a policy. */
    static final List<String> EVENT_MARKERS = loadPhrases("event-markers");

    static final List<String> PRONOUNS = loadPhrases("pronouns");

    /** Plain words, not phrases. */
    static final List<String> STOP_WORDS = streamEntries("stop-words").toList();

    static final List<Locale> MONTH_LOCALES =
            streamEntries("month-languages").map(Locale::forLanguageTag).toList();

    private Lexicon() {}

    private static List<String> loadPhrases(String key) {
        return TokenSequence.sortLongestFirst(streamEntries(key).map(TokenSequence::toPhrase));
    }

    private static Stream<String> streamEntries(String key) {
        return Objects.requireNonNull(LISTS.get(key)).stream().flatMap(line -> Stream.of(line.split(", ")));
    }
}
