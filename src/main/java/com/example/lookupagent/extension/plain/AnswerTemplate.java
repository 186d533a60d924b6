package com.example.lookupagent.extension.plain;

import com.example.lookupagent.error.InvalidPropertyException;
import com.example.lookupagent.tool.Lookup;
import com.example.lookupagent.tool.Tool;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** Renders one tool's results as text, in one language. */
public final class AnswerTemplate {
    private final Language language;
    private final List<SentenceTemplate> sentences;
    private final Map<String, String> labels = new HashMap<>();

    AnswerTemplate(String propertyPrefix, Tool<?> tool, Language language, IntentProperties properties) {
        String sentencesProperty = propertyPrefix + ".say";
        InvalidPropertyException.check(!properties.say().isEmpty(), sentencesProperty, "is required.");
        this.language = language;
        this.sentences = properties.say().stream()
                .map(template -> SentenceTemplate.parse(sentencesProperty, template, tool))
                .toList();
        for (List<String> pair : properties.labels()) {
            InvalidPropertyException.check(
                    pair.size() == 2,
                    propertyPrefix + ".labels",
                    "must be a list of pairs, each a stored value and its display text.");
            labels.put(pair.getFirst(), pair.getLast());
        }
    }

    /** Renders a lookup, with one line for each row of a list. Empty if it failed, or if a record cannot be rendered. */
    public Optional<String> render(Lookup lookup) {
        boolean isList = lookup.hasRows() && lookup.result().has("more");
        return switch (lookup) {
            case Lookup.Found _ -> isList ? renderList(lookup) : renderRecord(lookup.result(), lookup.arguments());
            case Lookup.NotFound _ ->
                Optional.of(
                        isList
                                ? language.getEmptyListMessage()
                                : language.formatNotFoundMessage(Lookup.getRecordName(lookup.arguments())));
            case Lookup.Failed _ -> Optional.empty();
        };
    }

    private Optional<String> renderList(Lookup lookup) {
        var lines = new StringJoiner("\n");
        for (JsonNode row : lookup.result().path("rows")) {
            Optional<String> line = renderRecord(row, lookup.arguments());
            if (line.isEmpty()) {
                return Optional.empty();
            }
            lines.add(line.get());
        }
        if (lookup.result().path("more").booleanValue(false)) {
            lines.add(language.getMoreRowsMessage());
        }
        return Optional.of(lines.toString());
    }

    /** Returns empty if the first applicable sentence has a null value, because later ones refer to it, as in "It is due on". */
    private Optional<String> renderRecord(JsonNode row, JsonNode arguments) {
        Function<String, JsonNode> fields = name -> (row.has(name) ? row : arguments).path(name);
        List<Optional<String>> rendered = sentences.stream()
                .filter(sentence -> sentence.condition().test(fields))
                .map(sentence -> sentence.render(fields, labels))
                .toList();
        if (rendered.isEmpty() || rendered.getFirst().isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(language.joinSentences(rendered.stream().flatMap(Optional::stream)))
                .filter(text -> !text.isEmpty());
    }
}
