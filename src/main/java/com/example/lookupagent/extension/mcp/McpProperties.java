package com.example.lookupagent.extension.mcp;

import com.example.lookupagent.error.InvalidPropertyException;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The properties of the Model Context Protocol endpoint.
 *
 * @param enabled whether /mcp offers the tools to other agents
 * @param resource the public URL of /mcp. A token with this audience is valid only for /mcp
 */
@ConfigurationProperties("agent.mcp")
record McpProperties(
        @DefaultValue("false") boolean enabled,
        @DefaultValue("") String resource) {

    static final String PATH = "/mcp";

    McpProperties {
        resource = InvalidPropertyException.requireUnquoted("agent.mcp.resource", resource);
        InvalidPropertyException.check(
                resource.matches("|https?://[^/?#\\s]+(/[^?#\\s]*)?"),
                "agent.mcp.resource",
                "must be a URL such as https://agent.example.com/mcp.");
    }

    boolean hasResource() {
        return !resource.isEmpty();
    }
}
