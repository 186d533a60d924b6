package com.example.lookupagent.model.openai;

import static com.example.lookupagent.support.LookupLocker.locker;
import static com.example.lookupagent.support.StubResponse.textResponse;
import static com.example.lookupagent.support.StubResponse.ticket;
import static com.example.lookupagent.support.StubResponse.toolCallResponse;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.model.Reply.PreviousResponse;
import com.example.lookupagent.support.LookupLocker;
import com.example.lookupagent.support.Response;
import com.example.lookupagent.support.RunningService;
import com.example.lookupagent.support.ServiceTest;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ModelPropertiesTest extends ServiceTest {
    private static RunningService getAstraService(String effort) {
        return service(
                "OPENAI_MODEL=gpt-6-astra",
                "agent.model.reasoning-effort=" + effort,
                "agent.model.service-tier=Ultrafast",
                "agent.model.prompt-cache-ttl=12h",
                "agent.tools.async=lookup_locker");
    }

    @Test
    void sendsPropertiesAsRequestParameters() {
        model.enqueue(textResponse("Hello."));

        customer(getAstraService("low")).ask("?").assertAnswered();

        JsonNode sent = model.request(0).body();
        assertThat(Stream.of("/reasoning/effort", "/service_tier", "/prompt_cache_options/ttl")
                        .map(field -> sent.at(field).asString()))
                .containsExactly("low", "ultrafast", "12h");
        assertThat(sent.path("tools").findParents("async"))
                .extracting(tool -> tool.path("name").asString())
                .containsExactly("lookup_locker");
    }

    @Test
    void changesEffortWithinAChainOnceAndBackAgain() {
        model.enqueue(textResponse("1"), textResponse("2"), textResponse("3"), textResponse("4"));

        Response last = customer(getAstraService("low")).ask("?").assertAnswered();
        for (String effort : List.of("high", "high", "low")) {
            last = customer(getAstraService(effort)).ask("?", last).assertAnswered();
        }

        assertThat(model.requests)
                .extracting(request -> request.body().at("/reasoning/effort").asString())
                .containsOnly("low");
        assertThat(model.requests)
                .extracting(request ->
                        request.body().at("/input/0/reasoning/effort").asString(""))
                .containsExactly("", "high", "", "low");
    }

    @Test
    void startsNewChainWhenModelAndEffortChange() {
        model.enqueue(textResponse("One."), textResponse("Two."));

        customer(service())
                .ask("Second", customer(getAstraService("low")).ask("First").assertAnswered())
                .assertAnswered();

        assertThat(model.request(1).body().propertyNames()).doesNotContain("reasoning", "previous_response_id");
        assertThat(model.request(1).body().path("input")).hasSize(3);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void continuesDuringAsyncLookupAndAnswersOnlyAfterItCompletes(boolean streamed) {
        Runnable finishLookup = LookupLocker.SLOW_LOOKUP_PERMITS::release;
        model.enqueue(
                toolCallResponse(locker(99).asAsync(), ticket("T-1042")),
                textResponse("Please wait.", "final_answer").withBodyCustomizer(reply -> finishLookup.run()),
                textResponse("Both."));

        Response response =
                customer(getAstraService("low")).streaming(streamed).ask("?").assertAnswered();

        List<String> ids = model.request(0).callIdsOfReply();
        assertThat(model.request(1).outputs()).containsOnlyKeys(ids.get(1));
        assertThat(model.request(2).outputs()).containsOnlyKeys(ids.get(0));
        assertThat(response.body().findValuesAsString("tool")).containsExactly("lookup_locker", "lookup_ticket");
        assertThat(response.http().body()).doesNotContain("Pleas");
    }

    @Test
    void doesNotChainAcrossEffortChangeWithoutConfigurationUpdateSupport() {
        var properties = new ModelProperties(
                ModelProperties.State.CHAINED,
                Duration.ZERO,
                16,
                ModelProperties.Effort.LOW,
                null,
                null,
                null,
                null,
                null);

        assertThat(new ResponsesRequestFactory("gpt-5.6", ModelRules.forUnlistedModel("gpt-5.6"), properties, true)
                        .canChainFrom(new PreviousResponse("resp_1", "gpt-5.6", "high", "high")))
                .isFalse();
        assertThat(new ResponsesRequestFactory("gpt-5.6", ModelRules.forUnlistedModel("gpt-5.6"), properties, true)
                        .canChainFrom(new PreviousResponse("resp_1", "gpt-5.6", "low", "low")))
                .isTrue();
    }
}
