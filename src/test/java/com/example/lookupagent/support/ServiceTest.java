package com.example.lookupagent.support;

import com.example.lookupagent.text.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.boot.test.system.CapturedOutput;
import tools.jackson.databind.JsonNode;

/** Base class for integration tests: the real SDK against a stub model, with PostgreSQL and signed JWTs. */
public abstract class ServiceTest {
    protected static final Database database = new Database();
    protected static final Issuer issuer = new Issuer();
    protected static final ScriptedModel model = new ScriptedModel();

    private static final Map<List<String>, RunningService> SERVICE_CACHE = new HashMap<>();

    @AfterEach
    void verifyModelRequests() {
        model.verifyAndReset();
    }

    /** Returns a service with these property overrides. It is started once and shared between tests. */
    protected static RunningService service(String... overrides) {
        return SERVICE_CACHE.computeIfAbsent(List.of(overrides), key -> start(overrides));
    }

    protected static RunningService start(String... overrides) {
        return start(List.of(), overrides);
    }

    protected static RunningService start(List<Class<?>> additionalBeans, String... overrides) {
        List<String> settings =
                new ArrayList<>(TestSettings.withFixture("http://127.0.0.1:" + model.port(), database.port(), issuer));
        settings.add("spring.datasource.hikari.minimum-idle=1");
        settings.add("resilience4j.retry.instances.model.wait-duration=10ms");
        settings.add("resilience4j.retry.instances.follow-up.max-attempts=1");
        settings.add("resilience4j.circuitbreaker.instances.model.sliding-window-size=10000");
        settings.add("resilience4j.circuitbreaker.instances.model.minimum-number-of-calls=10000");
        settings.addAll(List.of(overrides));
        return RunningService.start(
                settings,
                Stream.concat(Stream.of(LookupLocker.class, ApplicationToolRemover.class), additionalBeans.stream())
                        .toArray(Class<?>[]::new));
    }

    protected static Client customer(RunningService service) {
        return caller(service, "customer-1", "lockers:read");
    }

    protected static Client caller(RunningService service, String subject, String scopes) {
        return service.anonymous().withToken(issuer.token(subject, scopes));
    }

    protected static JsonNode json(String text) {
        return Json.MAPPER.readTree(text.replace('\'', '"'));
    }

    protected static ConditionFactory await() {
        return Awaitility.await().pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(20));
    }

    /**
     * Returns all captured output. Spring caches it until the next write and can miss a write from the asynchronous
     * appender's thread, so this method first invalidates that cache.
     */
    protected static String getOutput(CapturedOutput log) {
        System.out.println();
        return log.getAll();
    }

    /** Runs {@code action} with the {@code org.springframework} loggers at TRACE level. */
    protected static void withSpringTracing(Runnable action) {
        LoggingSystem logging = LoggingSystem.get(ServiceTest.class.getClassLoader());
        logging.setLogLevel("org.springframework", LogLevel.TRACE);
        try {
            action.run();
        } finally {
            logging.setLogLevel("org.springframework", null);
        }
    }
}
