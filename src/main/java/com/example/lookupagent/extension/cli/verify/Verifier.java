package com.example.lookupagent.extension.cli.verify;

import com.example.lookupagent.answer.AnswerProperties;
import com.example.lookupagent.answer.HandoffHandler;
import com.example.lookupagent.dependency.CheckResult;
import com.example.lookupagent.dependency.Dependency;
import com.example.lookupagent.dependency.DependencyProvider;
import com.example.lookupagent.extension.cli.support.Dollars;
import com.example.lookupagent.limits.LimitProperties;
import com.example.lookupagent.model.Model;
import com.example.lookupagent.model.Receipt;
import com.example.lookupagent.model.ResilientModelFactory;
import com.example.lookupagent.tool.ToolRegistry;
import com.example.lookupagent.tool.ToolSpec;
import io.github.resilience4j.retry.RetryRegistry;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Lazy;
import org.springframework.stereotype.Component;

/** Runs all checks concurrently, and prints one line for each in a fixed order. */
@Lazy
@Component
public class Verifier {
    private final Model mainModel;
    private final List<DependencyProvider> dependencyProviders;
    private final List<ToolSpec> serviceTools;
    private final AnswerProperties answerProperties;
    private final LimitProperties limits;
    private final RetryRegistry retries;

    Verifier(
            @Qualifier(ResilientModelFactory.MODEL) Model mainModel,
            List<DependencyProvider> dependencyProviders,
            ToolRegistry toolRegistry,
            Optional<HandoffHandler> handoffHandler,
            AnswerProperties answerProperties,
            LimitProperties limits,
            RetryRegistry retries) {
        this.mainModel = mainModel;
        this.dependencyProviders = dependencyProviders;
        this.serviceTools = Stream.concat(
                        toolRegistry.getAllToolSpecs().stream(),
                        handoffHandler.map(HandoffHandler::getToolSpec).stream())
                .toList();
        this.answerProperties = answerProperties;
        this.limits = limits;
        this.retries = retries;
    }

    /** Returns whether no check failed. */
    public boolean verify(PrintWriter out) {
        var session = new ProbeSession(limits.deadline());
        List<Check> modelChecks = startMainModelChecks(session);
        List<Check> checks = new ArrayList<>(modelChecks);
        checks.add(Check.start("deletion", () -> {
            modelChecks.forEach(check -> check.result().join());
            return new DeletionCheck(session, mainModel, retries).deleteStoredResponses();
        }));
        dependencyProviders.stream()
                .flatMap(provider -> provider.getDependencies().stream())
                .forEach(dependency -> checks.addAll(startDependencyChecks(dependency, session)));

        int nameWidth =
                checks.stream().mapToInt(check -> check.name().length()).max().orElseThrow();
        for (Check check : checks) {
            CheckResult result = check.result().join();
            out.println(("%s  %-" + nameWidth + "s  %s").formatted(result.status(), check.name(), result.detail()));
        }
        out.println();
        out.println(formatSummary(checks, session.getReceipt()));
        return checks.stream().noneMatch(Check::hasFailed);
    }

    private List<Check> startMainModelChecks(ProbeSession session) {
        var modelChecks = new ModelChecks(session, mainModel, "OPENAI_MODEL");
        List<Check> checks = new ArrayList<>(startToolLoopChecks("", modelChecks));
        Check request = checks.getFirst();
        checks.add(request.startDependent("chaining", modelChecks::checkChaining));
        checks.add(request.startDependent("prompt cache", modelChecks::checkPromptCache));
        return checks;
    }

    private List<Check> startDependencyChecks(Dependency dependency, ProbeSession session) {
        return switch (dependency) {
            case Dependency.Server(var name, var check) -> List.of(Check.start(name, check));
            case Dependency.AnsweringModel(var name, var property, var model) ->
                startToolLoopChecks(name + " ", new ModelChecks(session, model, property));
            case Dependency.ClassifyingModel(var name, var property, var model) ->
                List.of(Check.start(name, new ModelChecks(session, model, property)::checkRequest));
        };
    }

    /** Starts the checks that apply to every API. The others depend on the first. */
    private List<Check> startToolLoopChecks(String namePrefix, ModelChecks checks) {
        Check request = Check.start(namePrefix + "request", checks::checkRequest);
        Supplier<CheckResult> prefetchCheck = answerProperties.anticipate()
                ? checks::checkPrefetch
                : () -> CheckResult.skip("agent.anticipate is false.");
        return List.of(
                request,
                request.startDependent(namePrefix + "tool call", checks::checkToolCall),
                request.startDependent(namePrefix + "tool schemas", () -> checks.checkToolSchemas(serviceTools)),
                request.startDependent(namePrefix + "prefetched call", prefetchCheck),
                request.startDependent(namePrefix + "streaming", checks::checkStreaming),
                request.startDependent(namePrefix + "structured output", checks::checkStructuredOutput));
    }

    private static String formatSummary(List<Check> checks, Receipt receipt) {
        Map<CheckResult.Status, Long> countsByStatus = checks.stream()
                .collect(Collectors.groupingBy(
                        check -> check.result().join().status(), TreeMap::new, Collectors.counting()));
        String counts = countsByStatus.entrySet().stream()
                .map(count -> count.getValue() + " " + count.getKey())
                .collect(Collectors.joining(", "));
        BigDecimal cost = receipt.usage().costUsd();
        return "%s. Used %d model requests and %d tokens%s."
                .formatted(
                        counts,
                        receipt.usage().modelCalls(),
                        receipt.tokens(),
                        cost == null ? "" : ", for " + Dollars.format(cost));
    }
}
