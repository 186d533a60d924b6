package com.example.lookupagent.extension.cli;

import com.example.lookupagent.LookupAgentApplication;
import com.example.lookupagent.extension.cli.support.CommandException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.web.context.support.StandardServletEnvironment;

/** Starts the complete service, so that a command uses the same beans and the same validation, but opens no port. */
final class SpringServiceLauncher implements ServiceLauncher {
    private static final Map<String, Object> NO_PORTS = Map.of("server.port", -1, "management.server.port", -1);

    /** Only warnings, as plain text. An exception is shown as its chain of causes. */
    private static final Map<String, Object> LOGGING_DEFAULTS = Map.of(
            "logging.structured.format.console", "",
            "logging.pattern.console", "log: %msg %kvp%n%ex{0}",
            "logging.level.root", "warn",
            // It repeats a start-up failure with the whole chain of beans.
            "logging.level.org.springframework.boot.web.server.servlet.context", "error",
            "logging.level.audit", "warn",
            "logging.level.transcript", "warn");

    private final List<String> settings;

    SpringServiceLauncher(List<String> settings) {
        this.settings = settings;
    }

    @Override
    public <T> T runWithService(Function<ApplicationContext, T> action) {
        try (ConfigurableApplicationContext context = startService()) {
            return action.apply(context);
        }
    }

    private ConfigurableApplicationContext startService() {
        // Spring appends the configuration files, so these defaults override them but not the variables or the
        // arguments.
        var environment = new StandardServletEnvironment();
        environment.getPropertySources().addLast(new MapPropertySource("command logging", LOGGING_DEFAULTS));
        try {
            return new SpringApplicationBuilder(LookupAgentApplication.class)
                    .environment(environment)
                    .initializers(
                            _ -> environment.getPropertySources().addFirst(new MapPropertySource("no ports", NO_PORTS)))
                    .run(settings.toArray(String[]::new));
        } catch (RuntimeException e) {
            // Spring has logged the cause.
            throw new CommandException("The service did not start with these settings. The cause is above.");
        }
    }
}
