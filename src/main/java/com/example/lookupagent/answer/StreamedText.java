package com.example.lookupagent.answer;

import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Tracks the text that the listener has received, which a later reply can replace. */
final class StreamedText {
    private final StringBuilder sentText = new StringBuilder();
    private final AnswerListener listener;
    private final boolean isStreaming;

    /** If {@code isStreaming} is false, the listener receives the text only in {@link #finish}. */
    StreamedText(AnswerListener listener, boolean isStreaming) {
        this.listener = listener;
        this.isStreaming = isStreaming;
    }

    /**
     * Discards the previous reply's text, and returns the {@code reader} argument for the next model request.
     *
     * @param filter takes each delta, and returns the text that may be sent now
     */
    @Nullable
    Consumer<String> startReply(UnaryOperator<String> filter) {
        discard();
        return isStreaming ? delta -> send(filter.apply(delta)) : null;
    }

    void discard() {
        if (!sentText.isEmpty()) {
            sentText.setLength(0);
            listener.onReset();
        }
    }

    /** Sends the rest of the answer, after a reset if the text so far is not a prefix of it. */
    void finish(String answer) {
        if (!sentText.toString().strip().equals(answer)) {
            if (!answer.startsWith(sentText.toString())) {
                discard();
            }
            send(answer.substring(sentText.length()));
        }
    }

    private void send(String delta) {
        String text = sentText.isEmpty() ? delta.stripLeading() : delta;
        if (!text.isEmpty()) {
            sentText.append(text);
            listener.onDelta(text);
        }
    }
}
