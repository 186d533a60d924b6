package com.example.lookupagent.extension.documents;

import com.example.lookupagent.error.InvalidPropertyException;
import com.example.lookupagent.text.Folding;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.YAMLException;

/**
 * The YAML block at the start of a Markdown page, which may be empty.
 *
 * @param body the rest of the page
 */
record FrontMatter(Map<?, ?> fields, String body) {
    private static final Pattern BLOCK = Pattern.compile("(?ms)\\A\\s*+---[ \\t]*\\n(.*?)^(?:---|\\.\\.\\.)[ \\t]*$");

    /** Text between two thematic breaks does not start with a key. */
    private static final Pattern STARTS_WITH_KEY = Pattern.compile("\\A(?:\\s|#[^\\n]*\\n)*+[\\w-]+[ \\t]*:");

    static FrontMatter parse(Page page, String property) {
        Matcher block = BLOCK.matcher(page.content());
        if (!block.lookingAt() || !STARTS_WITH_KEY.matcher(block.group(1)).lookingAt()) {
            return new FrontMatter(Map.of(), page.content());
        }
        try {
            Object yaml = new Yaml(new SafeConstructor(new LoaderOptions())).load(block.group(1));
            if (yaml instanceof Map<?, ?> fields) {
                return new FrontMatter(fields, page.content().substring(block.end()));
            }
        } catch (YAMLException | IllegalArgumentException | ClassCastException e) {
            // Reported below. A value that does not match its tag, such as !!int x, causes the last two.
        }
        throw new InvalidPropertyException(
                property,
                "contains " + page.path()
                        + ", whose front matter is not a YAML mapping. Put a value that has a colon in quotes.");
    }

    /** Finds a key in any letter case. Returns empty if its value is missing or blank. */
    Optional<String> find(String key) {
        return fields.entrySet().stream()
                .filter(field -> key.equalsIgnoreCase(String.valueOf(field.getKey())))
                .map(field -> Folding.trim(Objects.toString(field.getValue(), "")))
                .filter(value -> !value.isEmpty())
                .findFirst();
    }

    boolean isDraft() {
        return find("draft").filter("true"::equalsIgnoreCase).isPresent();
    }
}
