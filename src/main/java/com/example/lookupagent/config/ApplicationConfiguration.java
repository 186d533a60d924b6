package com.example.lookupagent.config;

import com.example.lookupagent.answer.AnswerProperties;
import com.example.lookupagent.error.InvalidPropertyException;
import com.example.lookupagent.text.Json;
import java.time.Clock;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.boot.actuate.autoconfigure.web.server.ManagementPortType;
import org.springframework.boot.context.properties.ConfigurationPropertiesBindHandlerAdvisor;
import org.springframework.boot.context.properties.bind.AbstractBindHandler;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.jackson.autoconfigure.JsonMapperBuilderCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** Beans for which Spring Boot has no property, and validation of the properties that it reads itself. */
@Configuration(proxyBeanMethods = false)
class ApplicationConfiguration {

    @Bean
    Clock clock(AnswerProperties properties) {
        return Clock.system(properties.timeZone());
    }

    @Bean
    JsonMapperBuilderCustomizer strictStringCustomizer() {
        return Json::disableStringCoercion;
    }

    @Bean
    static BeanFactoryPostProcessor managementPortValidator(Environment environment) {
        return _ -> InvalidPropertyException.check(
                ManagementPortType.get(environment) != ManagementPortType.SAME,
                "management.server.port",
                "must differ from server.port, or the metrics would be public.");
    }

    /** A secret in a file or a Kubernetes Secret often ends with a newline that is not part of its value. */
    @Bean
    static ConfigurationPropertiesBindHandlerAdvisor trailingNewlineRemover() {
        return parent -> new AbstractBindHandler(parent) {
            @Override
            public @Nullable Object onSuccess(
                    ConfigurationPropertyName name, Bindable<?> target, BindContext context, Object result) {
                Object value = result instanceof String text ? text.replaceFirst("[\r\n]+\\z", "") : result;
                return super.onSuccess(name, target, context, value);
            }
        };
    }
}
