package com.example.lookupagent.extension.http;

import java.util.Map;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The properties under {@code agent.tools.<name>.http}, which docs/http.md describes. */
record HttpDeclaration(
        @DefaultValue("") String source,
        @DefaultValue("") String get,
        @DefaultValue("") String post,
        @DefaultValue("") String graphql,
        @DefaultValue Map<String, Object> variables,
        @DefaultValue("$") String rows,
        @DefaultValue Map<String, String> fields,
        @DefaultValue("") String more) {}
