package com.example.lookupagent.extension.cli.eval;

import com.example.lookupagent.extension.cli.support.CommandException;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonPointer;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;
import tools.jackson.dataformat.yaml.YAMLAnchorReplayingFactory;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Reads a case file, and reports a mistake with its line and its key. */
public final class CaseFileReader {
    /** The default factory would read an alias such as *dates as the string "dates". */
    private static final YAMLMapper MAPPER = YAMLMapper.builder(new YAMLAnchorReplayingFactory())
            .propertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE)
            .enable(
                    DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
                    DeserializationFeature.ACCEPT_SINGLE_VALUE_AS_ARRAY,
                    DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS,
                    // As in a decoded JWT.
                    DeserializationFeature.USE_LONG_FOR_INTS)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private final Path file;

    /** Jackson reports a mistake in a record at the record's end, so lines are looked up by the value's path. */
    private final Map<JsonPointer, Integer> linesByPointer = new HashMap<>();

    private CaseFileReader(Path file) {
        this.file = file;
    }

    public static CaseFile read(Path file) throws IOException {
        return new CaseFileReader(file).parse(readText(file));
    }

    private static String readText(Path file) throws IOException {
        var text = new StringWriter();
        try (var reader = new YamlUnicodeReader(Files.newInputStream(file))) {
            reader.transferTo(text);
        } catch (CharacterCodingException e) {
            throw new CommandException(file + " is not UTF-8. Save it as UTF-8.");
        }
        return text.toString();
    }

    private CaseFile parse(String yaml) {
        try {
            indexLines(yaml);
            CaseFile caseFile = linesByPointer.size() > 1 ? MAPPER.readValue(yaml, CaseFile.class) : null;
            if (caseFile == null) {
                throw createError(JsonPointer.compile("/cases"), "is missing or empty");
            }
            requireUniqueNames(caseFile.cases());
            return caseFile;
        } catch (DatabindException e) {
            throw translateBindingError(e);
        } catch (JacksonException e) {
            throw translateSyntaxError(e);
        }
    }

    private void indexLines(String yaml) {
        try (JsonParser parser = MAPPER.createParser(yaml)) {
            while (parser.nextToken() != null) {
                linesByPointer.putIfAbsent(
                        parser.streamReadContext().pathAsPointer(),
                        parser.currentTokenLocation().getLineNr());
            }
        }
    }

    private void requireUniqueNames(List<EvalCase> cases) {
        Set<String> names = new HashSet<>();
        for (int index = 0; index < cases.size(); index++) {
            if (!names.add(cases.get(index).name())) {
                throw createError(
                        JsonPointer.compile("/cases/" + index + "/name"), "is the same as in an earlier case");
            }
        }
    }

    private CommandException translateSyntaxError(JacksonException error) {
        if (error.getCause() instanceof MarkedYamlEngineException yamlError) {
            // The message has the line and an excerpt, for both the problem and the construct that it occurred in.
            return new CommandException(file + " is not valid YAML: " + yamlError.getMessage());
        }
        String location = error.getLocation() == null
                ? ""
                : ", line " + error.getLocation().getLineNr();
        return new CommandException(file + location + ": " + error.getOriginalMessage());
    }

    private CommandException translateBindingError(DatabindException error) {
        JsonPointer pointer = toPointer(error.getPath());
        if (error.getCause() instanceof InvalidKeyException invalidKey) {
            return createError(pointer.appendProperty(invalidKey.getKey()), String.valueOf(invalidKey.getMessage()));
        }
        return createError(
                pointer,
                switch (error) {
                    case UnrecognizedPropertyException unknown ->
                        "is not one of the keys " + new TreeSet<>(unknown.getKnownPropertyIds());
                    case MismatchedInputException _
                    when pointer.matches() -> "must be one YAML document, with the key `cases`";
                    case MismatchedInputException mismatch -> "must be " + describeType(mismatch.getTargetType());
                    default -> "is not valid: " + error.getOriginalMessage();
                });
    }

    private static JsonPointer toPointer(List<JacksonException.Reference> path) {
        JsonPointer pointer = JsonPointer.empty();
        for (JacksonException.Reference reference : path) {
            pointer = reference.getPropertyName() == null
                    ? pointer.appendIndex(Math.max(0, reference.getIndex()))
                    : pointer.appendProperty(reference.getPropertyName());
        }
        return pointer;
    }

    private static String describeType(@Nullable Class<?> type) {
        if (type == String.class) {
            return "text. Put quotes around text that contains \": \" or starts with a bracket";
        }
        if (type == Boolean.class) {
            return "true or false";
        }
        return type != null && Collection.class.isAssignableFrom(type) ? "a list" : "a mapping, such as {key: value}";
    }

    /** A missing key has no line, so the line is that of the nearest enclosing value. */
    private CommandException createError(JsonPointer pointer, String problem) {
        List<JsonPointer> ancestors =
                Stream.iterate(pointer, Objects::nonNull, JsonPointer::head).toList();
        int line = ancestors.stream()
                .map(linesByPointer::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(1);
        String subject = ancestors.stream()
                .map(JsonPointer::last)
                .filter(segment -> segment != null && !segment.mayMatchElement())
                .findFirst()
                .map(segment -> "`" + segment.getMatchingProperty() + "`")
                .orElse("the file");
        return new CommandException("%s, line %d: %s %s.".formatted(file, line, subject, problem));
    }
}
