package com.example.lookupagent.extension.cli.eval;

import com.example.lookupagent.extension.cli.support.CommandException;
import com.example.lookupagent.text.Json;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.security.oauth2.jwt.JwtClaimNames;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.dataformat.yaml.YAMLMapper;
import tools.jackson.dataformat.yaml.YAMLWriteFeature;

/** Creates cases from the unhelpful, corrected and failed questions in the service's JSON log. */
public final class LogCaseExtractor {
    /** A client can choose its trace id, so lines are joined on the caller and the tenant as well. */
    private record TraceKey(String traceId, String caller, String tenant) {
        static TraceKey of(JsonNode line, String traceIdField) {
            return new TraceKey(
                    line.path(traceIdField).asString(""),
                    line.path("caller").asString(""),
                    line.path("tenant").asString(""));
        }
    }

    private record LoggedQuestion(TraceKey key, JsonNode audit, JsonNode transcript) {
        Instant getTime() {
            return OffsetDateTime.parse(audit.path("@timestamp").asString()).toInstant();
        }
    }

    private static final YAMLMapper WRITER = YAMLMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE)
            .changeDefaultPropertyInclusion(inclusion -> inclusion.withValueInclusion(JsonInclude.Include.NON_EMPTY))
            .disable(YAMLWriteFeature.WRITE_DOC_START_MARKER, YAMLWriteFeature.SPLIT_LINES)
            .enable(YAMLWriteFeature.INDENT_ARRAYS_WITH_INDICATOR)
            .build();

    /** No answer contains this, so a case fails until its expectation is written. */
    private static final String PLACEHOLDER = "TO FILL IN";

    private final List<LoggedQuestion> questions = new ArrayList<>();
    private final Map<TraceKey, JsonNode> unpairedTranscripts = new HashMap<>();
    private final Map<TraceKey, Boolean> latestRatings = new HashMap<>();

    private LogCaseExtractor() {}

    /** Writes a new case file, and returns the number of its cases. */
    public static int createCaseFile(Path logPath, Path casePath) throws IOException {
        var extractor = new LogCaseExtractor();
        // This reader replaces malformed bytes, as in a line that rotation has truncated.
        try (var reader =
                new BufferedReader(new InputStreamReader(Files.newInputStream(logPath), StandardCharsets.UTF_8))) {
            reader.lines().forEach(extractor::addLine);
        }
        if (extractor.questions.isEmpty()) {
            throw new CommandException(
                    logPath + " has no transcripts. It must be the JSON log of a service with agent.transcripts=true.");
        }
        List<EvalCase> cases = extractor.createCases();
        if (cases.isEmpty()) {
            throw new CommandException("None of the " + extractor.questions.size() + " questions in " + logPath
                    + " was unhelpful, corrected or failed.");
        }
        Files.writeString(casePath, WRITER.writeValueAsString(Map.of("cases", cases)), StandardOpenOption.CREATE_NEW);
        return cases.size();
    }

    /** Skips any prefix, as from kubectl logs --prefix. A transcript precedes the audit line of its question. */
    private void addLine(String text) {
        JsonNode line = Json.parse(text.substring(Math.max(0, text.indexOf('{'))));
        switch (line.path("logger_name").asString("")) {
            case "transcript" -> unpairedTranscripts.put(TraceKey.of(line, "traceId"), line);
            case "audit" -> {
                var key = TraceKey.of(line, "traceId");
                if (line.has("conversation_id") && unpairedTranscripts.containsKey(key)) {
                    questions.add(new LoggedQuestion(key, line, unpairedTranscripts.remove(key)));
                }
            }
            case "audit.feedback" ->
                latestRatings.put(
                        TraceKey.of(line, "trace_id"), line.path("helpful").asBoolean(true));
            default -> {}
        }
    }

    private List<EvalCase> createCases() {
        List<EvalCase> cases = new ArrayList<>();
        Map<String, List<String>> answeredByConversation = new HashMap<>();
        // The logs of several replicas may have been concatenated.
        questions.sort(Comparator.comparing(LoggedQuestion::getTime));
        for (LoggedQuestion question : questions) {
            List<String> earlier = answeredByConversation.computeIfAbsent(
                    question.audit().path("conversation_id").asString(), _ -> new ArrayList<>());
            findReason(question)
                    .ifPresent(reason ->
                            cases.add(createCase(reason + "-" + (cases.size() + 1), question, List.copyOf(earlier))));
            if (question.transcript().hasNonNull("answer")) {
                earlier.add(question.transcript().path("question").asString());
            }
        }
        return cases;
    }

    private Optional<String> findReason(LoggedQuestion question) {
        String errorCode = question.audit().path("code").asString("none");
        if (!errorCode.equals("none")) {
            return Optional.of(errorCode);
        }
        if (!latestRatings.getOrDefault(question.key(), true)) {
            return Optional.of("unhelpful");
        }
        return question.audit().path("faults").isEmpty() ? Optional.empty() : Optional.of("corrected");
    }

    private static EvalCase createCase(String name, LoggedQuestion question, List<String> earlier) {
        JsonNode transcript = question.transcript();
        TraceKey key = question.key();
        String note = "Trace " + key.traceId() + (key.tenant().isEmpty() ? "" : ", tenant " + key.tenant())
                + ". The answer was: " + transcript.path("answer").stringValue("none");
        List<EvalCase.ExpectedLookup> lookups = transcript
                .path("lookups")
                .valueStream()
                .map(lookup -> new EvalCase.ExpectedLookup(
                        lookup.path("tool").asString(),
                        Json.MAPPER.convertValue(lookup.path("arguments"), new TypeReference<>() {}),
                        Map.of(),
                        null))
                .toList();
        return new EvalCase(
                name,
                note,
                Map.of(JwtClaimNames.SUB, key.caller()),
                earlier,
                transcript.path("question").asString(),
                transcript.path("context").stringValue(null),
                /* outcome= */ null,
                lookups,
                /* says= */ List.of(PLACEHOLDER),
                /* saysAll= */ List.of(),
                /* never= */ List.of());
    }
}
