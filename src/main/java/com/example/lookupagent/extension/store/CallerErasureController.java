package com.example.lookupagent.extension.store;

import static com.example.lookupagent.error.ErrorCode.MODEL_REJECTED;
import static com.example.lookupagent.error.ErrorCode.MODEL_TIMEOUT;
import static com.example.lookupagent.error.ErrorCode.MODEL_UNAVAILABLE;

import com.example.lookupagent.api.ErrorCodes;
import com.example.lookupagent.conversation.ErasureService;
import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.security.Caller;
import com.example.lookupagent.security.CallerResolver;
import com.example.lookupagent.text.Folding;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;

/** Erases all of a caller's stored responses. Without a store the endpoint still exists, and responds with 503. */
@Tag(name = "erasure")
@RestController
public class CallerErasureController {
    private static final String FORGET_SCOPE = "callers:forget";

    /** OpenID Connect's limit. It also bounds the audit line, which contains the subject. */
    private static final int MAX_SUBJECT_LENGTH = 255;

    private final ErasureService erasureService;
    private final Optional<StoredResponseTracker> responseTracker;
    private final CallerResolver callerResolver;

    CallerErasureController(
            ErasureService erasureService,
            Optional<StoredResponseTracker> responseTracker,
            CallerResolver callerResolver) {
        this.erasureService = erasureService;
        this.responseTracker = responseTracker;
        this.callerResolver = callerResolver;
    }

    /**
     * The request body.
     *
     * @param caller a JSON node, to distinguish null from absent: a script that sends null by mistake must not erase its own
     *     responses and get a 204
     */
    @Schema(name = "Person")
    public record ForgetCallerRequest(
            @Schema(
                    implementation = String.class,
                    description = "A subject, with the scope `callers:forget`. Leave it out to forget yourself.")
            @Nullable
            JsonNode caller) {}

    @Operation(
            operationId = "forgetPerson",
            summary = "Delete all that OpenAI stored for a person",
            description = "Needs the shared store.")
    @ApiResponse(responseCode = "204", description = "Deleted, now or before.")
    @ErrorCodes({ErrorCode.FORBIDDEN, ErrorCode.STORE_UNAVAILABLE, MODEL_REJECTED, MODEL_UNAVAILABLE, MODEL_TIMEOUT})
    @PostMapping(path = "/v1/callers/forget", consumes = MediaType.APPLICATION_JSON_VALUE)
    public ResponseEntity<Void> forgetCaller(@RequestBody ForgetCallerRequest request) {
        Caller caller = callerResolver.getCurrentCaller();
        Caller target = request.caller() == null ? caller : parseTarget(request.caller(), caller.tenant());
        erasureService.runErasure("Forget a person", caller, target.id(), (deadline, deletedIds) -> {
            if (request.caller() != null && !caller.has(FORGET_SCOPE)) {
                throw new ProblemException(ErrorCode.FORBIDDEN, "`caller` requires the scope " + FORGET_SCOPE + ".");
            }
            responseTracker
                    .orElseThrow(() -> new ProblemException(ErrorCode.STORE_UNAVAILABLE))
                    .forgetCaller(target.pseudonym(), deadline, deletedIds);
        });
        return ResponseEntity.noContent().build();
    }

    private static Caller parseTarget(JsonNode callerField, @Nullable String tenant) {
        String subject = Folding.trim(callerField.stringValue(""));
        if (subject.isEmpty() || subject.length() > MAX_SUBJECT_LENGTH) {
            throw ProblemException.invalid("`caller` must be a string of 1 to " + MAX_SUBJECT_LENGTH + " characters.");
        }
        return new Caller(subject, tenant, null, Set.of(), null);
    }
}
