package com.example.lookupagent.api;

import com.example.lookupagent.answer.Answer;
import com.example.lookupagent.answer.AnswerListener;
import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.model.Deadline;
import com.example.lookupagent.tool.Lookup;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.servlet.mvc.method.annotation.ResponseBodyEmitter;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * Streams an answer as server-sent events, in the protocol of a subclass. The response starts only when the question has
 * been admitted, so that a rejection is an ordinary HTTP error.
 */
public abstract class EventStream implements AnswerListener {
    private static final Duration HEARTBEAT_INTERVAL = Duration.ofSeconds(10);

    private final CompletableFuture<ResponseEntity<ResponseBodyEmitter>> response = new CompletableFuture<>();

    /** Spring's SseEmitter writes no space after "data:", and can spread indented JSON over several lines. */
    private final ResponseBodyEmitter emitter = new ResponseBodyEmitter();

    private final Set<Object> sentLookupKeys = ConcurrentHashMap.newKeySet();
    private final ObjectWriter jsonWriter;
    private final Executor executor;
    private final Map<String, String> extraHeaders;

    protected EventStream(JsonMapper jsonMapper, Executor executor, Map<String, String> extraHeaders) {
        this.jsonWriter = jsonMapper.writer().without(SerializationFeature.INDENT_OUTPUT);
        this.executor = executor;
        this.extraHeaders = extraHeaders;
    }

    /** Returns the events for a lookup. */
    protected abstract String formatLookup(Lookup lookup);

    /** Returns the final events of a successful stream. */
    protected abstract String formatAnswer(Answer answer);

    /** Returns the final events of a failed stream. */
    protected abstract String formatError(ProblemException problem);

    /** Answers the question on the executor, and returns the controller's return value. */
    public CompletableFuture<ResponseEntity<ResponseBodyEmitter>> start(Function<AnswerListener, Answer> answerer) {
        executor.execute(() -> {
            try {
                complete(formatAnswer(answerer.apply(this)));
            } catch (RuntimeException e) {
                boolean hasStarted = !response.completeExceptionally(e);
                if (hasStarted) {
                    complete(formatError(ProblemException.from(e)));
                }
            }
        });
        return response;
    }

    @Override
    public void onAdmitted(Deadline deadline) {
        emitter.onCompletion(deadline::cancel);
        sendHeartbeat(""); // Flushes the headers.
        response.complete(ResponseEntity.ok()
                .contentType(new MediaType(MediaType.TEXT_EVENT_STREAM, StandardCharsets.UTF_8))
                .header("X-Accel-Buffering", "no") // Otherwise nginx buffers the events.
                .headers(headers -> headers.setAll(extraHeaders))
                .body(emitter));
    }

    @Override
    public void onLookup(Lookup lookup) {
        if (sentLookupKeys.add(lookup.getDeduplicationKey())) {
            write(formatLookup(lookup));
        }
    }

    /** Also true for a protocol without deltas: a streaming model request can be cancelled as soon as its id is known. */
    @Override
    public boolean isStreaming() {
        return true;
    }

    /** JSON contains no raw line breaks, so no value can end the event or inject another. */
    protected String formatData(Object value) {
        return "data: " + jsonWriter.writeValueAsString(value) + "\n\n";
    }

    /** Returns false if the stream has completed or the client has disconnected. */
    protected synchronized boolean write(String events) {
        try {
            emitter.send(events.getBytes(StandardCharsets.UTF_8));
            return true;
        } catch (IOException | IllegalStateException e) {
            return false;
        }
    }

    /** Keeps proxies from closing an idle stream. A failed write also detects a disconnected client. */
    private void sendHeartbeat(String comment) {
        if (write(comment)) {
            CompletableFuture.delayedExecutor(HEARTBEAT_INTERVAL.toMillis(), TimeUnit.MILLISECONDS, executor)
                    .execute(() -> sendHeartbeat(": still working\n\n"));
        }
    }

    /** Synchronized, so that a late lookup cannot follow the final event. */
    private synchronized void complete(String finalEvents) {
        write(finalEvents);
        emitter.complete();
    }
}
