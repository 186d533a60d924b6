package com.example.lookupagent.support;

import com.example.lookupagent.LookupAgentApplication;
import io.github.resilience4j.bulkhead.BulkheadRegistry;
import java.util.List;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.web.context.support.StandardServletEnvironment;

/** The complete application, started in this JVM on ephemeral ports. */
public record RunningService(ConfigurableApplicationContext context) implements AutoCloseable {
    public static RunningService start(List<String> settings, Class<?>... additionalBeans) {
        // A developer's own OPENAI_API_KEY must never reach a test.
        var environment = new StandardServletEnvironment();
        environment.getPropertySources().remove(StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME);
        List<String> arguments = TestSettings.arguments(
                List.of(
                        "server.port=0",
                        "management.server.port=0",
                        // All services in this JVM share one log, so the demo must not change its format.
                        "logging.structured.format.console=logstash"),
                settings);
        return new RunningService(new SpringApplicationBuilder(LookupAgentApplication.class)
                .sources(additionalBeans)
                .environment(environment)
                .registerShutdownHook(false)
                .run(arguments.toArray(String[]::new)));
    }

    public Client anonymous() {
        return createClient("local.server.port");
    }

    public Client management() {
        return createClient("local.management.port");
    }

    public String scrapeMetrics() {
        return management().get("/actuator/prometheus").http().body();
    }

    public int countAnswersInFlight() {
        var permits =
                context.getBean(BulkheadRegistry.class).bulkhead("answers").getMetrics();
        return permits.getMaxAllowedConcurrentCalls() - permits.getAvailableConcurrentCalls();
    }

    private Client createClient(String portProperty) {
        return new Client("http://127.0.0.1:" + context.getEnvironment().getProperty(portProperty), null, false);
    }

    @Override
    public void close() {
        context.close();
    }
}
