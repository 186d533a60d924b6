package com.example.lookupagent.extension.demo;

import static com.example.lookupagent.extension.demo.DemoConfiguration.CALLER;

import com.example.lookupagent.answer.Answer;
import com.example.lookupagent.extension.plain.IntentRegistry;
import com.example.lookupagent.text.Json;
import com.example.lookupagent.tool.Lookup;
import com.example.lookupagent.tool.ToolRegistry;
import com.example.lookupagent.tool.ValidatedToolCall;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/**
 * A stub of a model. It does not interpret the question and calls no tool. It presents the lookups that the service
 * prefetched, each labelled with the reason for its prefetch.
 */
@Component
@Profile("demo")
class OfflineModel {
    static final String NAME = "offline-demo";

    record Output(String answer, Answer.Status status) {}

    private final ToolRegistry toolRegistry;
    private final IntentRegistry intentRegistry;

    OfflineModel(ToolRegistry toolRegistry, IntentRegistry intentRegistry) {
        this.toolRegistry = toolRegistry;
        this.intentRegistry = intentRegistry;
    }

    Output generateOutput(String question, List<Lookup> prefetched) {
        OfflineTexts texts = OfflineTexts.forQuestion(question);
        List<ValidatedToolCall> namedCalls =
                toolRegistry.findNamedCalls(question, CALLER).distinct().toList();
        List<ValidatedToolCall> cuedCalls =
                toolRegistry.findCuedCalls(question, CALLER).toList();
        List<Lookup> records = prefetched.stream()
                .filter(lookup -> !toolRegistry.isDocumentSearch(lookup.tool()))
                .toList();

        List<String> paragraphs = new ArrayList<>();
        paragraphs.addAll(renderRecords(texts.namedLabel(), findResults(namedCalls, records), question));
        paragraphs.addAll(renderMissingRecords(texts, namedCalls, records));
        paragraphs.addAll(renderRecords(texts.listLabel(), findResults(cuedCalls, records), question));
        paragraphs.addAll(renderClosestSection(texts.helpLabel(), prefetched));
        if (paragraphs.isEmpty()) {
            // The service repeats these for every follow-up, so they are presented only if the question caused no
            // prefetch.
            paragraphs.addAll(renderRecords(texts.previousLabel(), records, question));
        }
        if (paragraphs.isEmpty()) {
            return new Output(texts.formatFallback(), Answer.Status.NEEDS_DETAIL);
        }
        boolean anyFound = prefetched.stream().anyMatch(lookup -> lookup instanceof Lookup.Found);
        return new Output(String.join("\n\n", paragraphs), anyFound ? Answer.Status.FOUND : Answer.Status.NEEDS_DETAIL);
    }

    private List<String> renderRecords(String label, List<Lookup> lookups, String question) {
        String lines = lookups.stream()
                .flatMap(lookup -> renderLookup(lookup, question).lines())
                .distinct()
                .collect(Collectors.joining("\n"));
        return lines.isEmpty() ? List.of() : List.of(label + "\n" + lines);
    }

    /** The service passes on only the named records that it found. */
    private static List<String> renderMissingRecords(
            OfflineTexts texts, List<ValidatedToolCall> namedCalls, List<Lookup> records) {
        return namedCalls.stream()
                .filter(call -> findResults(List.of(call), records).isEmpty())
                .map(call -> texts.missingRecord().formatted(Lookup.getRecordName(call.arguments())))
                .toList();
    }

    private List<String> renderClosestSection(String label, List<Lookup> prefetched) {
        return prefetched.stream()
                .filter(lookup -> toolRegistry.isDocumentSearch(lookup.tool()))
                .flatMap(search -> search.result().path("rows").valueStream())
                .limit(1)
                .map(section -> label + "\n" + section.path("text").asString())
                .toList();
    }

    /** A lookup of a tool that has no plain-answer template is rendered as JSON. */
    private String renderLookup(Lookup lookup, String question) {
        return intentRegistry.getIntentsByPreference(question).stream()
                .filter(intent -> intent.tool().name().equals(lookup.tool()))
                .findFirst()
                .flatMap(intent -> intent.template().render(lookup))
                .orElse(Json.write(lookup.result()));
    }

    private static List<Lookup> findResults(List<ValidatedToolCall> calls, List<Lookup> lookups) {
        return lookups.stream()
                .filter(lookup -> calls.stream().anyMatch(call -> isResultOf(call, lookup)))
                .toList();
    }

    private static boolean isResultOf(ValidatedToolCall call, Lookup lookup) {
        return call.tool().equals(lookup.tool()) && call.arguments().equals(lookup.arguments());
    }
}
