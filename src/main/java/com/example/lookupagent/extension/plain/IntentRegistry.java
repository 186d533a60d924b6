package com.example.lookupagent.extension.plain;

import com.example.lookupagent.error.InvalidPropertyException;
import com.example.lookupagent.tool.Tool;
import com.example.lookupagent.tool.ToolRegistry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.PropertySource;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** The intents of all tools in all languages. The bean is lazy, so their properties are validated only if they are used. */
@Lazy
@Component
@PropertySource(value = "classpath:plain-languages.properties", encoding = "UTF-8")
public class IntentRegistry {
    static final Bindable<Map<String, IntentProperties>> PROPERTIES_BY_LANGUAGE =
            Bindable.mapOf(String.class, IntentProperties.class);

    private static final String LANGUAGES_PREFIX = "agent.plain-languages.";
    private static final String DEFAULT_LANGUAGE = "en";

    /** Those in the default language are first. */
    private final List<Intent> intents = new ArrayList<>();

    IntentRegistry(PlainProperties plainProperties, ToolRegistry toolRegistry, Environment environment) {
        Map<String, Language> languages = new HashMap<>();
        plainProperties
                .plainLanguages()
                .forEach((code, properties) -> languages.put(code, new Language(LANGUAGES_PREFIX + code, properties)));

        for (Tool<?> tool : toolRegistry.getTools()) {
            String toolPrefix = ToolRegistry.getPropertyPrefix(tool.name()) + ".plain";
            Map<String, IntentProperties> propertiesByLanguage = Binder.get(environment)
                    .bind(toolPrefix, PROPERTIES_BY_LANGUAGE)
                    .orElse(Map.of());
            propertiesByLanguage.forEach((code, properties) -> {
                String propertyPrefix = toolPrefix + "." + code;
                Language language = languages.get(code);
                if (language == null) {
                    throw new InvalidPropertyException(propertyPrefix, "needs " + LANGUAGES_PREFIX + code + ".");
                }
                int index = code.equals(DEFAULT_LANGUAGE) ? 0 : intents.size();
                intents.add(index, Intent.of(propertyPrefix, tool, language, properties));
            });
        }
    }

    /** Returns all intents: first those in the script of {@code text}, and English before other languages. */
    public List<Intent> getIntentsByPreference(String text) {
        boolean isChinese = Language.containsChinese(text);
        return intents.stream()
                .sorted(Comparator.comparing(intent -> intent.language().isChinese() != isChinese))
                .toList();
    }
}
