package com.example.lookupagent.tool.declared;

import com.example.lookupagent.tool.Tool;
import com.example.lookupagent.tool.ToolExecutor;
import com.example.lookupagent.tool.ToolRegistry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** Finds the tools in the environment: the declared ones, and the Java beans that are not disabled. */
@Component
public class ToolLoader {
    /** The key that every tool has, including a Java tool. */
    record CommonKeys(@DefaultValue("true") boolean enabled) {}

    private static final ConfigurationPropertyName TOOLS = ConfigurationPropertyName.of("agent.tools");

    /** A name with any of these keys is a declaration. Any other name that is not a Java tool's is a misspelling. */
    private static final Set<String> REQUIRED_KEYS = Set.of("description", "sql", "columns");

    private final Environment environment;
    private final List<Tool<?>> javaTools;

    public ToolLoader(Environment environment, List<Tool<?>> javaTools) {
        this.environment = environment;
        this.javaTools = javaTools;
    }

    /** Returns the enabled tools, except the internal ones. The executor runs the lookups that a tool includes. */
    public List<Tool<?>> loadTools(List<RowSourceFactory> rowSources, ToolExecutor executor) {
        Binder binder = Binder.get(environment);
        Predicate<String> isEnabled =
                name -> binder.bindOrCreate(ToolRegistry.getPropertyPrefix(name), CommonKeys.class)
                        .enabled();

        List<Tool<?>> tools = new ArrayList<>(javaTools);
        tools.removeIf(tool -> !isEnabled.test(tool.name()));
        Map<String, ToolDeclaration> declarations = new LinkedHashMap<>();
        findDeclaredNames().stream()
                .filter(isEnabled)
                .forEach(name -> declarations.put(
                        name, binder.bindOrCreate(ToolRegistry.getPropertyPrefix(name), ToolDeclaration.class)));

        // Only a tool without an include can be included, so those are created first and no cycle is possible.
        Map<ConfigurationPropertyName, LookupByIdTool> includeTargets = new HashMap<>();
        declarations.entrySet().stream()
                .sorted(Comparator.comparing(
                        entry -> !entry.getValue().include().isEmpty()))
                .forEachOrdered(entry -> {
                    ToolDeclaration declaration = entry.getValue();
                    DeclaredTool tool = new DeclaredToolFactory(entry.getKey(), declaration, rowSources)
                            .createTool(includeTargets, executor);
                    if (tool instanceof LookupByIdTool lookup
                            && declaration.include().isEmpty()) {
                        includeTargets.put(
                                ConfigurationPropertyName.of(ToolRegistry.getPropertyPrefix(tool.name())), lookup);
                    }
                    if (!declaration.internal()) {
                        tools.add(tool);
                    }
                });
        return tools;
    }

    /** Returns the types that each tool's properties are bound to, by property prefix. */
    public Map<String, List<Class<?>>> getPropertyTypes() {
        Map<String, List<Class<?>>> types = new HashMap<>();
        javaTools.forEach(tool -> types.put(ToolRegistry.getPropertyPrefix(tool.name()), List.of(CommonKeys.class)));
        findDeclaredNames()
                .forEach(name -> types.put(
                        ToolRegistry.getPropertyPrefix(name), List.of(CommonKeys.class, ToolDeclaration.class)));
        return types;
    }

    private List<String> findDeclaredNames() {
        Set<ConfigurationPropertyName> prefixes = javaTools.stream()
                .map(tool -> ConfigurationPropertyName.of(ToolRegistry.getPropertyPrefix(tool.name())))
                .collect(Collectors.toCollection(HashSet::new));
        return StreamSupport.stream(
                        ConfigurationPropertySources.get(environment).spliterator(), false)
                .flatMap(source ->
                        source instanceof IterableConfigurationPropertySource names ? names.stream() : Stream.empty())
                .filter(property -> TOOLS.isAncestorOf(property) && property.getNumberOfElements() > 3)
                .filter(property -> REQUIRED_KEYS.contains(property.getElement(3, Form.UNIFORM)))
                .map(property -> property.getElement(2, Form.ORIGINAL).replace('-', '_'))
                // Longest first, so that my-tool from a file wins over mytool from AGENT_TOOLS_MYTOOL_SQL.
                .sorted(Comparator.comparingInt(String::length).reversed())
                .filter(name -> prefixes.add(ConfigurationPropertyName.of(ToolRegistry.getPropertyPrefix(name))))
                .toList();
    }
}
