package com.example.lookupagent.tool.declared;

import com.example.lookupagent.security.Caller;
import com.example.lookupagent.text.Json;
import com.example.lookupagent.tool.Result;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/** A declared tool that finds one record by its id. */
final class LookupByIdTool extends DeclaredTool {
    /** The variable that holds the id in a query, whatever the argument's name. */
    static final String ID_VARIABLE = "id";

    private final ToolParameter.Id idParameter;
    private final IncludedLookups includedLookups;

    LookupByIdTool(
            String name,
            ToolDeclaration declaration,
            ToolParameter.Id idParameter,
            RowReader reader,
            IncludedLookups includedLookups) {
        super(name, declaration, List.of(idParameter), reader);
        this.idParameter = idParameter;
        this.includedLookups = includedLookups;
    }

    String getIdArgumentName() {
        return idParameter.name();
    }

    @Override
    public Result run(Map<String, ?> arguments, Caller caller) {
        String id = String.valueOf(arguments.get(idParameter.name()));
        Result result = Result.NOT_FOUND;
        for (String spelling : idParameter.format().getSpellings(id)) {
            result = reader.readOne(Map.of(ID_VARIABLE, spelling), caller);
            if (result.found()) {
                return includedLookups.addTo(addId(spelling, result), caller);
            }
        }
        return addId(id, result);
    }

    @Override
    public List<Map<String, ?>> named(String question) {
        return idParameter.format().findIds(question).stream()
                .<Map<String, ?>>map(id -> Map.of(idParameter.name(), id))
                .toList();
    }

    /** Sets the id twice: to make it the first field, and to overwrite a column of the same name, which may be null. */
    private Result addId(String id, Result row) {
        ObjectNode fields = Json.createObject().put(idParameter.name(), id).setAll((ObjectNode) row.fields());
        return new Result(row.found(), fields.put(idParameter.name(), id));
    }
}
