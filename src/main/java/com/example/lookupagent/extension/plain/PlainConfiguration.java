package com.example.lookupagent.extension.plain;

import com.example.lookupagent.tool.ToolPropertyExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Registers the key {@code plain} under every tool, whether or not plain answers are enabled. */
@Configuration(proxyBeanMethods = false)
class PlainConfiguration {
    @Bean
    ToolPropertyExtension plainToolProperties() {
        return new ToolPropertyExtension("plain", IntentRegistry.PROPERTIES_BY_LANGUAGE.getType());
    }
}
