package com.example.lookupagent.config;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.limits.LimitProperties;
import com.example.lookupagent.security.AgentSecurityProperties;
import com.example.lookupagent.support.LookupLocker;
import com.example.lookupagent.tool.declared.ToolLoader;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

class UnknownPropertyValidatorTest {
    /** A team's own properties, with JavaBean binding. */
    @ConfigurationProperties("agent.carrier")
    public static class CarrierProperties {
        public void setBaseUrl(String baseUrl) {}
    }

    @EnableConfigurationProperties({
        AgentSecurityProperties.class,
        LimitProperties.class,
        CarrierProperties.class,
        ToolConfiguration.SharedToolProperties.class
    })
    static class PropertyTypes {}

    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withUserConfiguration(PropertyTypes.class)
            .withBean(LookupLocker.class)
            .withBean(ToolLoader.class)
            .withBean(UnknownPropertyValidator.class)
            .withPropertyValues(
                    "agent.tools.my-tool.description=Rows.", "spring.datasource.password=${AGENT_DB_PASSWORD}");

    /** Sets an upper-case {@code name} as an environment variable, and any other as a property. */
    private ApplicationContextRunner withSetting(String name, String value) {
        boolean isVariable = name.equals(name.toUpperCase(Locale.ROOT));
        String sourceName = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
        return runner.withPropertyValues(isVariable ? "unrelated=1" : name + "=" + value)
                .withInitializer(context -> context.getEnvironment()
                        .getPropertySources()
                        .replace(
                                sourceName,
                                new SystemEnvironmentPropertySource(
                                        sourceName, isVariable ? Map.of(name, value) : Map.of())));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "AGENT_SECURITY_CUSTOMER_CLAIMS",
                "AGENT_LIMIT_TOKENS_PER_DAY",
                "AGENT_STORE_PORT",
                "AGENT_TOOLS_MYTOOL_SCOP",
                "AGENT_TOOLS_MYTOOL_SCOPE_FOR_ALL",
                "AGENT_TOOLS_MY_TOOL_COLUMS",
                "AGENT_TOOLS_LOOKUPLOCKER_SCOPE",
                "agent.models.state",
                "agent.limits.rounds.max",
                "agent.limits.tokens.per.day",
                "agent.carrier.base-uri",
                "agent_limits_rounds",
                "agent.tools.lookup-locker.scope",
                "agent.tools.my-tol.enabled",
                "agent.tools.my-tool",
                "agent.tools.my-tool.id.patern",
                "agent.tools.my-tool.parameters[0].requierd"
            })
    void rejectsUnknownPropertyWithoutExposingItsValue(String name) {
        withSetting(name, "SECRET")
                .run(context -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .hasMessageStartingWith(name + " is not a known property")
                        .hasMessageNotContaining("SECRET"));
    }

    @ParameterizedTest
    @CsvSource({
        "AGENT_SECURITY_CUSTOMER_CLAIM, id",
        "AGENT_SECURITY_CUSTOMERCLAIM, id",
        "AGENT_SECURITY_ALLOWEDORIGINS_0, https://a.example",
        "AGENT_TOOLS_MY_TOOL_SCOPE_FOR_ALL, a",
        "AGENT_TOOLS_MYTOOL_PARAMETERS_0_ONEOF, a",
        "AGENT_TOOLS_LOOKUP_LOCKER_ENABLED, false",
        "AGENT_CARRIER_BASEURL, a",
        "AGENT_DB_PASSWORD, a",
        "AGENT_SERVICE_HOST, 127.0.0.1",
        "AGENT_STORE_SERVICE_PORT_REDIS, 6379",
        "AGENT_STORE_PORT, tcp://127.0.0.1:6379",
        "AGENT_PORT_80_TCP_PROTO, tcp",
        "AGENTS_DIRECTORY, a",
        "agent.limits.tokensPerDay, 5",
        "agent.tools.my_tool.status_words[0][1], a",
        "agent.tools.my-tool.public, true",
        "agent.tools.async, my_tool",
        "agent.tools.my-tool.id, ''"
    })
    void acceptsEveryRelaxedBindingForm(String name, String value) {
        withSetting(name, value).run(context -> assertThat(context).hasNotFailed());
    }
}
