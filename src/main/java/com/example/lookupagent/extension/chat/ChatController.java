package com.example.lookupagent.extension.chat;

import com.example.lookupagent.answer.AnswerService;
import com.example.lookupagent.audit.AuditLog;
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
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.mvc.method.annotation.ResponseBodyEmitter;
import tools.jackson.databind.json.JsonMapper;

/** Answers the last message of an AI SDK chat. */
@Tag(name = "answers")
@RestController
public class ChatController {
    private final AnswerService answerService;
    private final CallerResolver callerResolver;
    private final AuditLog auditLog;
    private final JsonMapper jsonMapper;
    private final AsyncTaskExecutor executor;

    ChatController(
            AnswerService answerService,
            CallerResolver callerResolver,
            AuditLog auditLog,
            JsonMapper jsonMapper,
            AsyncTaskExecutor executor) {
        this.answerService = answerService;
        this.callerResolver = callerResolver;
        this.auditLog = auditLog;
        this.jsonMapper = jsonMapper;
        this.executor = executor;
    }

    @Operation(
            operationId = "chat",
            summary = "Answer the last message of a chat",
            description = "For `useChat` of Vercel's AI SDK, versions 6 and 7.")
    @ApiResponse(
            responseCode = "200",
            description = "The SDK's UI message stream.",
            content =
                    @Content(
                            mediaType = MediaType.TEXT_EVENT_STREAM_VALUE,
                            schema = @Schema(implementation = String.class)))
    @PostMapping(path = "/v1/chat", consumes = MediaType.APPLICATION_JSON_VALUE)
    public CompletableFuture<ResponseEntity<ResponseBodyEmitter>> streamChat(@RequestBody ChatRequest request) {
        Caller caller = callerResolver.getCurrentCaller();
        return new ChatEventStream(jsonMapper, executor, auditLog.getTraceId())
                .start(listener -> answerService.answer(request.question, caller, listener));
    }

    /** With {@code resume: true}, the client asks for a stream in progress. An answer ends with its request, so there is none. */
    @Hidden
    @GetMapping("/v1/chat/{id}/stream")
    public ResponseEntity<Void> resumeStream() {
        return ResponseEntity.noContent().build();
    }
}
