package com.example.lookupagent.extension.handoff;

import com.example.lookupagent.answer.Answer;
import com.example.lookupagent.answer.AnswerService;
import com.example.lookupagent.answer.Question;
import com.example.lookupagent.api.ErrorCodes;
import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.security.CallerResolver;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** Hands a conversation to a person without a model, so that it also works during a model outage. */
@Tag(name = "answers")
@RestController
@ConditionalOnHandoffUrl
public class HandoffController {
    private final AnswerService answerService;
    private final CallerResolver callerResolver;

    HandoffController(AnswerService answerService, CallerResolver callerResolver) {
        this.answerService = answerService;
        this.callerResolver = callerResolver;
    }

    @Operation(summary = "Hand a conversation to a person")
    @ApiResponse(
            responseCode = "200",
            description = "The help desk has accepted it. The outcome is `escalate`.",
            content = @Content(schema = @Schema(implementation = Answer.class)))
    @ErrorCodes({ErrorCode.CONVERSATION_NOT_FOUND, ErrorCode.CONVERSATION_EXPIRED, ErrorCode.HANDOFF_UNAVAILABLE})
    @PostMapping(
            path = "/v1/handoff",
            consumes = MediaType.APPLICATION_JSON_VALUE,
            produces = MediaType.APPLICATION_JSON_VALUE)
    public Answer requestHandoff(@RequestBody Question question) {
        return answerService.requestHandoff(question, callerResolver.getCurrentCaller());
    }
}
