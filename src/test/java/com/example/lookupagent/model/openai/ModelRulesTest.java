package com.example.lookupagent.model.openai;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.example.lookupagent.error.InvalidPropertyException;
import com.example.lookupagent.model.openai.ModelProperties.Effort;
import com.example.lookupagent.model.openai.ModelProperties.State;
import com.example.lookupagent.model.openai.ModelProperties.Tier;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

class ModelRulesTest {
    private static ModelCatalog createCatalog(Map<String, String> properties) {
        var binder = new Binder(new MapConfigurationPropertySource(properties));
        return new ModelCatalog(binder.bindOrCreate("agent", ModelCatalogProperties.class));
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            # model,                effort,  temperature, top-p, tier, base URL,       async, invalid property
            gpt-6-astra,            NONE,       ,    ,          ,                              , false, reasoning-effort
            gpt-6-astra,            MINIMAL,    ,    ,          ,                              , false, reasoning-effort
            gpt-6-astra-2026-09-03, NONE,       ,    ,          ,                              , false, reasoning-effort
            gpt-6.1-sol,            NONE,       ,    ,          ,                              , false, reasoning-effort
            gpt-6.2-astra,          NONE,       ,    ,          ,                              , false, reasoning-effort
            gpt-6-luna,             MINIMAL,    ,    ,          ,                              , false, reasoning-effort
            gpt-6-sol,              ,        0.2,    ,          ,                              , false, temperature
            gpt-6.2-sol,            ,        0.2,    ,          ,                              , false, temperature
            gpt-6-luna,             LOW,        , 0.9,          ,                              , false, top-p
            gpt-6-sol,              NONE,    0.2, 0.9,          ,                              , true,
            gpt-6.1-terra,          NONE,    0.2,    , FLEX,                                   , true,
            gpt-6.1-sol,            ,           ,    , ULTRAFAST,                              , false,
            gpt-6.2-sol,            ,           ,    , FLEX,                                   , false, service-tier
            gpt-6.3-astra,          ,           ,    , ULTRAFAST,                              , false, service-tier
            gpt-6.3-astra,          MAX,        ,    , PRIORITY,                               , true,
            gpt-6-astra,            ,           ,    , ULTRAFAST, https://eu.api.openai.com/v1 , false, service-tier
            gpt-6-astra,            ,           ,    , ULTRAFAST, https://us.api.openai.com/v1 , true,
            gpt-5.6-sol,            ,           ,    ,          ,                              , true,  agent.tools.async
            gpt-4o-mini,            ,           ,    ,          ,                              , true,  agent.tools.async
            my-own-model,           MINIMAL, 0.2,    , ULTRAFAST,                              , true,
            """)
    void namesUnsupportedProperty(
            String model,
            Effort effort,
            Double temperature,
            Double topP,
            Tier tier,
            String baseUrl,
            boolean hasAsyncTools,
            String invalidProperty) {
        var properties = new ModelProperties(
                State.CHAINED, Duration.ofSeconds(1), 16, effort, null, temperature, topP, tier, null);
        ModelRules rules = createCatalog(Map.of()).getRules(model);

        Throwable thrown =
                catchThrowable(() -> rules.validate(model, baseUrl == null ? "" : baseUrl, properties, hasAsyncTools));

        if (invalidProperty == null) {
            assertThat(thrown).isNull();
        } else {
            assertThat(thrown).isInstanceOf(InvalidPropertyException.class).hasMessageContaining(invalidProperty + " ");
        }
    }

    @Test
    void mapsDeploymentNameToBuiltInModel() {
        var catalog =
                createCatalog(Map.of("agent.models[0].name", "shop-prod", "agent.models[0].based-on", "gpt-6.2-sol"));

        assertThat(catalog.getRules("shop-prod")).isEqualTo(catalog.getRules("gpt-6.2-sol"));
    }

    @Test
    void overridesOnlyTheGivenKeysOfTheNamedModel() {
        var catalog =
                createCatalog(Map.of("agent.models[0].name", "gpt-6.1-sol", "agent.models[0].extra-tiers", "flex"));

        assertThat(catalog.getRules("gpt-6.1-sol").extraTiers()).containsExactly(Tier.FLEX);
        assertThat(catalog.getRules("gpt-6.1-sol").chatTools()).isEqualTo(ModelRules.Support.NEVER);
        assertThat(catalog.getRules("gpt-6-astra").extraTiers()).contains(Tier.ULTRAFAST);
    }

    @Test
    void rejectsEntryWithoutNameOrWithUnknownBase() {
        assertThatThrownBy(() -> createCatalog(Map.of("agent.models[0].based-on", "gpt-6-sol")))
                .hasMessageContaining("agent.models[0].name");
        assertThatThrownBy(
                        () -> createCatalog(Map.of("agent.models[0].name", "shop", "agent.models[0].based-on", "gpt6")))
                .hasMessageContaining("agent.models[0].based-on");
    }
}
