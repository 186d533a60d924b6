package com.example.lookupagent.audit;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** One line of the audit log. It never contains the text of a question or an answer. The field names are documented. */
public sealed interface AuditEvent permits AuditEvent.Feedback, AuditEvent.Erasure, QuestionAuditEvent {
    String getLoggerName();

    String getMessage();

    /** Returns the fields other than the caller and the error code, as values that every log format can serialize. */
    Map<String, Object> getFields();

    /** A caller has rated an answer. */
    record Feedback(String traceId, boolean helpful) implements AuditEvent {
        @Override
        public String getLoggerName() {
            return AuditLog.LOGGER + ".feedback";
        }

        @Override
        public String getMessage() {
            return "feedback";
        }

        @Override
        public Map<String, Object> getFields() {
            return Map.of("trace_id", traceId, "helpful", helpful);
        }
    }

    /**
     * A caller has requested an erasure.
     *
     * @param subject whose responses are deleted
     * @param deletedIds is filled while the erasure runs
     */
    record Erasure(String description, String subject, Set<String> deletedIds) implements AuditEvent {
        @Override
        public String getLoggerName() {
            return AuditLog.LOGGER + ".erasure";
        }

        @Override
        public String getMessage() {
            return description;
        }

        @Override
        public Map<String, Object> getFields() {
            Map<String, Object> fields = new LinkedHashMap<>();
            fields.put("subject", subject);
            fields.put("deleted", deletedIds.size());
            return fields;
        }
    }
}
