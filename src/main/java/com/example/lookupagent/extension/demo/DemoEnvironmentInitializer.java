package com.example.lookupagent.extension.demo;

import com.example.lookupagent.error.InvalidPropertyException;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.EnvironmentAware;
import org.springframework.context.annotation.Profile;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.stereotype.Component;

/** Adds the demo's properties before any are bound, and rejects those that are unsafe without authentication. */
@Component
@Profile("demo")
class DemoEnvironmentInitializer implements BeanFactoryPostProcessor, EnvironmentAware, DisposableBean {
    private static final Logger log = LoggerFactory.getLogger(DemoEnvironmentInitializer.class);

    private ConfigurableEnvironment environment = new StandardEnvironment();
    private @Nullable StubServer stubServer;
    private boolean isOffline;

    @Override
    public void setEnvironment(Environment environment) {
        this.environment = (ConfigurableEnvironment) environment;
    }

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        InvalidPropertyException.check(
                !isSet("spring.datasource.url"),
                "spring.datasource.url",
                "cannot be used in the demo, which has no authentication.");
        isOffline = !isSet("openai.api-key") || !isSet("openai.model");
        InvalidPropertyException.check(
                isOffline || isLoopback(environment.getProperty("server.address", "")),
                "server.address",
                "must be a loopback address while the demo has a real OPENAI_API_KEY, because the demo has no authentication.");
        stubServer = new StubServer();
        if (isOffline) {
            log.info("OPENAI_API_KEY and OPENAI_MODEL are not both set, so a stub model answers");
            var handler = new OfflineResponsesHandler(beans.getBeanProvider(OfflineModel.class));
            addOfflineModelProperties(stubServer.addHandler("/v1", handler));
        }
        addDefaultProperties(stubServer.addHandler(
                "/tickets", exchange -> beans.getBean(StubHelpDesk.class).handle(exchange)));
    }

    private void addOfflineModelProperties(String baseUrl) {
        var properties = Map.<String, Object>ofEntries(
                Map.entry("openai.api-key", "offline"),
                Map.entry("openai.model", OfflineModel.NAME),
                Map.entry("openai.base-url", baseUrl),
                Map.entry("openai.proxy", ""));
        environment.getPropertySources().addFirst(new MapPropertySource("offline model", properties));
    }

    private void addDefaultProperties(String helpDeskUrl) {
        var properties = Map.<String, Object>ofEntries(
                Map.entry("agent.conversation.keys", generateKey()),
                Map.entry("demo.help-desk-url", helpDeskUrl),
                Map.entry("agent.handoff.secret", "whsec_" + generateKey()));
        environment.getPropertySources().addLast(new MapPropertySource("demo defaults", properties));
    }

    private static String generateKey() {
        byte[] key = new byte[32];
        new SecureRandom().nextBytes(key);
        return Base64.getEncoder().encodeToString(key);
    }

    boolean isOffline() {
        return isOffline;
    }

    /** Does not resolve {@code host}, because an attacker's host name can also resolve to a loopback address. */
    static boolean isLoopback(String host) {
        return host.matches("localhost|127(\\.\\d{1,3}){3}|\\[?::1]?");
    }

    private boolean isSet(String property) {
        return !environment.getProperty(property, "").isBlank();
    }

    @Override
    public void destroy() {
        if (stubServer != null) {
            stubServer.close();
        }
    }
}
