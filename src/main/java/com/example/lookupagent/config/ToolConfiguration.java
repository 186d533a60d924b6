package com.example.lookupagent.config;

import com.example.lookupagent.error.InvalidPropertyException;
import com.example.lookupagent.security.AgentSecurityProperties;
import com.example.lookupagent.tool.ToolExecutor;
import com.example.lookupagent.tool.ToolRegistry;
import com.example.lookupagent.tool.declared.RowSourceFactory;
import com.example.lookupagent.tool.declared.ToolLoader;
import com.example.lookupagent.tool.sql.Queries;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.DependsOn;
import org.springframework.context.annotation.Lazy;
import org.springframework.jdbc.core.JdbcTemplate;

/** Registers the enabled tools. */
@Configuration(proxyBeanMethods = false)
class ToolConfiguration {
    /**
     * The properties that apply to all tools.
     *
     * @param async the names of the tools that the model need not wait for
     */
    @ConfigurationProperties("agent.tools")
    record SharedToolProperties(@DefaultValue Set<String> async) {}

    /** The validator runs first, so that a misspelled key is reported as such and not as a missing one. */
    @Bean
    @DependsOn("unknownPropertyValidator")
    ToolRegistry toolRegistry(
            ToolLoader loader,
            List<RowSourceFactory> rowSources,
            ToolExecutor executor,
            SharedToolProperties properties) {
        return new ToolRegistry(loader.loadTools(rowSources, executor), properties.async());
    }

    /** Lazy, so that only a tool that runs SQL needs a database. */
    @Bean
    @Lazy
    Queries queries(Optional<JdbcTemplate> jdbc, Clock clock, AgentSecurityProperties security) {
        return new Queries(
                jdbc.orElseThrow(() -> new InvalidPropertyException(
                        "spring.datasource.url", "is required, because an enabled tool uses SQL.")),
                clock,
                security);
    }
}
