package com.example.lookupagent.api;

import com.example.lookupagent.audit.AuditEvent;
import com.example.lookupagent.audit.AuditLog;
import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.limits.QuotaService;
import com.example.lookupagent.security.Caller;
import com.example.lookupagent.security.CallerResolver;
import com.example.lookupagent.text.Folding;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** Records whether an answer was helpful. */
@Tag(name = "answers")
@RestController
public class FeedbackController {
    private final AuditLog auditLog;
    private final QuotaService quotaService;
    private final CallerResolver callerResolver;
    private final Counter helpfulCounter;
    private final Counter unhelpfulCounter;

    FeedbackController(
            AuditLog auditLog, QuotaService quotaService, CallerResolver callerResolver, MeterRegistry meters) {
        this.auditLog = auditLog;
        this.quotaService = quotaService;
        this.callerResolver = callerResolver;
        this.helpfulCounter = meters.counter("agent.feedback", "helpful", "true");
        this.unhelpfulCounter = meters.counter("agent.feedback", "helpful", "false");
    }

    @Schema(
            name = "Feedback",
            requiredProperties = {"trace_id", "helpful"})
    public record FeedbackRequest(
            @Nullable String traceId, @Nullable Boolean helpful) {}

    @Operation(operationId = "feedback", summary = "Say whether an answer helped")
    @ApiResponse(responseCode = "204", description = "Logged and counted.")
    @ErrorCodes({})
    @PostMapping(path = "/v1/feedback", consumes = MediaType.APPLICATION_JSON_VALUE)
    public ResponseEntity<Void> submitFeedback(@RequestBody FeedbackRequest request) {
        String traceId = Folding.key(Objects.toString(request.traceId(), "")).toLowerCase(Locale.ROOT);
        Boolean helpful = request.helpful();
        if (helpful == null || !traceId.matches("[0-9a-f]{32}")) {
            throw ProblemException.invalid(
                    "`trace_id` must be an answer's trace id, and `helpful` must be true or false.");
        }
        Caller caller = callerResolver.getCurrentCaller();
        quotaService.checkRateLimit(QuotaService.RequestKind.FEEDBACK, caller);
        return auditLog.record(caller, new AuditEvent.Feedback(traceId, helpful), () -> {
            (helpful ? helpfulCounter : unhelpfulCounter).increment();
            return ResponseEntity.noContent().build();
        });
    }
}
