package com.example.lookupagent.model.openai;

import com.openai.models.responses.ResponseOutputMessage;

/** The phase of an output message, which decides whether its text belongs to the answer. */
enum MessagePhase {
    FINAL_ANSWER,
    /** Part of the answer only if the response has no final answer. */
    UNSPECIFIED,
    /** Commentary, or an unknown phase. Never part of the answer. */
    COMMENTARY;

    static MessagePhase of(ResponseOutputMessage message) {
        return message._phase()
                .asKnown()
                .filter(phase -> !SdkJson.getString(phase._value()).isEmpty())
                .map(phase -> phase.equals(ResponseOutputMessage.Phase.FINAL_ANSWER) ? FINAL_ANSWER : COMMENTARY)
                .orElse(UNSPECIFIED);
    }
}
