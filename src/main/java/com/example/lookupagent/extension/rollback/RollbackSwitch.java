package com.example.lookupagent.extension.rollback;

import com.example.lookupagent.answer.AnswerHook;
import com.example.lookupagent.answer.QuestionState;
import com.example.lookupagent.dependency.Dependency;
import com.example.lookupagent.dependency.DependencyProvider;
import com.example.lookupagent.error.InvalidPropertyException;
import com.example.lookupagent.model.Model;
import com.example.lookupagent.text.Folding;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Routes a percentage of callers to the rollback model. The percentage is read from a file every second. */
class RollbackSwitch implements AnswerHook, DependencyProvider, AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(RollbackSwitch.class);
    private static final Pattern PERCENT = Pattern.compile("(100|\\d{1,2}) ?%?");
    private static final int MAX_FILE_BYTES = 1024;

    private final ScheduledExecutorService scheduler = Executors.newSingleThreadScheduledExecutor();
    private final Path file;

    private final Model rollbackModel;
    private volatile int percent;
    private boolean wasFileInvalid;

    @SuppressWarnings("FutureReturnValueIgnored") // It runs until close().
    RollbackSwitch(Path file, Model rollbackModel) {
        this.file = file;
        this.rollbackModel = rollbackModel;
        percent = readPercent()
                .orElseThrow(() -> new InvalidPropertyException(
                        "agent.rollback.switch-file",
                        "must name a UTF-8 file that contains an integer from 0 to 100."));
        scheduler.scheduleWithFixedDelay(this::refresh, 1, 1, TimeUnit.SECONDS);
    }

    /** Selects the model once, so that all requests of a question use the same one. */
    @Override
    public void admit(QuestionState state) {
        if (isRolledBack(state.caller.pseudonym())) {
            state.useModel(rollbackModel);
        }
    }

    /** Hashes the caller to a bucket from 0 to 99, the same on every replica, so a higher percentage only adds callers. */
    boolean isRolledBack(String pseudonym) {
        return HexFormat.fromHexDigitsToLong(pseudonym, 0, 8) % 100 < percent;
    }

    @Override
    public List<Dependency> getDependencies() {
        return List.of(new Dependency.AnsweringModel("rollback", "agent.rollback.model", rollbackModel));
    }

    int getPercent() {
        return percent;
    }

    synchronized void refresh() {
        OptionalInt newPercent = readPercent();
        if (newPercent.isEmpty() && !wasFileInvalid) {
            log.warn(
                    "agent.rollback.switch-file is unreadable or does not contain an integer from 0 to 100; keeping {}",
                    percent);
        }
        if (newPercent.orElse(percent) != percent) {
            percent = newPercent.getAsInt();
            log.info("{} percent of callers are now routed to Chat Completions", percent);
        }
        wasFileInvalid = newPercent.isEmpty();
    }

    private OptionalInt readPercent() {
        try (InputStream content = Files.newInputStream(file)) {
            String text = new String(content.readNBytes(MAX_FILE_BYTES), StandardCharsets.UTF_8);
            Matcher matcher = PERCENT.matcher(Folding.normalize(text));
            return matcher.matches() ? OptionalInt.of(Integer.parseInt(matcher.group(1))) : OptionalInt.empty();
        } catch (IOException e) {
            return OptionalInt.empty();
        }
    }

    @Override
    public void close() {
        scheduler.shutdownNow();
    }
}
