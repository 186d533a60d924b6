package com.example.lookupagent.tool;

import org.springframework.core.ResolvableType;

/**
 * A key that an extension adds under every {@code agent.tools.<name>}. Declare it as a bean, or start-up rejects the key
 * as unknown.
 *
 * @param key the key's name, in kebab case
 * @param type the type that the extension binds the key to
 * @param appliesToJavaTools false if only a declared tool may have the key
 */
public record ToolPropertyExtension(String key, ResolvableType type, boolean appliesToJavaTools) {
    public ToolPropertyExtension(String key, ResolvableType type) {
        this(key, type, true);
    }
}
