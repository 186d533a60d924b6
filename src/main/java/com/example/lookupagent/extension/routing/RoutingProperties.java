package com.example.lookupagent.extension.routing;

import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotBlank;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.validation.annotation.Validated;

/**
 * Routing with the Decisions API.
 *
 * @param enabled whether each question is routed first
 * @param model the model that classifies questions
 * @param threshold the confidence below which a question is escalated
 * @param holdText the answer text for the outcome {@code hold}
 * @param escalateText the answer text for the outcome {@code escalate}
 */
@Validated
@ConfigurationProperties("agent.routing")
record RoutingProperties(
        @DefaultValue("false") boolean enabled,
        @DefaultValue("") String model,
        @DefaultValue("0.7") @Min(0) @Max(1) double threshold,

        @DefaultValue("Nothing was looked up. Please say what to look for. 尚未查询，请说明要查什么。") @NotBlank
        String holdText,

        @DefaultValue("This needs a person. Please contact customer service. 这个问题需要人工处理，请联系客服。") @NotBlank
        String escalateText) {}
