package com.example.lookupagent.dependency;

import com.example.lookupagent.model.Model;
import java.util.function.Supplier;

/** An external system that the service needs. Its name labels its lines in the report. */
public sealed interface Dependency {
    /** A server with a check of its own, which must send no customer data. */
    record Server(String name, Supplier<CheckResult> check) implements Dependency {}

    /**
     * A model that runs the tool loop.
     *
     * @param property the setting that selects the model
     */
    record AnsweringModel(String name, String property, Model model) implements Dependency {}

    /**
     * A model that only classifies a question.
     *
     * @param property the setting that selects the model
     */
    record ClassifyingModel(String name, String property, Model model) implements Dependency {}
}
