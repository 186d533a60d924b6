package com.example.lookupagent.extension.rollback;

import com.example.lookupagent.error.InvalidPropertyException;
import com.example.lookupagent.model.ResilientModelFactory;
import com.example.lookupagent.model.openai.ModelCatalog;
import com.example.lookupagent.model.openai.ModelProperties;
import com.example.lookupagent.model.openai.OpenAiApiClient;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Creates the {@link RollbackSwitch} if a rollback is configured. */
@Configuration(proxyBeanMethods = false)
class RollbackConfiguration {
    @Bean
    @Nullable
    RollbackSwitch rollbackSwitch(
            RollbackProperties properties,
            OpenAiApiClient client,
            ModelProperties modelProperties,
            ModelCatalog catalog,
            ResilientModelFactory modelFactory,
            MeterRegistry meters) {
        if (properties.model().isBlank() && properties.switchFile().isBlank()) {
            return null;
        }
        String modelName = InvalidPropertyException.requireUnquoted(
                "agent.rollback.model",
                InvalidPropertyException.requireValue("agent.rollback.model", properties.model()));
        var model = new ChatCompletionsModel(client, modelName, catalog.getRules(modelName), modelProperties);
        var switchFile =
                Path.of(InvalidPropertyException.requireValue("agent.rollback.switch-file", properties.switchFile()));
        var rollbackSwitch = new RollbackSwitch(switchFile, modelFactory.decorate(model));
        Gauge.builder("agent.rollback.percent", rollbackSwitch::getPercent).register(meters);
        return rollbackSwitch;
    }
}
