package com.example.lookupagent.config;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.AutoConfigurationImportFilter;
import org.springframework.boot.autoconfigure.AutoConfigurationMetadata;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.context.EnvironmentAware;
import org.springframework.core.env.Environment;

/** Skips Spring Boot's data source if no URL is set, so that a service with no SQL tool needs no database. */
public class OptionalDataSourceFilter implements AutoConfigurationImportFilter, EnvironmentAware {
    private boolean hasUrl;

    @Override
    public void setEnvironment(Environment environment) {
        hasUrl = !environment.getProperty("spring.datasource.url", "").isBlank();
    }

    @Override
    public boolean[] match(@Nullable String[] classNames, AutoConfigurationMetadata metadata) {
        boolean[] matches = new boolean[classNames.length];
        for (int index = 0; index < classNames.length; index++) {
            matches[index] =
                    hasUrl || !DataSourceAutoConfiguration.class.getName().equals(classNames[index]);
        }
        return matches;
    }
}
