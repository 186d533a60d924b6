package com.example.lookupagent.error;

import com.example.lookupagent.text.LowerCaseEnum;

/** The stable codes of the API. Each has an HTTP status and a default detail. */
public enum ErrorCode implements LowerCaseEnum {
    INVALID_REQUEST(400, "The request is not valid."),
    UNAUTHENTICATED(401, "A valid bearer token is required."),
    FORBIDDEN(403, "This caller may not do that."),
    CONVERSATION_NOT_FOUND(404, "This caller has no such conversation."),
    CONVERSATION_EXPIRED(410, "The conversation has ended. Start a new one."),
    REQUEST_TOO_LARGE(413, "The request body is over 128 KiB, or 1 MiB for a chat."),
    MODEL_REFUSED(422, "The model declined to answer this question."),
    POLICY_STOP(422, "The model's provider stopped this question under its usage policy."),
    RATE_LIMITED(429, "This caller has asked too often. Try again shortly."),
    BUDGET_EXHAUSTED(429, "Today's tokens are used up."),
    INTERNAL_ERROR(500, "The service failed unexpectedly."),
    RESPONSE_INCOMPLETE(502, "The model did not finish its reply."),
    RESPONSE_FAILED(502, "The model's reply failed or could not be read."),
    EMPTY_ANSWER(502, "The model replied with no text."),
    UNGROUNDED_ANSWER(502, "The model's answer was not supported by its lookups, which are given here."),
    ROUND_LIMIT_REACHED(502, "The model still wanted lookups after its last allowed request."),
    TOOL_NOT_ALLOWED(502, "The model asked for a tool that this caller was not offered."),
    TOOL_ARGUMENTS_INVALID(502, "The model asked for lookups that do not fit the tools."),
    MODEL_REJECTED(502, "The model's provider rejected the request. The operator has to act."),
    MODEL_UNAVAILABLE(503, "The model cannot be reached. Try again shortly."),
    MODEL_QUOTA_EXHAUSTED(503, "The quota for the model is used up. The operator has to act."),
    LOOKUP_UNAVAILABLE(503, "The records cannot be read at the moment."),
    STORE_UNAVAILABLE(503, "A person cannot be forgotten without the shared store, which is down or not set up."),
    OVERLOADED(503, "Too many answers are in flight. Try again shortly."),
    ISSUER_UNAVAILABLE(
            503, "The token cannot be verified, because its issuer's keys are unavailable. Retry with the same token."),
    HANDOFF_UNAVAILABLE(
            503, "The help desk did not accept the conversation, so no one was notified. Try again shortly."),
    MODEL_TIMEOUT(504, "The answer took too long.");

    private final int status;
    private final String detail;

    ErrorCode(int status, String detail) {
        this.status = status;
        this.detail = detail;
    }

    public int status() {
        return status;
    }

    public String detail() {
        return detail;
    }
}
