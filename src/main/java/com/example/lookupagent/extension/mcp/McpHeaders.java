package com.example.lookupagent.extension.mcp;

import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;

/** The HTTP headers that repeat fields of the body for gateways. A header that is absent is null. */
record McpHeaders(
        @Nullable String protocolVersion,
        @Nullable String method,
        @Nullable String name) {
    private static final Pattern PRINTABLE_ASCII = Pattern.compile("[\\t\\x20-\\x7e]*");
    private static final Pattern BASE64_VALUE = Pattern.compile("=\\?base64\\?(.*)\\?=");

    static McpHeaders from(HttpHeaders headers) {
        return new McpHeaders(
                joinValues(headers, "MCP-Protocol-Version"),
                joinValues(headers, "Mcp-Method"),
                joinValues(headers, "Mcp-Name"));
    }

    /** A gateway may read any value of a repeated header, so the first value alone must not count as a match. */
    private static @Nullable String joinValues(HttpHeaders headers, String headerName) {
        List<String> values = headers.getOrEmpty(headerName);
        return values.isEmpty() ? null : String.join(",", values);
    }

    String getEffectiveVersion() {
        return protocolVersion == null ? ProtocolVersions.WITH_BATCHES : protocolVersion;
    }

    boolean matchesMethod(String expected) {
        return expected.equals(method) && PRINTABLE_ASCII.matcher(expected).matches();
    }

    /** Mcp-Name is either printable ASCII or UTF-8 in the form {@code =?base64?...?=}. */
    boolean matchesName(String expected) {
        if (name == null || !PRINTABLE_ASCII.matcher(name).matches()) {
            return false;
        }
        Matcher encoded = BASE64_VALUE.matcher(name);
        if (!encoded.matches()) {
            return name.equals(expected);
        }
        try {
            return new String(Base64.getDecoder().decode(encoded.group(1)), StandardCharsets.UTF_8).equals(expected);
        } catch (IllegalArgumentException e) {
            return false;
        }
    }
}
