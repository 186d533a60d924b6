package com.example.lookupagent.model;

import java.util.List;
import java.util.stream.Stream;

/**
 * The token usage and the ids of one or more model requests.
 *
 * @param estimatedTokens an estimate for aborted requests, which are billed but report no usage
 * @param storedIds the response ids that the provider stores until they are deleted
 */
public record Receipt(
        Usage usage, long estimatedTokens, List<String> responseIds, List<String> storedIds, List<String> requestIds) {
    public static final Receipt NONE = of(Usage.NONE, 0);

    public static Receipt of(Usage usage, long estimatedTokens) {
        return new Receipt(usage, estimatedTokens, List.of(), List.of(), List.of());
    }

    public Receipt plus(Receipt other) {
        return new Receipt(
                usage.plus(other.usage),
                estimatedTokens + other.estimatedTokens,
                concatDistinct(responseIds, other.responseIds),
                concatDistinct(storedIds, other.storedIds),
                concatDistinct(requestIds, other.requestIds));
    }

    /** Returns the number of tokens that count against the budgets. */
    public long tokens() {
        return Math.max(0, usage.inputTokens()) + Math.max(0, usage.outputTokens()) + estimatedTokens;
    }

    private static List<String> concatDistinct(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).distinct().toList();
    }
}
