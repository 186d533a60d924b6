package com.example.lookupagent.extension.chat;

import com.example.lookupagent.answer.Answer;
import com.example.lookupagent.api.EventStream;
import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.text.Json;
import com.example.lookupagent.tool.Lookup;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The AI SDK's UI message stream. Version 6 cannot retract text, so an answer that does not begin with the text already sent follows as another text part. */
final class ChatEventStream extends EventStream {

    private static final String DONE = "data: [DONE]\n\n";

    /** The text of the open text part. It is empty if no part is open. */
    private final StringBuilder sentText = new StringBuilder();

    /** The deltas since the last reset. */
    private final StringBuilder currentText = new StringBuilder();

    private int textPartCount;

    /** The trace id comes first, so that a question that fails can get feedback too. */
    ChatEventStream(JsonMapper jsonMapper, Executor executor, @Nullable String traceId) {
        super(jsonMapper, executor, Map.of("x-vercel-ai-ui-message-stream", "v1"));
        write(formatData(
                createPart("start").set("messageMetadata", Json.createObject().put("trace_id", traceId))));
    }

    /** With providerExecuted, the client does not try to run the tool itself. */
    @Override
    protected String formatLookup(Lookup lookup) {
        ObjectNode call = Json.createObject()
                .put("toolCallId", UUID.randomUUID().toString())
                .put("providerExecuted", true);
        return formatData(createPart("tool-input-available")
                        .setAll(call)
                        .put("toolName", lookup.tool())
                        .set("input", lookup.arguments()))
                + formatData(createPart("tool-output-available").setAll(call).set("output", lookup.result()));
    }

    @Override
    public void onDelta(String text) {
        currentText.append(text);
        // After a reset, the new text may still turn out to repeat what was sent.
        if (!sentText.toString().startsWith(currentText.toString())) {
            write(formatText(currentText.toString()));
        }
    }

    @Override
    public void onReset() {
        currentText.setLength(0);
    }

    @Override
    protected String formatAnswer(Answer answer) {
        boolean isSent = sentText.toString().strip().equals(answer.answer());
        return (isSent ? "" : formatText(answer.answer()))
                + formatTextEnd()
                + formatData(createPart("finish")
                        .set(
                                "messageMetadata",
                                Json.createObject()
                                        .put("conversation", answer.conversation())
                                        .put("outcome", answer.outcome().label())
                                        .put("trace_id", answer.traceId())))
                + DONE;
    }

    @Override
    protected String formatError(ProblemException problem) {
        return formatTextEnd()
                + formatData(createPart("error").put("errorText", problem.code().label() + ": " + problem.detail()))
                + DONE;
    }

    /** Returns the events after which the last text part is {@code text}. */
    private String formatText(String text) {
        String events = text.startsWith(sentText.toString()) ? "" : formatTextEnd();
        if (sentText.isEmpty()) {
            textPartCount++;
            events += formatData(createTextPart("text-start"));
        }
        String delta = text.substring(sentText.length());
        sentText.append(delta);
        return events + formatData(createTextPart("text-delta").put("delta", delta));
    }

    private String formatTextEnd() {
        boolean isOpen = !sentText.isEmpty();
        sentText.setLength(0);
        return isOpen ? formatData(createTextPart("text-end")) : "";
    }

    private ObjectNode createTextPart(String type) {
        return createPart(type).put("id", "text-" + textPartCount);
    }

    private static ObjectNode createPart(String type) {
        return Json.createObject().put("type", type);
    }
}
