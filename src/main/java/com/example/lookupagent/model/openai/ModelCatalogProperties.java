package com.example.lookupagent.model.openai;

import static java.util.Objects.requireNonNullElse;

import com.example.lookupagent.model.openai.ModelProperties.Effort;
import com.example.lookupagent.model.openai.ModelProperties.Tier;
import com.example.lookupagent.model.openai.ModelRules.Support;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Additions to the built-in model rules in {@code models.yaml}. They are a list, because a model name contains dots,
 * which a map key would have to escape.
 *
 * @param models entries that add a model, override a built-in one, or map a deployment name to one
 */
@ConfigurationProperties("agent")
public record ModelCatalogProperties(@DefaultValue List<Entry> models) {
    /**
     * The rules of one model. An unset key keeps the value of {@code basedOn}, or else the model's current value.
     *
     * @param name the name in requests, which on Azure is the deployment name
     * @param basedOn a built-in model or an earlier entry to copy
     * @param efforts the supported reasoning efforts
     * @param extraTiers which of the service tiers flex, fast and ultrafast are supported
     * @param sampling when temperature and top_p are supported
     * @param chatTools when tools are supported in Chat Completions
     * @param asyncTools whether async tools are supported
     * @param configurationUpdate whether the effort can change within a chain
     * @param decisions whether the Decisions API is supported
     * @param omitsThinkTag whether the text starts with reasoning that has only a closing tag
     */
    public record Entry(
            @DefaultValue("") String name,
            @Nullable String basedOn,
            @Nullable Set<Effort> efforts,
            @Nullable Set<Tier> extraTiers,
            @Nullable Support sampling,
            @Nullable Support chatTools,
            @Nullable Boolean asyncTools,
            @Nullable Boolean configurationUpdate,
            @Nullable Boolean decisions,
            @Nullable Boolean omitsThinkTag) {
        ModelRules applyTo(ModelRules base) {
            return new ModelRules(
                    requireNonNullElse(efforts, base.efforts()),
                    requireNonNullElse(extraTiers, base.extraTiers()),
                    requireNonNullElse(sampling, base.sampling()),
                    requireNonNullElse(chatTools, base.chatTools()),
                    requireNonNullElse(asyncTools, base.asyncTools()),
                    requireNonNullElse(configurationUpdate, base.configurationUpdate()),
                    requireNonNullElse(decisions, base.decisions()),
                    requireNonNullElse(omitsThinkTag, base.omitsThinkTag()));
        }
    }
}
