package com.example.lookupagent.extension.cli.eval;

import com.example.lookupagent.answer.AnswerText;
import com.example.lookupagent.answer.Question;
import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.extension.cli.support.CommandException;
import com.example.lookupagent.text.Json;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Asks the questions of one case in a new conversation, and evaluates the last answer. */
final class CaseRunner implements Callable<CaseRunner.Attempt> {
    /** One run of a case. */
    record Attempt(CaseResult result, String model, String api) {}

    /** {@code duration} excludes any wait for the rate limit. */
    private record TimedResponse(JsonNode body, Duration duration) {}

    /** A replica that stays overloaded fails the case, instead of blocking the run. */
    private static final int MAX_OVERLOAD_RETRIES = 5;

    private final EvalCase evalCase;
    private final AnswerClient client;
    private final AnswerEvaluator evaluator;
    private final PrintWriter out;

    CaseRunner(EvalCase evalCase, AnswerClient client, AnswerEvaluator evaluator, PrintWriter out) {
        this.evalCase = evalCase;
        this.client = client;
        this.evaluator = evaluator;
        this.out = out;
    }

    @Override
    public Attempt call() throws InterruptedException {
        String conversation = null;
        for (String question : evalCase.earlier()) {
            TimedResponse response = askUntilAdmitted(question, conversation);
            if (response.body().has("code")) {
                return createAttempt(
                        response, List.of("an earlier question " + AnswerEvaluator.describeError(response.body())));
            }
            conversation = response.body().path("conversation").asString();
        }
        TimedResponse response = askUntilAdmitted(evalCase.ask(), conversation);
        return createAttempt(response, evaluator.findViolations(evalCase, response.body()));
    }

    private TimedResponse askUntilAdmitted(String text, @Nullable String conversation) throws InterruptedException {
        var question = new Question(text, conversation, null, evalCase.context(), /* dryRun= */ true);
        int overloadCount = 0;
        while (true) {
            long startNanos = System.nanoTime();
            JsonNode body = client.ask(question);
            var response = new TimedResponse(body, Duration.ofNanos(System.nanoTime() - startNanos));

            if (hasCode(body, ErrorCode.BUDGET_EXHAUSTED) || hasCode(body, ErrorCode.MODEL_QUOTA_EXHAUSTED)) {
                throw new CommandException(
                        "The eval cannot continue: a question " + AnswerEvaluator.describeError(body));
            }
            boolean shouldRetry = hasCode(body, ErrorCode.RATE_LIMITED)
                    || (hasCode(body, ErrorCode.OVERLOADED) && overloadCount++ < MAX_OVERLOAD_RETRIES);
            if (!shouldRetry) {
                return response;
            }
            long seconds = body.path("retry_after").asLong(1);
            out.println("Waiting %d s after %s: %s"
                    .formatted(seconds, body.path("code").asString(), evalCase.name()));
            Thread.sleep(Duration.ofSeconds(Math.max(1, seconds)));
        }
    }

    private Attempt createAttempt(TimedResponse response, List<String> violations) {
        JsonNode body = response.body();
        JsonNode usage = body.path("usage");
        var result = new CaseResult(
                evalCase.name(),
                body.path("answer").asString(""),
                body.has("lookups") ? body.path("lookups") : Json.MAPPER.createArrayNode(),
                violations,
                usage.path("input_tokens").asLong(0)
                        + usage.path("output_tokens").asLong(0),
                response.duration().toMillis(),
                usage.path("cost_usd").decimalValueOpt().orElse(null),
                null);
        return new Attempt(
                result,
                body.path("model").asString(AnswerText.NO_MODEL),
                body.path("api").asString(AnswerText.NO_MODEL));
    }

    private static boolean hasCode(JsonNode body, ErrorCode code) {
        return body.path("code").asString("").equals(code.label());
    }
}
