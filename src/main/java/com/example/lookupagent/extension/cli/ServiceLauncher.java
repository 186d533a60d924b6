package com.example.lookupagent.extension.cli;

import java.util.function.Function;
import org.springframework.context.ApplicationContext;

/** Provides a command with the service's beans. */
interface ServiceLauncher {
    /** Starts the service, applies {@code action} to it, and stops it. Throws if it does not start. */
    <T> T runWithService(Function<ApplicationContext, T> action);
}
