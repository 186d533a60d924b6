package com.example.lookupagent.extension.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.support.TextFuzzer;
import com.example.lookupagent.text.Json;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TemplateFuzzTest {
    @Test
    void expandsAnyTemplateToAValidUri() {
        TextFuzzer.fuzzParser(
                List.of("/orders/{id}/items?fields=+a,b[0]&q=name:{search}&n={limit}&flag"),
                text -> new UriTemplate(text, "get")
                        .expand(Map.of("id", "a/b", "search", "x&y", "limit", 3))
                        .ifPresent(path -> assertThat(URI.create("https://shop.example" + path)
                                        .getHost())
                                .isEqualTo("shop.example")));
    }

    @Test
    void sendsAnyAcceptedGraphQlQueryUnchanged() {
        TextFuzzer.fuzzParser(
                List.of("query($id: ID!) { a(b: \"\\\"}\", c: \"\"\"x\"\"\") { mutation } } # mutation"), query -> {
                    byte[] body =
                            new GraphQlTemplate(query, Map.of("id", "{id}"), "graphql").createBody(Map.of("id", "7"));
                    assertThat(Json.MAPPER.readTree(body).path("query").asString())
                            .isEqualTo(query);
                });
    }

    @Test
    void keepsAnyValueInsideItsPathSegmentAndParameter() {
        var template = new UriTemplate("/orders/{id}/items?q={id}", "get");

        TextFuzzer.fuzzParser(
                List.of("A-1042", "../..%2F", "..", "a?b=c&d#e"),
                id -> template.expand(Map.of("id", id)).ifPresent(path -> {
                    URI uri = URI.create("https://shop.example" + path).normalize();
                    assertThat(uri.getRawPath()).matches("/orders/[^/]+/items");
                    assertThat(uri.getRawQuery()).matches("q=[^&]*");
                }));
    }
}
