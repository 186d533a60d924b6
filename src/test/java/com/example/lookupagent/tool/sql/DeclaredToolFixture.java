package com.example.lookupagent.tool.sql;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.error.InvalidPropertyException;
import com.example.lookupagent.grounding.GroundingValidator;
import com.example.lookupagent.security.AgentSecurityProperties;
import com.example.lookupagent.security.Caller;
import com.example.lookupagent.text.Json;
import com.example.lookupagent.tool.Lookup;
import com.example.lookupagent.tool.Tool;
import com.example.lookupagent.tool.ToolExecutor;
import com.example.lookupagent.tool.ToolRegistry;
import com.example.lookupagent.tool.declared.ToolLoader;
import io.micrometer.observation.ObservationRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.env.Environment;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.mock.env.MockEnvironment;

/** Loads and runs declared tools against the given database. */
public record DeclaredToolFixture(JdbcTemplate database, String tenantClaim) {
    static final Caller CUSTOMER = customer("customer-1");

    static Caller customer(String customer) {
        return new Caller("someone", customer, Set.of());
    }

    /** Declares a tool named "t" from key=value properties. The last value of a repeated key takes precedence. */
    Tool<?> declareTool(String... keys) {
        var environment = new MockEnvironment().withProperty("agent.tools.t.description", "Rows.");
        for (String key : keys) {
            environment.setProperty("agent.tools.t." + key.split("=", 2)[0], key.split("=", 2)[1]);
        }
        return loadTools(environment).get(0);
    }

    List<Tool<?>> loadTools(Environment environment) {
        var security = new AgentSecurityProperties("sub", tenantClaim, List.of());
        var queries = new Queries(database, Clock.system(ZoneId.of("Asia/Shanghai")), security);
        return new ToolLoader(environment, List.of())
                .loadTools(
                        List.of(new SqlRowSourceFactory(queries)),
                        new ToolExecutor(new SimpleAsyncTaskExecutor(), ObservationRegistry.NOOP));
    }

    /** Returns an environment with {@code keys}, a YAML mapping, nested under {@code agent.tools.t}. */
    static Environment createEnvironment(String keys) {
        var environment = new MockEnvironment();
        byte[] file = ("agent.tools.t:\n" + keys.indent(2)).getBytes(StandardCharsets.UTF_8);
        try {
            new YamlPropertySourceLoader()
                    .load("declared", new ByteArrayResource(file))
                    .forEach(environment.getPropertySources()::addLast);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return environment;
    }

    /**
     * Fuzz target: any tool declaration must either load as a working tool or fail with a message that names an {@code
     * agent.tools} property.
     */
    public static void assertLoadsOrReportsProperty(JdbcTemplate database, String yaml) {
        Environment environment;
        try {
            environment = createEnvironment(yaml);
        } catch (RuntimeException e) {
            return; // Invalid YAML, which Spring itself reports.
        }
        try {
            for (Tool<?> tool : new DeclaredToolFixture(database, "").loadTools(environment)) {
                new GroundingValidator(Map.of("", tool.statusWords()), Map.of(), Set.of())
                        .createValidator(List.of(), Stream::empty)
                        .finish("It is paid.");
                Stream.of(tool.named("T-1042, a1043?"), tool.cued("a or b"))
                        .forEach(prefetchArguments ->
                                assertThat(prefetchArguments).doesNotContainNull());
            }
        } catch (InvalidPropertyException | BindException e) {
            assertThat(e).hasMessageContaining("agent.tools");
        }
    }

    /** Runs the tool and returns its result as JSON with single quotes. */
    static String run(Tool<?> tool, String arguments, Caller caller) {
        return Json.write(start(tool, arguments, caller, Duration.ofMinutes(1))
                        .join()
                        .result())
                .replace('"', '\'');
    }

    static CompletableFuture<Lookup> start(Tool<?> tool, String arguments, Caller caller, Duration timeout) {
        var executor = new SimpleAsyncTaskExecutor();
        executor.setVirtualThreads(true);
        var toolRegistry = new ToolRegistry(List.of(tool), Set.of());
        return new ToolExecutor(executor, ObservationRegistry.NOOP)
                .start(toolRegistry.validate(tool.name(), Json.parse(arguments.replace('\'', '"')), caller), timeout);
    }
}
