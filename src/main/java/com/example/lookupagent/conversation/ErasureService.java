package com.example.lookupagent.conversation;

import com.example.lookupagent.audit.AuditEvent;
import com.example.lookupagent.audit.AuditLog;
import com.example.lookupagent.limits.LimitProperties;
import com.example.lookupagent.limits.LoadShedder;
import com.example.lookupagent.limits.QuotaService;
import com.example.lookupagent.model.Deadline;
import com.example.lookupagent.security.Caller;
import com.example.lookupagent.tool.Result;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.springframework.stereotype.Service;

/** Deletes stored responses at a caller's request. */
@Service
public class ErasureService {
    private final ConversationTokenCodec tokenCodec;
    private final ResponseDeleter responseDeleter;
    private final LoadShedder loadShedder;
    private final QuotaService quotaService;
    private final AuditLog auditLog;
    private final LimitProperties limits;

    ErasureService(
            ConversationTokenCodec tokenCodec,
            ResponseDeleter responseDeleter,
            LoadShedder loadShedder,
            QuotaService quotaService,
            AuditLog auditLog,
            LimitProperties limits) {
        this.tokenCodec = tokenCodec;
        this.responseDeleter = responseDeleter;
        this.loadShedder = loadShedder;
        this.quotaService = quotaService;
        this.auditLog = auditLog;
        this.limits = limits;
    }

    public void forgetConversation(String token, Caller caller) {
        runErasure("Forget a conversation", caller, caller.id(), (deadline, deletedIds) -> {
            Conversation conversation = tokenCodec.decodeForErasure(token, caller);
            Map<String, Instant> questionTimesById = new LinkedHashMap<>();
            conversation
                    .storedIds()
                    .forEach(id -> questionTimesById.put(id, Instant.ofEpochMilli(conversation.askedAt())));
            responseDeleter.deleteNow(questionTimesById, deletedIds::add, deadline);
        });
    }

    /**
     * Runs an erasure with load shedding, a rate limit, a deadline and an audit line.
     *
     * @param description the audit line's message
     * @param subject whose responses are deleted
     * @param erasure adds the id of each response that it deletes to the set
     */
    public void runErasure(
            String description, Caller caller, String subject, BiConsumer<Deadline, Set<String>> erasure) {
        Set<String> deletedIds = ConcurrentHashMap.newKeySet();
        auditLog.record(caller, new AuditEvent.Erasure(description, subject, deletedIds), () -> {
            try (var _ = loadShedder.acquirePermit(Result.MAX_BYTES);
                    var deadline = new Deadline(limits.deadline())) {
                // A separate rate limit, so that a caller who has used up their questions can still request erasure.
                quotaService.checkRateLimit(QuotaService.RequestKind.FORGET, caller);
                erasure.accept(deadline, deletedIds);
                return deletedIds;
            }
        });
    }
}
