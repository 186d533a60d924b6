package com.example.lookupagent.api;

import com.example.lookupagent.answer.Answer;
import com.example.lookupagent.answer.AnswerListener;
import com.example.lookupagent.answer.AnswerService;
import com.example.lookupagent.answer.Question;
import com.example.lookupagent.security.Caller;
import com.example.lookupagent.security.CallerResolver;
import io.swagger.v3.oas.annotations.Hidden;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.concurrent.CompletableFuture;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.servlet.mvc.method.annotation.ResponseBodyEmitter;
import tools.jackson.databind.json.JsonMapper;

/**
 * Answers questions asynchronously, on the application's task executor. The request's own thread is a hundred stack frames
 * deep in filters, which the garbage collector would scan for every answer that waits for the model.
 */
@Tag(name = "answers")
@RestController
@RequestMapping(path = "/v1", consumes = MediaType.APPLICATION_JSON_VALUE)
public class AnswerController {
    private final AnswerService answerService;
    private final CallerResolver callerResolver;
    private final ApiExceptionHandler exceptionHandler;
    private final JsonMapper jsonMapper;
    private final AsyncTaskExecutor executor;

    AnswerController(
            AnswerService answerService,
            CallerResolver callerResolver,
            ApiExceptionHandler exceptionHandler,
            JsonMapper jsonMapper,
            AsyncTaskExecutor executor) {
        this.answerService = answerService;
        this.callerResolver = callerResolver;
        this.exceptionHandler = exceptionHandler;
        this.jsonMapper = jsonMapper;
        this.executor = executor;
    }

    @Operation(summary = "Answer a question", description = "With `Accept: text/event-stream` the same call streams.")
    @ApiResponse(
            responseCode = "200",
            description = "The answer.",
            content = @Content(schema = @Schema(implementation = Answer.class)))
    @PostMapping(path = "/answers", produces = MediaType.APPLICATION_JSON_VALUE)
    public DeferredResult<ResponseEntity<Answer>> answer(@RequestBody Question question) {
        Caller caller = callerResolver.getCurrentCaller();
        var result = new DeferredResult<ResponseEntity<Answer>>();
        // If the request completes before its answer, the client has disconnected.
        AnswerListener listener = deadline -> result.onCompletion(deadline::cancel);
        executor.execute(() -> {
            try {
                Answer answer = answerService.answer(question, caller, listener);
                // With an explicit type, content negotiation cannot fail after the model has been paid for.
                result.setResult(ResponseEntity.ok()
                        .contentType(MediaType.APPLICATION_JSON)
                        .body(answer));
            } catch (RuntimeException e) {
                result.setErrorResult(e);
            }
        });
        return result;
    }

    @Hidden
    @PostMapping(path = "/answers", produces = MediaType.TEXT_EVENT_STREAM_VALUE)
    public CompletableFuture<ResponseEntity<ResponseBodyEmitter>> streamAnswer(@RequestBody Question question) {
        Caller caller = callerResolver.getCurrentCaller();
        return new AnswerEventStream(jsonMapper, executor, exceptionHandler)
                .start(listener -> answerService.answer(question, caller, listener));
    }
}
