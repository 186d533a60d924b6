package com.example.lookupagent.model;

import static com.example.lookupagent.support.StubResponse.textResponse;
import static com.example.lookupagent.support.StubResponse.ticket;
import static com.example.lookupagent.support.StubResponse.toolCallResponse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.lookupagent.support.Response;
import com.example.lookupagent.support.RunningService;
import com.example.lookupagent.support.ServiceTest;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class CostTest extends ServiceTest {
    private static final Usage USAGE = new Usage(1, 1000, 300, 50, 200);

    private static PriceProperties createPrices(String input, String output, PriceProperties.ModelPrices... overrides) {
        return new PriceProperties(
                new BigDecimal(input), null, null, output == null ? null : new BigDecimal(output), List.of(overrides));
    }

    @Test
    void reportsCostInAuditLineAndMetricButNotToCaller(CapturedOutput log) {
        try (RunningService service = start(
                "agent.model.prices.input=2",
                "agent.model.prices.cached-input=0.1",
                "agent.model.prices.cache-write=2.5",
                "agent.model.prices.output=10",
                "agent.model.prices.overrides[0].model=gpt-6.1-terra",
                "agent.model.prices.overrides[0].input=1",
                "agent.model.prices.overrides[0].output=5")) {
            model.enqueue(
                    toolCallResponse(ticket("T-1042")),
                    textResponse("Paid.")
                            .withBodyCustomizer(reply -> reply.withObject("/usage/input_tokens_details")
                                    .put("cache_write_tokens", 40)));
            Response answer = customer(service).ask("Mine?").assertAnswered();

            assertThat(answer.body().path("usage").propertyNames())
                    .containsExactly("model_calls", "input_tokens", "cached_input_tokens", "output_tokens");
            assertThat(answer.body().has("prefetched")).isFalse();
            // 154 uncached, 6 cached, 40 written and 40 output tokens.
            await().untilAsserted(() -> assertThat(getOutput(log)).contains("\"cost_usd\":0.0008086"));
            assertThat(service.scrapeMetrics())
                    .containsPattern("agent_model_cost_usd_total\\{.*gpt-6.1-sol.*} 8.08[56]\\d*E-4");
        }
    }

    @Test
    void usesInputPriceForCacheByDefaultAndOverrideForItsModel() {
        var override = new PriceProperties.ModelPrices("small", BigDecimal.ONE, BigDecimal.ZERO, null, BigDecimal.TWO);
        PriceProperties prices = createPrices("2", "10", override);
        assertThat(prices.findPrices("main").orElseThrow().calculateCost(USAGE)).isEqualByComparingTo("0.0025");
        assertThat(prices.findPrices("small").orElseThrow().calculateCost(USAGE))
                .isEqualByComparingTo("0.0008");
    }

    @ParameterizedTest
    @CsvSource({"2, , both input and output", "-1, 10, negative"})
    void rejectsInvalidPrices(String input, String output, String expectedMessage) {
        assertThatThrownBy(() -> createPrices(input, output).findPrices("main"))
                .hasMessageStartingWith("agent.model.prices")
                .hasMessageContaining(expectedMessage);
    }
}
