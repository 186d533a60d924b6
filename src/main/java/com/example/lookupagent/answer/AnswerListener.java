package com.example.lookupagent.answer;

import com.example.lookupagent.model.Deadline;
import com.example.lookupagent.tool.Lookup;

/** Receives a question's progress. Each streaming protocol is an implementation. */
public interface AnswerListener {
    /** Called once the question is admitted. Cancel the deadline if the client disconnects. */
    void onAdmitted(Deadline deadline);

    /** Called with each lookup that the answer may use: from any thread, and again for another spelling of its arguments. */
    default void onLookup(Lookup lookup) {}

    /** Returns whether the model's text should be streamed to {@link #onDelta} as it is generated. */
    default boolean isStreaming() {
        return false;
    }

    /** Called with the next part of the answer. */
    default void onDelta(String text) {}

    /** Discards all text passed to {@link #onDelta} so far. Not called when the request fails. */
    default void onReset() {}
}
