package com.example.lookupagent.model.openai;

import com.openai.core.JsonArray;
import com.openai.core.JsonNumber;
import com.openai.core.JsonObject;
import com.openai.core.JsonString;
import com.openai.core.JsonValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The table of error codes from OpenAI and compatible gateways. The first category that matches any code wins. */
enum ProviderErrorCategory {
    PREVIOUS_RESPONSE_NOT_FOUND("previous_response_not_found"),
    CONTEXT_LENGTH_EXCEEDED("context_length_exceeded"),
    CONTENT_POLICY(
            ".*_policy(_violation)?", // OpenAI
            "invalid_prompt", // OpenAI
            "content_filter", // Azure
            "ResponsibleAIPolicyViolation", // Azure
            "ContentPolicyViolationError", // LiteLLM
            "data_?inspection_?failed"), // DashScope
    QUOTA_EXHAUSTED(
            "insufficient_quota", // OpenAI
            "credit_balance_exhausted", // OpenAI
            ".*_(spend|usage)_limit_exceeded", // OpenAI
            "402", // DeepSeek: the HTTP status Payment Required
            "Arrearage", // DashScope
            "budget_?exceeded(Error)?"), // LiteLLM
    OVERLOADED("rate_limit_(exceeded|error)", "too_many_requests", "slow_down", "server_is_overloaded"),
    SERVER_ERROR("server_error"),
    UNKNOWN;

    private static final Set<String> CODE_FIELDS = Set.of("code", "type");

    /** A gateway's message may quote the upstream error as JSON or a Python dict. LiteLLM adds its exception's name. */
    private static final Pattern CODE_IN_MESSAGE =
            Pattern.compile("(?:[\"'](?:code|type)[\"']: ?[\"']|\\blitellm\\.)(\\w{1,64})");

    private final Pattern codePattern;

    ProviderErrorCategory(String... codePatterns) {
        codePattern = Pattern.compile(String.join("|", codePatterns), Pattern.CASE_INSENSITIVE);
    }

    /** Classifies by {@code httpStatus} and every code in {@code error}, because gateways nest the upstream error. */
    static ProviderErrorCategory of(int httpStatus, JsonValue error) {
        List<String> codes = new ArrayList<>(List.of(String.valueOf(httpStatus)));
        collectCodes(error, codes);
        return Stream.of(values())
                .filter(category -> codes.stream().anyMatch(category.codePattern.asMatchPredicate()))
                .findFirst()
                .orElse(UNKNOWN);
    }

    private static void collectCodes(JsonValue value, List<String> codes) {
        switch (value) {
            case JsonObject object ->
                object.values().forEach((name, field) -> {
                    if (CODE_FIELDS.contains(name) && (field instanceof JsonString || field instanceof JsonNumber)) {
                        codes.add(field.toString());
                    } else {
                        collectCodes(field, codes);
                    }
                });
            case JsonArray array -> array.values().forEach(element -> collectCodes(element, codes));
            case JsonString message ->
                CODE_IN_MESSAGE.matcher(message.value()).results().forEach(match -> codes.add(match.group(1)));
            default -> {}
        }
    }
}
