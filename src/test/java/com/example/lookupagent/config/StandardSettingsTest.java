package com.example.lookupagent.config;

import static com.example.lookupagent.support.StubResponse.textResponse;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.support.CustomResponseAdvice;
import com.example.lookupagent.support.RunningService;
import com.example.lookupagent.support.ServiceTest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import javax.sql.DataSource;
import org.apache.coyote.AbstractProtocol;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.context.LifecycleProperties;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.boot.tomcat.TomcatConnectorCustomizer;
import org.springframework.boot.tomcat.TomcatWebServer;
import org.springframework.boot.web.server.context.WebServerApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.mock.env.MockEnvironment;

/**
 * Tests that defaults are derived from {@code agent.*} properties and that standard Spring properties override them.
 */
class StandardSettingsTest extends ServiceTest {
    private static final String DRIVER_PROPERTY_PREFIX = "spring.datasource.hikari.data-source-properties.";

    private static List<Object> getMaxThreadsAndShutdownTimeout(RunningService service) {
        var server = (TomcatWebServer) ((WebServerApplicationContext) service.context()).getWebServer();
        return List.of(
                ((AbstractProtocol<?>) server.getTomcat().getConnector().getProtocolHandler()).getMaxThreads(),
                service.context().getBean(LifecycleProperties.class).getTimeoutPerShutdownPhase());
    }

    @Test
    void standardPropertiesOverrideDefaults() {
        model.enqueue(textResponse("Hello."), textResponse("Hello."));

        try (RunningService customizedService = start(
                "spring.threads.virtual.enabled=false",
                "spring.task.execution.pool.queue-capacity=0",
                "server.tomcat.threads.max=17",
                "spring.lifecycle.timeout-per-shutdown-phase=3s",
                "spring.jackson.serialization.indent-output=true",
                "spring.jackson.deserialization.fail-on-unknown-properties=false")) {
            assertThat(getMaxThreadsAndShutdownTimeout(customizedService)).containsExactly(17, Duration.ofSeconds(3));
            assertThat(customer(customizedService)
                            .post("{\"question\":\"?\",\"x\":1}")
                            .assertAnswered()
                            .http()
                            .body())
                    .contains("\n");
            customer(customizedService).streaming(true).ask("?").assertAnswered();
        }
    }

    static class CustomTomcatConfiguration {
        @Bean
        TomcatConnectorCustomizer serverHeaderCustomizer() {
            return connector -> connector.setProperty("server", "custom-server");
        }
    }

    @Test
    void appliesTomcatCustomizerAndMaxSwallowSizeUnderContextPath() throws IOException {
        try (RunningService customizedService = start(
                        List.of(CustomTomcatConfiguration.class),
                        "server.tomcat.max-swallow-size=64MB",
                        "server.servlet.context-path=/agent");
                var socket = new Socket(
                        InetAddress.getLoopbackAddress(),
                        URI.create(customizedService.anonymous().url()).getPort())) {

            int size = 32 << 20;
            String requestHead = "POST /agent/v1/answers HTTP/1.0\r\nContent-Length: " + size + "\r\n\r\n";

            socket.getOutputStream().write(requestHead.getBytes(StandardCharsets.UTF_8));
            socket.getOutputStream().write(new byte[size]);

            assertThat(new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                    .contains("HTTP/1.1 401", "Server: custom-server");
        }
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void writesAuditLogWhenRootLevelIsWarn(CapturedOutput log) {
        model.enqueue(textResponse("Hello."));
        try (RunningService warnLevelService = start("logging.level.root=warn")) {
            LoggerFactory.getLogger("test").info("INFO-MESSAGE");
            String traceId =
                    customer(warnLevelService).ask("?").assertAnswered().text("/trace_id");

            await().untilAsserted(() -> assertThat(getOutput(log)).containsPattern("\"audit\".*" + traceId));
            assertThat(getOutput(log)).doesNotContain("INFO-MESSAGE");
        } finally {
            LoggingSystem.get(getClass().getClassLoader())
                    .setLogLevel(null, LogLevel.INFO); // All services in this JVM share the logging system.
        }
    }

    @Test
    void appliesResponseBodyAdviceToAnswersAndProblems() {
        model.enqueue(textResponse("Hello."), textResponse(""));
        try (RunningService serviceWithAdvice =
                start(List.of(CustomResponseAdvice.class), "spring.profiles.active=advised")) {
            assertThat(customer(serviceWithAdvice).ask("?").assertAnswered().header("X-Advised"))
                    .isEqualTo("Answer");
            assertThat(customer(serviceWithAdvice)
                            .ask("?")
                            .assertProblem(502, "empty_answer")
                            .text("/help"))
                    .isEqualTo("Call us.");
        }
    }

    @Test
    void rejectsQuestionWhenThreadPoolIsExhausted() {
        try (RunningService singleThreadService = start(
                "spring.threads.virtual.enabled=false",
                "spring.task.execution.pool.queue-capacity=0",
                "spring.task.execution.pool.core-size=1",
                "spring.task.execution.pool.max-size=1")) {
            var taskBlocker = new Semaphore(0);
            singleThreadService.context().getBean(AsyncTaskExecutor.class).execute(taskBlocker::acquireUninterruptibly);
            try {
                customer(singleThreadService).ask("?").assertProblem(503, "overloaded");
                customer(singleThreadService).streaming(true).ask("?").assertProblem(503, "overloaded");
                assertThat(singleThreadService.countAnswersInFlight()).isZero();
            } finally {
                taskBlocker.release();
            }
        }
    }

    @Test
    void derivesShutdownTimeoutFromDeadline() {
        var environment = new MockEnvironment().withProperty("agent.limits.deadline", "2m");

        assertThat(DerivedPropertiesConfiguration.deriveDefaults(environment))
                .containsEntry("spring.lifecycle.timeout-per-shutdown-phase", Duration.ofSeconds(125));
    }

    @ParameterizedTest
    @CsvSource({"jdbc:postgresql://db/shop, 7", "jdbc:mariadb://db/shop, 7000"})
    void derivesSocketTimeoutInDriverSpecificUnit(String url, String socketTimeout) {
        Map<String, Object> defaults = DerivedPropertiesConfiguration.deriveDefaults(new MockEnvironment()
                .withProperty("spring.jdbc.template.query-timeout", "5s")
                .withProperty("spring.datasource.url", url));

        assertThat(defaults.get(DRIVER_PROPERTY_PREFIX + "socketTimeout")).isEqualTo(socketTimeout);
    }

    /** PgBouncer passes the session to another client after each transaction, so no state may remain in it. */
    @Test
    void leavesNoStateInDatabaseSession() throws SQLException {
        try (RunningService singleConnectionService = start("spring.datasource.hikari.maximum-pool-size=1")) {
            for (int n = 0;
                    n < 10;
                    n++) { // By default, the driver creates a server-side prepared statement on the fifth use.
                model.enqueue(textResponse("Paid."));
                assertThat(customer(singleConnectionService)
                                .ask("T-1042")
                                .assertAnswered()
                                .text("/lookups/0/result/status"))
                        .isEqualTo("paid");
            }
            try (Connection connection = singleConnectionService
                            .context()
                            .getBean(DataSource.class)
                            .getConnection();
                    var query = connection.prepareStatement(
                            "select current_setting('transaction_read_only'),"
                                    + " current_setting('default_transaction_read_only'), (select count(*) from pg_prepared_statements)");
                    var row = query.executeQuery()) {
                row.next();
                assertThat(List.of(row.getString(1), row.getString(2), row.getString(3)))
                        .containsExactly("on", "off", "0");
            }
        }
    }
}
