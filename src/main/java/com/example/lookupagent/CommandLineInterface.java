package com.example.lookupagent;

import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.beans.BeanUtils;
import org.springframework.context.annotation.ClassPathScanningCandidateComponentProvider;
import org.springframework.core.type.filter.AssignableTypeFilter;
import org.springframework.util.ClassUtils;

/** Runs a command instead of the server. It cannot be a bean, because a command decides whether and how Spring starts. */
public interface CommandLineInterface {
    /**
     * Runs the command that the arguments name.
     *
     * @param arguments the process's arguments, including any settings
     * @return the exit status
     */
    int execute(String... arguments);

    /** Returns whether the arguments contain a command or ask for help, as opposed to containing only settings. */
    static boolean isRequestedBy(String... arguments) {
        return Stream.of(arguments).anyMatch(argument -> argument.matches("\\p{Alpha}[\\w-]*|--help|-h"));
    }

    /** Scans for the implementation, so that deleting its package leaves no registration behind. */
    static Optional<CommandLineInterface> find() {
        var scanner = new ClassPathScanningCandidateComponentProvider(/* useDefaultFilters= */ false);
        scanner.addIncludeFilter(new AssignableTypeFilter(CommandLineInterface.class));
        return scanner.findCandidateComponents(CommandLineInterface.class.getPackageName()).stream()
                .findFirst()
                .map(definition ->
                        ClassUtils.resolveClassName(Objects.requireNonNull(definition.getBeanClassName()), null))
                .map(type -> BeanUtils.instantiateClass(type, CommandLineInterface.class));
    }
}
