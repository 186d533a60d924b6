package com.example.lookupagent.extension.cli.eval;

import com.example.lookupagent.answer.Question;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Asks the service questions as one caller. */
public interface AnswerClient {
    /** Returns the body of the answer or of the problem, as the HTTP API gives it. */
    JsonNode ask(Question question);

    /** Creates each case's client before the run starts. */
    interface Factory {
        /**
         * Creates a client.
         *
         * @param claims the case's own {@code as}, or null for the default caller
         * @throws CommandException if questions cannot be asked as that caller
         */
        AnswerClient createClient(String caseName, @Nullable Map<String, Object> claims);
    }
}
