package com.example.lookupagent.answer;

import com.example.lookupagent.text.Json;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Logs the text of each admitted question and its answer, if {@code agent.transcripts} is enabled. */
@Component
class TranscriptLog implements AnswerHook {
    private static final Logger log = LoggerFactory.getLogger("transcript");

    private final AnswerProperties properties;

    TranscriptLog(AnswerProperties properties) {
        this.properties = properties;
    }

    @Override
    public void settle(QuestionState state) {
        if (properties.transcripts()) {
            QuestionResult result = state.getResult();
            String answer = switch (result) {
                case QuestionResult.Answered answered -> answered.answer().answer();
                case QuestionResult.Failed _ -> null;
            };
            log.atInfo()
                    .addKeyValue("caller", state.caller.id())
                    .addKeyValue("tenant", state.caller.tenant())
                    .addKeyValue("question", state.question.question())
                    .addKeyValue("context", state.question.context())
                    .addKeyValue("answer", answer)
                    .addKeyValue("rejected", state.rejectedAnswers)
                    .addKeyValue("lookups", Json.toJavaObject(result.lookups()))
                    .log("transcript");
        }
    }
}
