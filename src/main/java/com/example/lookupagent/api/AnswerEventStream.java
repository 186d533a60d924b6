package com.example.lookupagent.api;

import com.example.lookupagent.answer.Answer;
import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.tool.Lookup;
import java.util.Map;
import java.util.concurrent.Executor;
import tools.jackson.databind.json.JsonMapper;

/** The server-sent events of /v1/answers. */
final class AnswerEventStream extends EventStream {
    private final ApiExceptionHandler exceptionHandler;
    private boolean hasSentText;

    AnswerEventStream(JsonMapper jsonMapper, Executor executor, ApiExceptionHandler exceptionHandler) {
        super(jsonMapper, executor, Map.of());
        this.exceptionHandler = exceptionHandler;
    }

    @Override
    public void onDelta(String text) {
        hasSentText = true;
        write(formatEvent("delta", Map.of("text", text)));
    }

    @Override
    public void onReset() {
        hasSentText = false;
        write(formatEvent("reset", Map.of()));
    }

    @Override
    protected String formatLookup(Lookup lookup) {
        return formatEvent("lookup", lookup);
    }

    @Override
    protected String formatAnswer(Answer answer) {
        return formatEvent("answer", answer);
    }

    @Override
    protected String formatError(ProblemException problem) {
        String reset = hasSentText ? formatEvent("reset", Map.of()) : "";
        return reset + formatEvent("error", exceptionHandler.createProblem(problem));
    }

    private String formatEvent(String name, Object data) {
        return "event: " + name + "\n" + formatData(data);
    }
}
