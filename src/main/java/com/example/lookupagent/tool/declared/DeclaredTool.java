package com.example.lookupagent.tool.declared;

import com.example.lookupagent.security.Caller;
import com.example.lookupagent.tool.Tool;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What every declared tool takes from its declaration. */
abstract sealed class DeclaredTool extends Tool<Map<String, ?>> permits ListTool, LookupByIdTool, SearchTool {
    final RowReader reader;
    private final ToolDeclaration declaration;

    DeclaredTool(String name, ToolDeclaration declaration, List<ToolParameter> parameters, RowReader reader) {
        super(name, declaration.description().strip(), new DeclaredArguments(parameters));
        this.declaration = declaration;
        this.reader = reader;
    }

    @Override
    public boolean isOfferedTo(Caller caller) {
        return (declaration.scope().isEmpty() || caller.has(declaration.scope())) && reader.isAvailableTo(caller);
    }

    @Override
    public List<List<String>> statusWords() {
        return declaration.statusWords().stream()
                .map(ToolDeclaration::toDistinctStrings)
                .toList();
    }

    @Override
    public List<String> quotedFields() {
        return declaration.quote();
    }

    @Override
    public Facts facts() {
        List<String> scopes =
                ToolDeclaration.toDistinctStrings(List.of(declaration.scope(), declaration.scopeForAll()));
        List<String> fields = Stream.concat(declaration.columns().stream(), declaration.include().keySet().stream())
                .toList();
        return new Facts(fields, scopes, /* hasExactIds= */ !returnsRows());
    }
}
