package com.example.lookupagent.api;

import static com.example.lookupagent.error.ErrorCode.MODEL_REJECTED;
import static com.example.lookupagent.error.ErrorCode.MODEL_TIMEOUT;
import static com.example.lookupagent.error.ErrorCode.MODEL_UNAVAILABLE;

import com.example.lookupagent.conversation.ErasureService;
import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.security.CallerResolver;
import com.example.lookupagent.text.Folding;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** Erases a conversation. */
@Tag(name = "erasure")
@RestController
public class ConversationController {
    private final ErasureService erasureService;
    private final CallerResolver callerResolver;

    ConversationController(ErasureService erasureService, CallerResolver callerResolver) {
        this.erasureService = erasureService;
        this.callerResolver = callerResolver;
    }

    @Schema(
            name = "Forget",
            requiredProperties = "conversation",
            description = "The latest token, which may have expired.")
    public record ForgetRequest(String conversation) {
        /** Omits the token, so that it cannot reach a log. */
        @Override
        public String toString() {
            return "ForgetRequest";
        }
    }

    @Operation(summary = "Delete all that OpenAI stored on the way to a conversation token")
    @ApiResponse(responseCode = "204", description = "Deleted, now or before.")
    @ErrorCodes({ErrorCode.CONVERSATION_NOT_FOUND, MODEL_REJECTED, MODEL_UNAVAILABLE, MODEL_TIMEOUT})
    @PostMapping(path = "/v1/conversations/forget", consumes = MediaType.APPLICATION_JSON_VALUE)
    public ResponseEntity<Void> forgetConversation(@RequestBody ForgetRequest request) {
        if (request.conversation() == null || Folding.isBlank(request.conversation())) {
            throw ProblemException.invalid("`conversation` must be a non-blank string.");
        }
        erasureService.forgetConversation(request.conversation(), callerResolver.getCurrentCaller());
        return ResponseEntity.noContent().build();
    }
}
