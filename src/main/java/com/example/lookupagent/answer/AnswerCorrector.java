package com.example.lookupagent.answer;

import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.grounding.GroundingValidator;
import com.example.lookupagent.grounding.Violation;
import com.example.lookupagent.model.Prompt;
import com.example.lookupagent.text.Json;
import com.example.lookupagent.tool.Lookup;
import com.example.lookupagent.tool.Tool;
import com.example.lookupagent.tool.ToolRegistry;
import com.example.lookupagent.tool.ToolSpec;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;

/** Connects grounding to the tool loop. It creates each reply's validator, and turns violations into a correction. */
@Component
class AnswerCorrector {
    private static final String CORRECTION_INSTRUCTIONS =
            "Your answer was not shown, as this question's lookups do not support it. Look up"
                    + " what is missing, or answer again, in the user's language and with no word of this note.";
    private static final String CORRECTIONS_METRIC = "agent.check.corrections";
    private static final String FAILURES_METRIC = "agent.check.failures";

    /** The worked examples in the instructions have invented figures. */
    private static final Pattern EXAMPLES = Pattern.compile("(?is)<examples>.*?(</examples>|\\z)");

    private final boolean isEnabled;
    private final GroundingValidator groundingValidator;
    private final MeterRegistry meters;

    AnswerCorrector(AnswerProperties properties, ToolRegistry toolRegistry, MeterRegistry meters) {
        Map<String, List<List<String>>> statusWordsByTool = new TreeMap<>();
        Map<String, List<String>> quotedFieldsByTool = new TreeMap<>();
        for (Tool<?> tool : toolRegistry.getTools()) {
            statusWordsByTool.put(tool.name(), tool.statusWords());
            quotedFieldsByTool.put(tool.name(), tool.quotedFields());
        }
        this.isEnabled = properties.checkAnswers();
        Set<String> documentTools = toolRegistry.getTools().stream()
                .filter(Tool::isDocumentSearch)
                .map(Tool::name)
                .collect(Collectors.toSet());
        this.groundingValidator = new GroundingValidator(statusWordsByTool, quotedFieldsByTool, documentTools);
        this.meters = meters;
        // Registered at zero, or Prometheus would not see the first increment as an increase.
        for (Violation.Kind kind : Violation.Kind.values()) {
            getCounter(CORRECTIONS_METRIC, kind);
            getCounter(FAILURES_METRIC, kind);
        }
    }

    ReplyValidator createValidator(Prompt prompt, List<Lookup> lookups) {
        return isEnabled
                ? new ReplyValidator.Enabled(
                        groundingValidator,
                        groundingValidator.createValidator(lookups, () -> getContextTexts(prompt)),
                        lookups)
                : new ReplyValidator.Disabled();
    }

    /**
     * Records a rejected answer, and returns the message that asks the model for another.
     *
     * @throws ProblemException {@code ungrounded_answer}, if the question has already had a correction or has no round left
     */
    Prompt.Correction createCorrection(
            AnswerText answer, List<Violation> violations, QuestionState state, boolean hasRoundLeft) {
        boolean mayCorrect = hasRoundLeft && state.rejectedAnswers.isEmpty();
        for (Violation.Kind kind : violations.stream().map(Violation::kind).collect(Collectors.toSet())) {
            getCounter(mayCorrect ? CORRECTIONS_METRIC : FAILURES_METRIC, kind).increment();
            state.violationKinds.add(kind.label());
        }
        state.rejectedAnswers.add(answer.text());
        if (!mayCorrect) {
            throw new ProblemException(ErrorCode.UNGROUNDED_ANSWER);
        }
        String advice = violations.stream()
                .map(violation -> "\n- " + violation.advice())
                .collect(Collectors.joining());
        return new Prompt.Correction(CORRECTION_INSTRUCTIONS + advice);
    }

    /** Returns the evidence besides the lookups. Earlier answers are excluded, because they may be out of date. */
    private static Stream<String> getContextTexts(Prompt prompt) {
        List<String> texts = new ArrayList<>(List.of(
                prompt.question(), EXAMPLES.matcher(prompt.instructions()).replaceAll("")));
        prompt.turns().forEach(turn -> texts.add(turn.question()));
        for (ToolSpec tool : prompt.tools()) {
            texts.add(tool.description());
            // The other keywords are bounds such as maxLength, which say nothing about the shop.
            JsonNode schema = Json.MAPPER.valueToTree(tool.parameters());
            Stream.of("description", "enum")
                    .flatMap(keyword -> schema.findValues(keyword).stream())
                    .flatMap(value -> value.isArray() ? value.valueStream() : Stream.of(value))
                    .filter(JsonNode::isString)
                    .forEach(value -> texts.add(value.stringValue()));
        }
        return texts.stream();
    }

    private Counter getCounter(String name, Violation.Kind kind) {
        return meters.counter(name, "kind", kind.label());
    }
}
