package com.example.lookupagent.support;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.beans.factory.config.YamlPropertiesFactoryBean;
import org.springframework.core.io.ClassPathResource;

/** Builds production-like application properties that point to the test servers. */
public final class TestSettings {
    public static final String API_KEY = "sk-KEY-SECRET";
    public static final String CONVERSATION_KEY = "AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8=";

    private TestSettings() {}

    /** Returns properties that disable the tools in tools.yaml and load those in fixture.yaml. */
    public static List<String> withFixture(String modelUrl, int databasePort, Issuer issuer) {
        var toolsYaml = new YamlPropertiesFactoryBean();
        toolsYaml.setResources(new ClassPathResource("tools.yaml"));
        Stream<String> disabledTools = toolsYaml.getObject().stringPropertyNames().stream()
                .filter(key -> key.matches("agent\\.tools\\.[^.]+\\..*"))
                .map(key -> key.replaceFirst("^(agent\\.tools\\.[^.]+).*", "$1.enabled=false"));
        Stream<String> fixture = Stream.of(
                "spring.config.additional-location=" + TestSettings.class.getResource("/fixture.yaml"),
                "agent.security.customer-claim=sub",
                "agent.security.tenant-claim=");
        return Stream.of(production(modelUrl, databasePort, issuer).stream(), disabledTools, fixture)
                .flatMap(settings -> settings)
                .toList();
    }

    public static List<String> production(String modelUrl, int databasePort, Issuer issuer) {
        String jwtPrefix = "spring.security.oauth2.resourceserver.jwt.";
        return List.of(
                "OPENAI_API_KEY=" + API_KEY,
                "OPENAI_MODEL=gpt-6.1-sol",
                "OPENAI_BASE_URL=" + modelUrl + "/v1",
                "server.address=127.0.0.1",
                "management.server.address=127.0.0.1",
                "spring.datasource.url=" + Database.url(databasePort),
                "spring.datasource.username=agent",
                jwtPrefix + "issuer-uri=" + issuer.url(),
                jwtPrefix + "jwk-set-uri=" + issuer.url() + "/keys",
                jwtPrefix + "audiences=lookup-agent",
                "agent.conversation.keys=" + CONVERSATION_KEY,
                "agent.limits.questions-per-minute=100000000");
    }

    /** Converts properties to command-line arguments. The last value of a repeated name takes precedence. */
    public static List<String> arguments(List<String> settings, List<String> overrides) {
        Map<String, String> byName = new LinkedHashMap<>();
        Stream.concat(settings.stream(), overrides.stream())
                .forEach(setting -> byName.put(setting.substring(0, setting.indexOf('=')), "--" + setting));
        return List.copyOf(byName.values());
    }
}
