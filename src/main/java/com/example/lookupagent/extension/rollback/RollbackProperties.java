package com.example.lookupagent.extension.rollback;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The rollback to Chat Completions, which is enabled when both properties are set.
 *
 * @param model the model to use through Chat Completions
 * @param switchFile a file that contains the percentage of callers, 0 to 100, who are routed to that model
 */
@ConfigurationProperties("agent.rollback")
record RollbackProperties(
        @DefaultValue("") String model, @DefaultValue("") String switchFile) {}
