package com.example.lookupagent.extension.hardening;

import java.util.HashMap;
import java.util.Map;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;

/** Derives Tomcat's limits from the bulkhead's size. They have the lowest precedence, so any property overrides them. */
@Configuration(proxyBeanMethods = false)
class TomcatDefaultsConfiguration {
    private static final int SPRING_BOOT_MAX_CONNECTIONS = 8192;

    @Bean
    static BeanFactoryPostProcessor tomcatDefaultsPostProcessor(ConfigurableEnvironment environment) {
        int maxConcurrentAnswers = Binder.get(environment)
                .bind("resilience4j.bulkhead.instances.answers.max-concurrent-calls", Integer.class)
                .get();
        Map<String, Object> defaults = new HashMap<>();
        defaults.put("server.tomcat.max-connections", Math.max(SPRING_BOOT_MAX_CONNECTIONS, 2 * maxConcurrentAnswers));
        // Tomcat allocates new buffers for each concurrent request beyond the size of this cache.
        defaults.put("server.tomcat.processor-cache", maxConcurrentAnswers);
        return _ -> environment.getPropertySources().addLast(new MapPropertySource("tomcatDefaults", defaults));
    }
}
