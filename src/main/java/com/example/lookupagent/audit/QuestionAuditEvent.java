package com.example.lookupagent.audit;

import com.example.lookupagent.model.Receipt;
import com.example.lookupagent.text.Json;
import com.example.lookupagent.text.LowerCaseEnum;
import com.example.lookupagent.tool.Lookup;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The audit line of a question, filled in while the question is processed. */
public final class QuestionAuditEvent implements AuditEvent {
    /** How a question ended. */
    public enum Outcome implements LowerCaseEnum {
        ANSWERED,
        HOLD,
        ESCALATE,
        /** A tool was called directly, without a model. */
        LOOKED_UP,
        /** The client disconnected. */
        ABANDONED,
        ERROR
    }

    /**
     * The fields that only an admitted question has.
     *
     * @param violationKinds the kinds of grounding violation, including those that a correction resolved
     * @param extraFields the fields that hooks and extensions have added
     */
    public record Details(
            String conversationId, String model, List<String> violationKinds, Map<String, String> extraFields) {}

    private Outcome outcome = Outcome.ERROR;
    private List<Lookup> lookups = List.of();
    private Receipt receipt = Receipt.NONE;
    private @Nullable Details details;
    private @Nullable String structuredStatus;

    public void setOutcome(Outcome outcome) {
        this.outcome = outcome;
    }

    public void setLookups(List<Lookup> lookups) {
        this.lookups = lookups;
    }

    public void setReceipt(Receipt receipt) {
        this.receipt = receipt;
    }

    public void setDetails(Details details) {
        this.details = details;
    }

    public void setStructuredStatus(String structuredStatus) {
        this.structuredStatus = structuredStatus;
    }

    Outcome getOutcome() {
        return outcome;
    }

    @Override
    public String getLoggerName() {
        return AuditLog.LOGGER;
    }

    @Override
    public String getMessage() {
        return "question";
    }

    @Override
    public Map<String, Object> getFields() {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("outcome", outcome.label());
        fields.put(
                "lookups", lookups.stream().map(QuestionAuditEvent::summarize).toList());
        fields.put("usage", Json.toJavaObject(receipt.usage()));
        fields.put("response_ids", receipt.responseIds());
        fields.put("request_ids", receipt.requestIds());
        if (details != null) {
            fields.put("conversation_id", details.conversationId());
            fields.put("model", details.model());
            fields.put("faults", details.violationKinds());
            details.extraFields().forEach(fields::putIfAbsent);
        }
        if (structuredStatus != null) {
            fields.put("status", structuredStatus);
        }
        return fields;
    }

    /** Omits the result's data. */
    private static Map<String, Object> summarize(Lookup lookup) {
        return Map.of(
                "tool",
                lookup.tool(),
                "arguments",
                Json.toJavaObject(lookup.arguments()),
                "result",
                lookup.getOutcomeLabel());
    }
}
