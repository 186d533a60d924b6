package com.example.lookupagent.extension.box;

import com.example.lookupagent.security.Caller;
import com.example.lookupagent.text.Folding;
import com.example.lookupagent.text.Json;
import com.example.lookupagent.tool.Result;
import com.example.lookupagent.tool.Tool;
import com.example.lookupagent.tool.sql.Queries;
import com.example.lookupagent.tool.sql.Query;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import jakarta.validation.constraints.NotBlank;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.hibernate.validator.constraints.CodePointLength;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.dao.support.DataAccessUtils;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Finds the location of a storage box. */
@Component
@ConditionalOnBooleanProperty(name = "agent.tools.lookup-box.enabled", matchIfMissing = true)
class LookupBox extends Tool<LookupBox.Arguments> {
    /**
     * "Box" and a short label, between words that cannot be part of a name. Any other adjacent word, as in "blue box C"
     * or 收纳盒A备用, may belong to a longer name, which the model extracts instead.
     */
    private static final Pattern BOX_NAME = Pattern.compile("""
            (?xi) (?=\\s{0,3}(?:收纳盒|box))
            (?<= ^ | \\d{4} | [,.;:!?、。"“「『(\\n] | [问找查询下的和与跟及或把那个我你知道看有是诉好]
               | \\b(?:is|are|was|has|did|s|wheres|the|my|our|me|find|locate|check|up|put|keep|store|for|of|in|inside|on|to
                      |and|or|about|where|please|pls) ) \\s*+
            ( (?:收纳盒\\s{0,3} | \\bbox\\s{1,3}) (?:[a-z]?-?\\d{1,6} | [a-z] | \\([^()]{1,12}\\)) )
            (?= \\s*+ (?: $ | [,;!?、。"”」』)\\n] | [.:](?!\\w) | [在放里装的呢吗和与跟及或是位到被还有存现目哪去搁都分又怎]
                       | 收纳盒 | ['’]s\\b | (?<=\\s)[a-z]-?\\d{4} )
              | \\s++ (?:is|are|was|at|in|on|and|or|be|been|go|goes|gone|kept|stored|located|location|now|today
                        |right|again|then|please|pls|thanks)\\b )
            """);

    private static final Pattern DIGITS = Pattern.compile("\\d+");

    /** Stored names need normalization too. The database normalizes both sides, so that the same case mapping applies. */
    private static final String DEFAULT_SQL = "select name, location from boxes where " + buildNormalizationSql("name")
            + " = " + buildNormalizationSql(":key");

    /**
     * The tool's properties.
     *
     * @param enabled whether the tool is registered
     * @param sql takes :key, the name in NFKC with no spaces, and returns name and location
     */
    @ConfigurationProperties("agent.tools.lookup-box")
    record BoxProperties(
            @DefaultValue("true") boolean enabled, @Nullable String sql) {}

    /** The name keeps its spelling, which distinguishes boxes whose normalized names are equal. */
    record Arguments(
            @JsonPropertyDescription("The box's whole name as the user wrote it, such as 收纳盒A or Box C")
            @NotBlank
            @CodePointLength(max = 80)
            String itemName) {
        Arguments {
            itemName = Folding.trim(itemName);
        }
    }

    private final Query boxQuery;

    LookupBox(Queries queries, BoxProperties properties) {
        super("lookup_box", "Where one storage box is kept.", Arguments.class);
        boxQuery = queries.select(
                        "agent.tools.lookup-box.sql",
                        Objects.requireNonNullElse(properties.sql(), DEFAULT_SQL),
                        List.of("name", "location"))
                .prepare("key");
    }

    @Override
    public boolean isOfferedTo(Caller caller) {
        return caller.has("boxes:read");
    }

    @Override
    public Result run(Arguments arguments, Caller caller) {
        String requestedName = arguments.itemName();
        List<ObjectNode> candidates =
                boxQuery
                        .rows(
                                Map.of(
                                        "key",
                                        Folding.normalizeWhitespace(requestedName)
                                                .replace(" ", "")),
                                caller)
                        .stream()
                        .filter(row -> !hasDifferentDigitGroups(row.path("name").asString(""), requestedName))
                        .toList();
        List<ObjectNode> exactMatches = candidates.stream()
                .filter(row -> row.path("name").asString("").equals(requestedName))
                .toList();
        // Throws if the matching boxes have different locations, because the name is then ambiguous.
        JsonNode location = DataAccessUtils.singleResult((exactMatches.isEmpty() ? candidates : exactMatches)
                .stream().map(row -> row.path("location")).distinct());
        return new Result(location != null, Json.createObject().set("location", location));
    }

    @Override
    public List<String> quotedFields() {
        return List.of("location");
    }

    @Override
    public Facts facts() {
        return new Facts(List.of("location"), List.of("boxes:read"), /* hasExactIds= */ false);
    }

    /** Spaces are ignored, except between digits: Box 1 1 is not Box 11. */
    private static boolean hasDifferentDigitGroups(String storedName, String requestedName) {
        List<String> storedGroups = findDigitGroups(storedName);
        List<String> requestedGroups = findDigitGroups(requestedName);
        return !storedGroups.equals(requestedGroups)
                && String.join("", storedGroups).equals(String.join("", requestedGroups));
    }

    private static List<String> findDigitGroups(String name) {
        return DIGITS.matcher(Folding.normalizeWhitespace(name))
                .results()
                .map(MatchResult::group)
                .toList();
    }

    private static String buildNormalizationSql(String expression) {
        return "upper(translate(regexp_replace(normalize(" + expression + ", NFKC),"
                + " '[\\x01-\\x20\\x7F-\\xA0\\xAD\\u200B-\\u200F\\u2028-\\u202E\\u2060-\\u2069\\uFEFF]', '', 'g'),"
                + " '‘’ʼ‐‒–—―−ー', '''''''-------'))";
    }

    @Override
    public List<Arguments> named(String question) {
        String normalized = Folding.toNfkc(question);
        // If normalization preserved the offsets, the name can be extracted with its original spelling.
        String original = normalized.length() == question.length() ? question : normalized;
        return BOX_NAME.matcher(normalized)
                .results()
                .map(name -> {
                    String spelling = original.substring(name.start(1), name.end(1));
                    return new Arguments(Folding.toNfkc(spelling).equals(name.group(1)) ? spelling : name.group(1));
                })
                .toList();
    }
}
