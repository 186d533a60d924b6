package com.example.lookupagent.extension.mcp;

import com.example.lookupagent.audit.AuditLog;
import com.example.lookupagent.audit.QuestionAuditEvent;
import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.limits.LimitProperties;
import com.example.lookupagent.limits.LoadShedder;
import com.example.lookupagent.limits.QuotaService;
import com.example.lookupagent.model.Deadline;
import com.example.lookupagent.security.Caller;
import com.example.lookupagent.tool.Lookup;
import com.example.lookupagent.tool.Result;
import com.example.lookupagent.tool.ToolExecutor;
import com.example.lookupagent.tool.ToolRegistry;
import com.example.lookupagent.tool.ValidatedToolCall;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.springframework.stereotype.Service;
import tools.jackson.databind.JsonNode;

/** Runs one lookup for an MCP client, without a model. It is admitted, rate-limited and audited like a question. */
@Service
class DirectLookupService {
    private final AuditLog auditLog;
    private final LoadShedder loadShedder;
    private final QuotaService quotaService;
    private final ToolRegistry toolRegistry;
    private final ToolExecutor toolExecutor;
    private final LimitProperties limits;

    DirectLookupService(
            AuditLog auditLog,
            LoadShedder loadShedder,
            QuotaService quotaService,
            ToolRegistry toolRegistry,
            ToolExecutor toolExecutor,
            LimitProperties limits) {
        this.auditLog = auditLog;
        this.loadShedder = loadShedder;
        this.quotaService = quotaService;
        this.toolRegistry = toolRegistry;
        this.toolExecutor = toolExecutor;
        this.limits = limits;
    }

    Lookup executeLookup(String toolName, JsonNode arguments, Caller caller, Deadline deadline) {
        return auditLog.recordQuestion(caller, event -> {
            try (var _ = loadShedder.acquirePermit(Result.MAX_BYTES)) {
                deadline.check(); // The calls of a batch share one deadline.
                quotaService.checkRateLimit(QuotaService.RequestKind.ASK, caller);
                Lookup lookup = awaitLookup(validateCall(toolName, arguments, caller), deadline);
                event.setLookups(toolRegistry.redactQueries(List.of(lookup)));
                if (lookup instanceof Lookup.Failed) {
                    throw new ProblemException(ErrorCode.LOOKUP_UNAVAILABLE);
                }
                event.setOutcome(QuestionAuditEvent.Outcome.LOOKED_UP);
                return lookup;
            } catch (ProblemException e) {
                if (deadline.isCancelled()) {
                    event.setOutcome(QuestionAuditEvent.Outcome.ABANDONED);
                }
                throw e;
            }
        });
    }

    private Lookup awaitLookup(ValidatedToolCall call, Deadline deadline) {
        CompletableFuture<Lookup> future = toolExecutor.start(call, limits.lookupTimeout());
        try {
            return deadline.await(future);
        } finally {
            future.cancel(/* mayInterruptIfRunning= */ true); // Stops the tool if the deadline ended first.
        }
    }

    /** Here an invalid call is a client error. The registry's codes mean a model error, which an alert counts. */
    private ValidatedToolCall validateCall(String toolName, JsonNode arguments, Caller caller) {
        try {
            return toolRegistry.validate(toolName, arguments, caller);
        } catch (ProblemException e) {
            throw e.code() == ErrorCode.TOOL_NOT_ALLOWED
                    ? new ProblemException(ErrorCode.FORBIDDEN)
                    : ProblemException.invalid(e.detail());
        }
    }
}
