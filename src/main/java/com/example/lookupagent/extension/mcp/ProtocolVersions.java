package com.example.lookupagent.extension.mcp;

import java.util.List;
import java.util.stream.Stream;

/** The supported MCP revisions, newest first. "Modern" and "legacy" are the specification's terms. */
final class ProtocolVersions {
    /** Has no handshake. Each request carries its version and the client's capabilities in {@code params._meta}. */
    static final String MODERN = "2026-07-28";

    /** The only revision with JSON-RPC batches. It has no version header, so it applies to a request without one. */
    static final String WITH_BATCHES = "2025-03-26";

    /** The revisions that a client negotiates with {@code initialize}. */
    static final List<String> LEGACY = List.of("2025-11-25", "2025-06-18", WITH_BATCHES);

    static final List<String> ALL =
            Stream.concat(Stream.of(MODERN), LEGACY.stream()).toList();

    private ProtocolVersions() {}
}
