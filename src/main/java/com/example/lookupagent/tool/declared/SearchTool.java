package com.example.lookupagent.tool.declared;

import com.example.lookupagent.security.Caller;
import com.example.lookupagent.text.Folding;
import com.example.lookupagent.tool.Result;
import com.google.re2j.Pattern;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A declared tool that returns the sections of documents that best match a query. */
final class SearchTool extends DeclaredTool {
    private final @Nullable Pattern cue;

    SearchTool(String name, ToolDeclaration declaration, @Nullable Pattern cue, RowReader reader) {
        super(name, declaration, List.of(new ToolParameter.Query()), reader);
        this.cue = cue;
    }

    @Override
    public Result run(Map<String, ?> arguments, Caller caller) {
        return reader.readList(arguments, caller);
    }

    @Override
    public List<Map<String, ?>> cued(String question) {
        boolean isCued = cue != null
                && cue.matcher(Folding.normalizeWhitespace(question)).find();
        return isCued ? List.of(Map.of(ToolParameter.Query.NAME, question)) : List.of();
    }

    @Override
    public boolean returnsRows() {
        return true;
    }

    @Override
    public boolean isDocumentSearch() {
        return true;
    }
}
