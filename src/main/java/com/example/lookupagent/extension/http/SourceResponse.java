package com.example.lookupagent.extension.http;

import com.example.lookupagent.text.Json;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.springframework.http.HttpHeaders;
import tools.jackson.core.JacksonException;

/** A response from a source that is not an outage. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared or printed.
record SourceResponse(int status, HttpHeaders headers, byte[] body) {
    private static final Pattern NEXT_LINK =
            Pattern.compile("(?i);\\s*rel\\s*=\\s*(\"([^\"]*\\s)?next[\\s\"]|next\\b)");

    /** Returns the body as maps, lists and scalars, or throws if it is not JSON. */
    Object parseJson() {
        try {
            Object json = Json.MAPPER.readValue(body, Object.class);
            if (json instanceof Map || json instanceof List) {
                return json;
            }
        } catch (JacksonException | NumberFormatException e) {
            // Reported below, without the message, which quotes the body.
        }
        throw SourceException.unusable(status, "the body is not a JSON object or array");
    }

    boolean hasNextLink() {
        return headers.getOrEmpty(HttpHeaders.LINK).stream().anyMatch(NEXT_LINK.asPredicate());
    }
}
