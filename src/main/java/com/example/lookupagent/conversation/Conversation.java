package com.example.lookupagent.conversation;

import com.example.lookupagent.model.Prompt.Turn;
import com.example.lookupagent.model.Reply.PreviousResponse;
import com.example.lookupagent.text.Digest;
import com.example.lookupagent.text.Json;
import com.example.lookupagent.tool.Lookup;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The state of a conversation. The components' names are part of the token's format.
 *
 * @param questions the number of questions so far
 * @param storedIds the id of every response that the provider stores for it, including tool rounds
 * @param turns the latest turns, oldest first
 * @param previous the response to chain from; null if a follow-up must start a new chain
 * @param subjects the lookups that the last answer found, which a follow-up prefetches again
 * @param askedAt when the last question arrived, in epoch milliseconds; 0 if unknown
 * @param id correlates its audit lines; null in a token that was issued without it
 * @param startedAt when the first question arrived, in epoch milliseconds; null in a token that was issued without it
 */
public record Conversation(
        int questions,
        List<String> storedIds,
        List<Turn> turns,
        @Nullable PreviousResponse previous,
        List<LookupReference> subjects,
        long askedAt,
        @Nullable String id,
        @Nullable Long startedAt) {
    public static final Conversation NEW = new Conversation(0, List.of(), List.of(), null, List.of(), 0, null, null);

    /**
     * A lookup without its result.
     *
     * @param digest identifies the result; null in a token that was issued without it
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record LookupReference(
            String tool, JsonNode arguments, @Nullable String digest) {
        private static final int DIGEST_LENGTH = 16;

        public static LookupReference of(Lookup lookup) {
            String digest = Digest.sha256(Json.write(lookup.result())).substring(0, DIGEST_LENGTH);
            return new LookupReference(lookup.tool(), lookup.arguments(), digest);
        }

        /** Returns whether the lookup has the same tool and the same result. */
        public boolean hasResultOf(Lookup lookup) {
            return tool.equals(lookup.tool())
                    && Objects.equals(digest, of(lookup).digest());
        }
    }

    /** Returns the conversation with an id and a start time, which it keeps if it already has them. */
    public Conversation start(Instant now) {
        String conversationId = id != null ? id : UUID.randomUUID().toString();
        long start = questions == 0 ? now.toEpochMilli() : getStartMillis();
        return new Conversation(questions, storedIds, turns, previous, subjects, askedAt, conversationId, start);
    }

    /** Returns the earliest known time of one of its questions, in epoch milliseconds. */
    @JsonIgnore
    public long getStartMillis() {
        return startedAt != null ? startedAt : askedAt;
    }

    public Conversation addTurn(
            Turn turn,
            List<String> newStoredIds,
            @Nullable PreviousResponse lastResponse,
            List<LookupReference> foundLookups,
            Instant arrivalTime) {
        var allIds = Stream.concat(storedIds.stream(), newStoredIds.stream()).toList();
        var allTurns = Stream.concat(turns.stream(), Stream.of(turn)).toList();
        return new Conversation(
                questions + 1, allIds, allTurns, lastResponse, foundLookups, arrivalTime.toEpochMilli(), id, startedAt);
    }

    /** Drops the oldest turns and lookups until each list fits its size as JSON. */
    Conversation truncate(int maxTurnBytes, int maxLookupBytes) {
        return new Conversation(
                questions,
                storedIds,
                keepLatest(turns, maxTurnBytes),
                previous,
                keepLatest(subjects, maxLookupBytes),
                askedAt,
                id,
                startedAt);
    }

    private static <T> List<T> keepLatest(List<T> elements, int maxBytes) {
        int firstIndex = elements.size();
        for (int remainingBytes = maxBytes; firstIndex > 0; firstIndex--) {
            remainingBytes -= Json.countBytes(elements.get(firstIndex - 1)) + 1;
            if (remainingBytes < 0) {
                break;
            }
        }
        return elements.subList(firstIndex, elements.size());
    }
}
