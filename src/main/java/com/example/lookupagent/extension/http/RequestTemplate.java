package com.example.lookupagent.extension.http;

import com.example.lookupagent.error.InvalidPropertyException;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The request of an HTTP tool. Both kinds are read-only. */
sealed interface RequestTemplate {
    UriTemplate uri();

    /** Returns the path's template, and that of each query parameter and GraphQL variable. */
    Stream<Template> getTemplates();

    default Set<String> getVariableNames() {
        return getTemplates()
                .flatMap(template -> template.getVariableNames().stream())
                .collect(Collectors.toSet());
    }

    record Get(UriTemplate uri) implements RequestTemplate {
        @Override
        public Stream<Template> getTemplates() {
            return uri.getTemplates();
        }
    }

    record GraphQl(UriTemplate uri, GraphQlTemplate body) implements RequestTemplate {
        @Override
        public Stream<Template> getTemplates() {
            return Stream.concat(uri.getTemplates(), body.getTemplates());
        }
    }

    /** {@code prefix} is that of the declaration, for error messages. */
    static RequestTemplate of(HttpDeclaration http, String prefix) {
        InvalidPropertyException.check(
                http.get().isBlank() != http.post().isBlank(), prefix, "must have either get or post.");
        if (http.post().isBlank()) {
            InvalidPropertyException.check(
                    http.graphql().isBlank() && http.variables().isEmpty(),
                    prefix + ".graphql",
                    "and variables require post instead of get.");
            return new Get(new UriTemplate(http.get(), prefix + ".get"));
        }
        InvalidPropertyException.check(
                !http.graphql().isBlank(),
                prefix + ".graphql",
                "is required, because only a GraphQL query may be sent with post.");
        return new GraphQl(
                new UriTemplate(http.post(), prefix + ".post"),
                new GraphQlTemplate(http.graphql(), http.variables(), prefix + ".graphql"));
    }
}
