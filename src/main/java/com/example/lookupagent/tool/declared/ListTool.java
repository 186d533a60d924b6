package com.example.lookupagent.tool.declared;

import com.example.lookupagent.security.Caller;
import com.example.lookupagent.text.Folding;
import com.example.lookupagent.tool.Result;
import com.google.re2j.Pattern;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A declared tool that returns a page of rows. */
final class ListTool extends DeclaredTool {
    private static final List<String> FULL_WIDTH_PUNCTUATION = List.of("（", "）", "，", "：", "；", "！", "？");

    private final List<ToolParameter> parameters;
    private final @Nullable Pattern cue;

    ListTool(
            String name,
            ToolDeclaration declaration,
            List<ToolParameter> parameters,
            @Nullable Pattern cue,
            RowReader reader) {
        super(name, declaration, parameters, reader);
        this.parameters = parameters;
        this.cue = cue;
    }

    /** Stored text is not normalized, so text arguments are tried as given first, and normalized only if no row matches. */
    @Override
    public Result run(Map<String, ?> arguments, Caller caller) {
        List<Map<String, ?>> spellings = Stream.<UnaryOperator<String>>of(
                        UnaryOperator.identity(), ListTool::normalizeExceptPunctuation, Folding::normalizeWhitespace)
                .<Map<String, ?>>map(normalizer -> mapTextArguments(arguments, normalizer))
                .distinct()
                .toList();
        for (Map<String, ?> spelling : spellings.subList(0, spellings.size() - 1)) {
            Result page = reader.readList(spelling, caller);
            if (page.found() || hasRowsBeforeOffset(spelling, caller)) {
                return page;
            }
        }
        return reader.readList(spellings.getLast(), caller);
    }

    @Override
    public List<Map<String, ?>> cued(String question) {
        return cue != null && cue.matcher(Folding.normalizeWhitespace(question)).find() ? List.of(Map.of()) : List.of();
    }

    @Override
    public boolean returnsRows() {
        return true;
    }

    /** An empty page after the last row must not switch to another spelling's rows. */
    private boolean hasRowsBeforeOffset(Map<String, ?> arguments, Caller caller) {
        Map<String, @Nullable Object> firstPage = new HashMap<>(arguments);
        return firstPage.remove(ToolParameter.Skip.NAME) != null
                && reader.readList(firstPage, caller).found();
    }

    private Map<String, ?> mapTextArguments(Map<String, ?> arguments, UnaryOperator<String> normalizer) {
        Map<String, @Nullable Object> mapped = new HashMap<>(arguments);
        for (ToolParameter parameter : parameters) {
            if (parameter instanceof ToolParameter.Text && arguments.get(parameter.name()) instanceof String text) {
                mapped.put(parameter.name(), normalizer.apply(text));
            }
        }
        return mapped;
    }

    /** Chinese text is usually stored with full-width punctuation but ASCII letters and digits. */
    private static String normalizeExceptPunctuation(String text) {
        String normalized = Folding.normalizeWhitespace(text);
        for (String fullWidth : FULL_WIDTH_PUNCTUATION) {
            if (text.contains(fullWidth)) {
                normalized = normalized.replace(Folding.normalizeWhitespace(fullWidth), fullWidth);
            }
        }
        return normalized;
    }
}
