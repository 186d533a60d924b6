package com.example.lookupagent.config;

import com.example.lookupagent.limits.LimitProperties;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.jdbc.autoconfigure.JdbcProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.MutablePropertySources;

/** Derives defaults for Spring's properties from related ones. They have the lowest precedence, so an explicit value wins. */
@Configuration(proxyBeanMethods = false)
class DerivedPropertiesConfiguration {
    private static final String DATASOURCE_URL = "spring.datasource.url";
    private static final Duration SHUTDOWN_MARGIN = Duration.ofSeconds(5);
    private static final Duration SOCKET_TIMEOUT_MARGIN = Duration.ofSeconds(2);

    @Bean
    static BeanFactoryPostProcessor derivedPropertiesPostProcessor(ConfigurableEnvironment environment) {
        MutablePropertySources sources = environment.getPropertySources();
        return _ -> {
            // MariaDB's driver also connects to MySQL, but accepts only its own URL scheme.
            String url = environment.getProperty(DATASOURCE_URL, "");
            if (url.startsWith("jdbc:mysql:") && !environment.containsProperty("spring.datasource.driver-class-name")) {
                sources.addFirst(
                        new MapPropertySource("mysql", Map.of(DATASOURCE_URL, url.replaceFirst("mysql", "mariadb"))));
            }
            sources.addLast(new MapPropertySource("derived", deriveDefaults(environment)));
        };
    }

    static Map<String, Object> deriveDefaults(Environment environment) {
        Binder binder = Binder.get(environment);
        Duration deadline =
                binder.bindOrCreate("agent.limits", LimitProperties.class).deadline();
        var template = binder.bindOrCreate("spring.jdbc.template", JdbcProperties.Template.class);
        Duration queryTimeout = Objects.requireNonNullElse(template.getQueryTimeout(), Duration.ZERO);
        Duration socketTimeout = queryTimeout.isZero() ? Duration.ZERO : queryTimeout.plus(SOCKET_TIMEOUT_MARGIN);
        boolean isPostgres = environment.getProperty(DATASOURCE_URL, "").startsWith("jdbc:postgresql:");
        return Map.of(
                // On shutdown, an answer in flight keeps its full deadline.
                "spring.lifecycle.timeout-per-shutdown-phase",
                deadline.plus(SHUTDOWN_MARGIN),
                // Ends a query whose server is unreachable. The unit is seconds for PostgreSQL and ms for MariaDB.
                "spring.datasource.hikari.data-source-properties.socketTimeout",
                Long.toString(isPostgres ? socketTimeout.toSeconds() : socketTimeout.toMillis()));
    }
}
