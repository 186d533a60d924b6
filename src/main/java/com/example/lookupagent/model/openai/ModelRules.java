package com.example.lookupagent.model.openai;

import static com.example.lookupagent.error.InvalidPropertyException.check;

import com.example.lookupagent.model.openai.ModelProperties.Effort;
import com.example.lookupagent.model.openai.ModelProperties.Tier;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** What a model supports. {@link ModelCatalogProperties.Entry} describes the components. */
public record ModelRules(
        Set<Effort> efforts,
        Set<Tier> extraTiers,
        Support sampling,
        Support chatTools,
        boolean asyncTools,
        boolean configurationUpdate,
        boolean decisions,
        boolean omitsThinkTag) {
    /** When a model supports a feature. */
    public enum Support {
        ALWAYS,
        /** Only with the reasoning effort {@code none}. */
        WITHOUT_REASONING,
        NEVER
    }

    private static final Set<Tier> EXTRA_TIERS = Set.of(Tier.FLEX, Tier.FAST, Tier.ULTRAFAST);
    private static final Pattern MODEL_BEFORE_GPT_6 = Pattern.compile("(gpt-[345]|o[134])(o|[.-].*|o-.*)?");
    private static final Pattern NON_US_REGION_URL =
            Pattern.compile("(?i)https://(?!us\\.)[a-z]+\\.api\\.openai\\.com\\b.*");
    private static final String OVERRIDE_HINT = " If the model does support it, add an entry to agent.models.";

    /** Accepts what the operator configures, so that a new model needs no entry, but sends nothing optional by itself. */
    static ModelRules forUnlistedModel(String model) {
        return new ModelRules(
                Set.of(Effort.values()),
                EXTRA_TIERS,
                Support.ALWAYS,
                Support.ALWAYS,
                /* asyncTools= */ !MODEL_BEFORE_GPT_6.matcher(model).matches(),
                /* configurationUpdate= */ false,
                /* decisions= */ true,
                /* omitsThinkTag= */ false);
    }

    public boolean supportsTier(Tier tier) {
        return !EXTRA_TIERS.contains(tier) || extraTiers.contains(tier);
    }

    /** Stops start-up if the provider would reject every request to {@code model} with these properties. */
    void validate(String model, String baseUrl, ModelProperties properties, boolean hasAsyncTools) {
        String unsupported = "is not supported by " + model + ".";
        Effort effort = properties.reasoningEffort();
        List<String> effortLabels = efforts.stream().sorted().map(Effort::label).toList();
        check(
                effort == null || efforts.contains(effort),
                "agent.model.reasoning-effort",
                "must be one of " + effortLabels + " for " + model + "." + OVERRIDE_HINT);

        boolean allowsSampling =
                sampling == Support.ALWAYS || (sampling == Support.WITHOUT_REASONING && effort == Effort.NONE);
        String samplingProblem = sampling == Support.NEVER
                ? unsupported + OVERRIDE_HINT
                : "requires agent.model.reasoning-effort=none for " + model + ".";
        check(allowsSampling || properties.temperature() == null, "agent.model.temperature", samplingProblem);
        check(allowsSampling || properties.topP() == null, "agent.model.top-p", samplingProblem);

        Tier tier = properties.serviceTier();
        check(
                tier == null || supportsTier(tier),
                "agent.model.service-tier",
                "has a value that " + unsupported + OVERRIDE_HINT);
        check(
                tier != Tier.ULTRAFAST || !NON_US_REGION_URL.matcher(baseUrl).matches(),
                "agent.model.service-tier",
                "cannot be ultrafast with a regional OPENAI_BASE_URL outside the US.");

        check(asyncTools || !hasAsyncTools, "agent.tools.async", unsupported + OVERRIDE_HINT);
    }
}
