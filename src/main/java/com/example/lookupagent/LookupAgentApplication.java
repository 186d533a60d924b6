package com.example.lookupagent;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;

@SpringBootApplication(proxyBeanMethods = false)
@ConfigurationPropertiesScan
public class LookupAgentApplication {
    public static void main(String[] args) {
        if (CommandLineInterface.isRequestedBy(args)) {
            System.exit(CommandLineInterface.find()
                    .orElseThrow(() -> new IllegalArgumentException(
                            "This build has no commands. Give each setting as --name=value."))
                    .execute(args));
        }
        SpringApplication.run(LookupAgentApplication.class, args);
    }
}
