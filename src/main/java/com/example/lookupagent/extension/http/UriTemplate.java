package com.example.lookupagent.extension.http;

import com.example.lookupagent.error.InvalidPropertyException;
import com.example.lookupagent.text.Folding;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.web.util.UriUtils;

/** The path and query of a request. No value can change their structure, because every reserved character is encoded. */
final class UriTemplate {
    private static final Pattern ILLEGAL_CHARACTERS =
            Pattern.compile("[^\\w.~!$&'()*+,;=:@/?%{}-]+|%(?!\\p{XDigit}{2})");
    private static final Pattern DOT_SEGMENT = Pattern.compile("/\\.{1,2}(/|$)");

    private final Template path;
    private final List<Template> queryParameters;

    /** The operator's text is encoded only where a URI does not allow it, so that an escape such as %2B is kept. */
    UriTemplate(String template, String property) {
        String text = Folding.trim(template);
        InvalidPropertyException.check(
                text.matches("/([^{}#]|\\{\\w+})*"),
                property,
                "must start with /, and may use braces only for a variable such as {id}.");
        String[] parts = ILLEGAL_CHARACTERS
                .matcher(text)
                .replaceAll(match -> encode(match.group()))
                .split("\\?", 2);
        this.path = new Template(parts[0]);
        this.queryParameters = parts.length == 1
                ? List.of()
                : Stream.of(parts[1].split("&")).map(Template::new).toList();
    }

    Set<String> getPathVariableNames() {
        return path.getVariableNames();
    }

    Stream<Template> getTemplates() {
        return Stream.concat(Stream.of(path), queryParameters.stream());
    }

    /** Omits a query parameter whose variable is null. Returns empty if a value would lead to another path: "", "." or "..". */
    Optional<String> expand(Map<String, ?> values) {
        if (getPathVariableNames().stream().anyMatch(name -> "".equals(values.get(name)))) {
            return Optional.empty();
        }
        String query = queryParameters.stream()
                .flatMap(parameter -> parameter.expand(values, UriTemplate::encode).stream())
                .collect(Collectors.joining("&"));
        return path.expand(values, UriTemplate::encode)
                .filter(expanded -> !DOT_SEGMENT.matcher(expanded).find())
                .map(expanded -> query.isEmpty() ? expanded : expanded + "?" + query);
    }

    private static String encode(String value) {
        return UriUtils.encode(value, StandardCharsets.UTF_8);
    }
}
