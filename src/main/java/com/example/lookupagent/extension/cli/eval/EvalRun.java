package com.example.lookupagent.extension.cli.eval;

import com.example.lookupagent.extension.cli.support.CommandException;
import com.example.lookupagent.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import org.springframework.util.Assert;
import tools.jackson.core.JacksonException;

/**
 * The results of one eval, saved as a baseline. The component names are the JSON keys of a released format, which later
 * releases must still read.
 */
public record EvalRun(int version, String model, String api, List<CaseResult> results) {
    static final int VERSION = 1;

    public EvalRun {
        Assert.isTrue(version == VERSION && model != null && api != null, "Unknown version, or no model or api");
        Assert.notEmpty(results, "No results");
        Assert.noNullElements(results, "A null result");
    }

    public static EvalRun read(Path file) throws IOException {
        try {
            return Json.MAPPER.treeToValue(
                    Json.MAPPER.readTree(Files.readAllBytes(file)).asObject(), EvalRun.class);
        } catch (JacksonException e) {
            throw new CommandException(
                    file + " is not a baseline of version " + VERSION + ". Create one with --record.");
        }
    }

    /** Fails if {@code file} exists: a baseline cannot be recorded again once its model is retired. */
    public void write(Path file) throws IOException {
        Files.writeString(
                file,
                Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(this) + "\n",
                StandardOpenOption.CREATE_NEW);
    }

    Optional<CaseResult> findResult(String name) {
        return results.stream().filter(result -> result.name().equals(name)).findFirst();
    }
}
