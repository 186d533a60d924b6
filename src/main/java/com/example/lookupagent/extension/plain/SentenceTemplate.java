package com.example.lookupagent.extension.plain;

import com.example.lookupagent.error.InvalidPropertyException;
import com.example.lookupagent.tool.Tool;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * One entry of {@code say}: text with placeholders, after an optional condition such as {@code {if status=paid|shipped}}.
 *
 * @param text the sentence without its condition
 * @param condition tests a record, which is given as a function from a field's name to its value
 */
record SentenceTemplate(String text, Predicate<Function<String, JsonNode>> condition) {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{([^{}]*)}");
    private static final Pattern CONDITION = Pattern.compile("\\{if (?<field>[^{}=]+)=(?<values>[^{}]*)} *");

    /** Throws {@link InvalidPropertyException} if the template refers to a field that {@code tool} does not have. */
    static SentenceTemplate parse(String property, String template, Tool<?> tool) {
        Matcher condition = CONDITION.matcher(template);
        boolean isConditional = condition.lookingAt();
        String text = isConditional ? template.substring(condition.end()) : template;
        for (Matcher placeholder = PLACEHOLDER.matcher(text); placeholder.find(); ) {
            requireField(property, placeholder.group(), placeholder.group(1), tool);
        }
        if (!isConditional) {
            return new SentenceTemplate(text, _ -> true);
        }
        String fieldName = condition.group("field").strip();
        requireField(property, condition.group().strip(), fieldName, tool);
        List<String> values = normalizeAll(List.of(condition.group("values").split("\\|", -1)));
        InvalidPropertyException.check(!values.contains(""), property, "has a condition with an empty value.");
        Set<String> acceptedValues = isStatusField(fieldName) ? addStatusSynonyms(values, tool) : Set.copyOf(values);
        return new SentenceTemplate(
                text,
                fields -> acceptedValues.contains(Language.normalize(ValueFormatter.format(fields.apply(fieldName)))));
    }

    private static void requireField(String property, String expression, String fieldName, Tool<?> tool) {
        Set<String> fieldNames = new TreeSet<>(tool.facts().fields());
        fieldNames.addAll(tool.arguments().getFieldNames());
        InvalidPropertyException.check(
                fieldNames.contains(fieldName),
                property,
                "has " + expression + ", but the fields are " + fieldNames
                        + ". Use {field}, or start the sentence with {if field=value|value}.");
    }

    /** With the {@code status-words} entry [2, shipped], a condition on "shipped" also accepts the stored value 2. */
    private static Set<String> addStatusSynonyms(List<String> statuses, Tool<?> tool) {
        Set<String> result = new HashSet<>(statuses);
        tool.statusWords().stream()
                .map(SentenceTemplate::normalizeAll)
                .filter(synonyms -> !Collections.disjoint(synonyms, statuses))
                .forEach(result::addAll);
        return result;
    }

    private static List<String> normalizeAll(List<String> values) {
        return values.stream().map(Language::normalize).toList();
    }

    private static boolean isStatusField(String fieldName) {
        return fieldName.equalsIgnoreCase("status");
    }

    /** Substitutes in one pass, so that a value is never parsed as a template. Returns empty if a value is null. */
    Optional<String> render(Function<String, JsonNode> fields, Map<String, String> labels) {
        var result = new StringBuilder();
        Matcher placeholder = PLACEHOLDER.matcher(text);
        while (placeholder.find()) {
            String fieldName = placeholder.group(1);
            JsonNode value = fields.apply(fieldName);
            if (value.isNull() || value.isMissingNode()) {
                return Optional.empty();
            }
            String formatted = ValueFormatter.format(value);
            // A label for the status code 2 must not turn a quantity of 2 into "shipped".
            boolean mayHaveLabel = isStatusField(fieldName) || formatted.chars().anyMatch(Character::isLetter);
            placeholder.appendReplacement(
                    result,
                    Matcher.quoteReplacement(mayHaveLabel ? labels.getOrDefault(formatted, formatted) : formatted));
        }
        return Optional.of(placeholder.appendTail(result).toString());
    }
}
