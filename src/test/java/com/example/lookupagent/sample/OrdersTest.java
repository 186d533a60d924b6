package com.example.lookupagent.sample;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.security.Caller;
import com.example.lookupagent.support.Database;
import com.example.lookupagent.support.Issuer;
import com.example.lookupagent.support.TestSettings;
import com.example.lookupagent.text.Json;
import com.example.lookupagent.tool.ToolExecutor;
import com.example.lookupagent.tool.ToolRegistry;
import com.example.lookupagent.tool.ValidatedToolCall;
import java.time.Duration;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import tools.jackson.databind.JsonNode;

/**
 * An example of a tool test, to copy. It uses the application's own tools and properties, PostgreSQL with sample.sql,
 * and no model.
 */
@SpringBootTest(properties = {"openai.api-key=unused", "openai.base-url=http://127.0.0.1:1"})
class OrdersTest {
    private static final Database database = new Database();
    private static final Issuer issuer = new Issuer();

    @Autowired
    private ToolRegistry toolRegistry;

    @Autowired
    private ToolExecutor toolExecutor;

    @DynamicPropertySource
    static void registerProperties(DynamicPropertyRegistry registry) {
        TestSettings.production("http://127.0.0.1:1", database.port(), issuer).stream()
                .map(setting -> setting.split("=", 2))
                .forEach(setting -> registry.add(setting[0], () -> setting[1]));
    }

    private JsonNode lookUpOrder(String id, Caller caller) {
        ValidatedToolCall validatedCall =
                toolRegistry.validate("lookup_order", Json.createObject().put("order_id", id), caller);
        return toolExecutor.start(validatedCall, Duration.ofSeconds(10)).join().result();
    }

    @Test
    void returnsOwnOrderForUnnormalizedId() {
        assertThat(lookUpOrder("#a1043", new Caller("anna", "customer-1", Set.of())))
                .hasToString(
                        "{\"found\":true,\"order_id\":\"A-1043\",\"status\":\"shipped\",\"expected_delivery\":\"2027-01-09\"}");
    }

    @Test
    void returnsAnotherCustomersOrderOnlyToStaff() {
        assertThat(lookUpOrder("B-2001", new Caller("anna", "customer-1", Set.of()))
                        .path("found")
                        .booleanValue())
                .isFalse();
        assertThat(lookUpOrder("B-2001", new Caller("staff", null, Set.of("orders:read:all")))
                        .path("status")
                        .asString())
                .isEqualTo("refunded");
    }
}
