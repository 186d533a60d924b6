package com.example.lookupagent.config;

import com.example.lookupagent.config.PropertySchema.NamingStyle;
import com.example.lookupagent.config.PropertySchema.PropertyPath;
import com.example.lookupagent.error.InvalidPropertyException;
import com.example.lookupagent.tool.ToolPropertyExtension;
import com.example.lookupagent.tool.declared.ToolDeclaration;
import com.example.lookupagent.tool.declared.ToolLoader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.ConfigurationPropertiesBean;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.stereotype.Component;

/**
 * Stops start-up if an {@code agent.*} property or an {@code AGENT_*} variable is bound to nothing, because a misspelled
 * name leaves a default in force. Spring's {@code ignoreUnknownFields} skips environment variables and prints values.
 */
@Component
class UnknownPropertyValidator implements InitializingBean {
    private static final Pattern AGENT_PROPERTY = Pattern.compile("(?is)agent[._\\[].*");

    /** Kubernetes defines these for every Service whose name starts with "agent". Matched against name=value. */
    private static final Pattern KUBERNETES_VARIABLE =
            Pattern.compile("\\w+_(SERVICE_(HOST|PORT\\w*)=|PORT=(tcp|udp|sctp)://|PORT_\\d+_(TCP|UDP|SCTP)\\w*=).*");

    /** GitHub Actions defines this in every job. */
    private static final String CI_VARIABLE = "AGENT_TOOLSDIRECTORY";

    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{([^:{}]+)");

    private final ConfigurableApplicationContext context;
    private final ToolLoader toolLoader;
    private final List<ToolPropertyExtension> toolExtensions;

    UnknownPropertyValidator(
            ConfigurableApplicationContext context, ToolLoader toolLoader, List<ToolPropertyExtension> toolExtensions) {
        this.context = context;
        this.toolLoader = toolLoader;
        this.toolExtensions = toolExtensions;
    }

    @Override
    public void afterPropertiesSet() {
        List<PropertySchema> schemas = getSchemas();
        Set<String> unknownNames = new TreeSet<>();
        Set<String> placeholderNames = new HashSet<>();
        for (var source : context.getEnvironment().getPropertySources()) {
            if (source instanceof EnumerablePropertySource<?> properties) {
                boolean isEnvironment = source instanceof SystemEnvironmentPropertySource;
                for (String name : properties.getPropertyNames()) {
                    String value = Objects.toString(properties.getProperty(name), "");
                    PLACEHOLDER
                            .matcher(value)
                            .results()
                            .forEach(placeholder -> placeholderNames.add(placeholder.group(1)));
                    if (AGENT_PROPERTY.matcher(name).matches() && !isKnown(name, value, isEnvironment, schemas)) {
                        unknownNames.add(name);
                    }
                }
            }
        }
        // A name that another property refers to, as in ${AGENT_DB_PASSWORD}, is in use.
        unknownNames.removeAll(placeholderNames);
        if (!unknownNames.isEmpty()) {
            throw new InvalidPropertyException(
                    String.join(", ", unknownNames), "is not a known property. Correct the name or remove it.");
        }
    }

    private List<PropertySchema> getSchemas() {
        // Throws a binding failure. getAll would skip that bean, whose properties would then be reported as unknown.
        context.getBeansWithAnnotation(ConfigurationProperties.class);
        List<PropertySchema> schemas = new ArrayList<>();
        for (ConfigurationPropertiesBean bean :
                ConfigurationPropertiesBean.getAll(context).values()) {
            schemas.add(new PropertySchema(
                    bean.getAnnotation().prefix(), bean.asBindTarget().getType()));
        }
        Map<String, List<Class<?>>> toolTypes = toolLoader.getPropertyTypes();
        toolTypes.forEach((prefix, types) -> {
            types.forEach(type -> schemas.add(new PropertySchema(prefix, ResolvableType.forClass(type))));
        });
        // A Java tool that is disabled by a condition has no bean, but may have its own properties class.
        List<String> toolPrefixes = schemas.stream()
                .map(PropertySchema::prefix)
                .filter(prefix -> prefix.startsWith("agent.tools."))
                .toList();
        for (ToolPropertyExtension extension : toolExtensions) {
            toolPrefixes.stream()
                    .filter(prefix -> extension.appliesToJavaTools()
                            || toolTypes.getOrDefault(prefix, List.of()).contains(ToolDeclaration.class))
                    .forEach(prefix ->
                            schemas.add(new PropertySchema(prefix + "." + extension.key(), extension.type())));
        }
        return schemas;
    }

    private static boolean isKnown(String name, String value, boolean isEnvironment, List<PropertySchema> schemas) {
        if (isEnvironment
                && (name.equals(CI_VARIABLE)
                        || KUBERNETES_VARIABLE.matcher(name + "=" + value).matches())) {
            return true;
        }
        boolean isVariable = isEnvironment && !name.contains(".");
        ConfigurationPropertyName parsed = ConfigurationPropertyName.adapt(name, isVariable ? '_' : '.');
        List<String> segments = IntStream.range(0, parsed.getNumberOfElements())
                .mapToObj(index -> parsed.getElement(index, Form.UNIFORM))
                .toList();
        Stream<NamingStyle> styles = isVariable ? Stream.of(NamingStyle.values()) : Stream.of(NamingStyle.DASH_REMOVED);
        return styles.map(style -> new PropertyPath(segments, style, value.isEmpty()))
                .anyMatch(path -> schemas.stream().anyMatch(schema -> schema.accepts(path)));
    }
}
