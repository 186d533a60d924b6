package com.example.lookupagent.dependency;

import java.util.List;

/** The extension point of the {@code verify} command, which checks the dependencies of every bean of this type. */
public interface DependencyProvider {
    /**
     * Describes the configured dependencies, without contacting them.
     *
     * @return the dependencies, in the order of the report
     */
    List<Dependency> getDependencies();
}
