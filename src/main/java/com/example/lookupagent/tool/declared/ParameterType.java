package com.example.lookupagent.tool.declared;

/** The type of a declared tool's argument. */
public enum ParameterType {
    TEXT("string"),
    INTEGER("integer"),
    NUMBER("number"),
    DATE("string"),
    BOOLEAN("boolean");

    private final String jsonType;

    ParameterType(String jsonType) {
        this.jsonType = jsonType;
    }

    String getJsonType() {
        return jsonType;
    }
}
