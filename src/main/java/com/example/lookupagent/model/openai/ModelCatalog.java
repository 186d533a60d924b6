package com.example.lookupagent.model.openai;

import static com.example.lookupagent.error.InvalidPropertyException.requireUnquoted;
import static com.example.lookupagent.error.InvalidPropertyException.requireValue;

import com.example.lookupagent.error.InvalidPropertyException;
import com.example.lookupagent.model.openai.ModelCatalogProperties.Entry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.io.ClassPathResource;
import org.springframework.stereotype.Component;

/** Finds a model's rules in {@code models.yaml} and {@code agent.models}. */
@Component
public class ModelCatalog {
    private static final String BUILT_IN_RESOURCE = "models.yaml";
    private static final Pattern SNAPSHOT_SUFFIX = Pattern.compile("-\\d{4}-\\d{2}-\\d{2}$");

    private final Map<String, ModelRules> rulesByName = new HashMap<>();

    public ModelCatalog(ModelCatalogProperties properties) {
        addEntries(loadBuiltInEntries());
        addEntries(properties.models());
    }

    /** A dated snapshot has the rules of its model, unless it has its own entry. */
    public ModelRules getRules(String model) {
        return findRules(model).orElseGet(() -> ModelRules.forUnlistedModel(model));
    }

    private Optional<ModelRules> findRules(String model) {
        String undatedName = SNAPSHOT_SUFFIX.matcher(model).replaceFirst("");
        return Optional.ofNullable(rulesByName.getOrDefault(model, rulesByName.get(undatedName)));
    }

    private void addEntries(List<Entry> entries) {
        for (int index = 0; index < entries.size(); index++) {
            Entry entry = entries.get(index);
            String prefix = "agent.models[" + index + "].";
            String name = requireUnquoted(prefix + "name", requireValue(prefix + "name", entry.name()));
            ModelRules base = entry.basedOn() == null
                    ? getRules(name)
                    : findRules(entry.basedOn().strip())
                            .orElseThrow(() -> new InvalidPropertyException(
                                    prefix + "based-on",
                                    "must be one of " + new TreeSet<>(rulesByName.keySet()) + "."));
            rulesByName.put(name, entry.applyTo(base));
        }
    }

    /** The file is not imported as configuration, because Spring would replace its list with the operator's. */
    private static List<Entry> loadBuiltInEntries() {
        try {
            var sources =
                    new YamlPropertySourceLoader().load(BUILT_IN_RESOURCE, new ClassPathResource(BUILT_IN_RESOURCE));
            return new Binder(ConfigurationPropertySources.from(sources))
                    .bind("agent", ModelCatalogProperties.class)
                    .get()
                    .models();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
