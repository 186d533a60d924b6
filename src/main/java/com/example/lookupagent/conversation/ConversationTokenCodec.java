package com.example.lookupagent.conversation;

import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.security.Caller;
import com.example.lookupagent.text.Digest;
import com.example.lookupagent.text.Folding;
import com.example.lookupagent.text.Json;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Encrypts a conversation into a token that only the same caller, with the same permissions, can use. */
@Component
public class ConversationTokenCodec {
    private static final int VERSION = 2;

    /** These scopes grant nothing here, and a refreshed JWT may gain or lose them. */
    private static final Set<String> OPENID_SCOPES =
            Set.of("openid", "profile", "email", "address", "phone", "offline_access");

    /** In base64 this is 64 KiB, which leaves half of the largest request body for the question. */
    private static final int MAX_PAYLOAD_BYTES = 48 * 1024;

    private static final int FIXED_FIELD_BYTES = 2048;
    private static final int MAX_LOOKUP_BYTES = 1024;

    /**
     * The content of a token. Clients keep tokens across releases, so a change here or in a nested record needs a new version
     * and a migration. An optional field needs neither, because older releases ignore it.
     *
     * @param rights a digest of the caller's permissions
     * @param expires in epoch seconds
     */
    private record TokenPayload(int version, String caller, String rights, long expires, Conversation conversation) {}

    private final TokenCipher cipher;
    private final ConversationProperties properties;
    private final InstantSource clock;

    public ConversationTokenCodec(ConversationProperties properties, InstantSource clock) {
        this.cipher = new TokenCipher(properties.keys());
        this.properties = properties;
        this.clock = clock;
    }

    public String encode(Conversation conversation, Caller caller) {
        long expires = clock.instant().plus(properties.ttl()).getEpochSecond();
        int maxTurnBytes =
                MAX_PAYLOAD_BYTES - FIXED_FIELD_BYTES - MAX_LOOKUP_BYTES - Json.countBytes(conversation.storedIds());
        Conversation truncated = conversation.truncate(maxTurnBytes, MAX_LOOKUP_BYTES);
        var payload = new TokenPayload(
                VERSION, caller.pseudonym(), digestPermissions(caller, OPENID_SCOPES), expires, truncated);
        return cipher.encrypt(Json.MAPPER.writeValueAsBytes(payload));
    }

    /** Returns the conversation to continue, or a new one if the token is null. */
    public Conversation decode(@Nullable String token, Caller caller) {
        return decode(token, caller, /* allowsFull= */ false);
    }

    /** {@code allowsFull} accepts a conversation that has reached its last question, which may still need a person. */
    public Conversation decode(@Nullable String token, Caller caller, boolean allowsFull) {
        if (token == null) {
            return Conversation.NEW;
        }
        TokenPayload payload = decryptPayload(token, caller);
        // The history contains data that the earlier permissions gave access to.
        if (!hasSamePermissions(payload, caller)) {
            throw new ProblemException(ErrorCode.CONVERSATION_NOT_FOUND);
        }
        if ((!allowsFull && isFull(payload.conversation())) || clock.instant().getEpochSecond() > payload.expires()) {
            throw new ProblemException(ErrorCode.CONVERSATION_EXPIRED);
        }
        return payload.conversation();
    }

    /** Decodes a token even if it has expired or the caller's permissions have changed, so that erasure always works. */
    public Conversation decodeForErasure(String token, Caller caller) {
        return decryptPayload(token, caller).conversation();
    }

    /** Returns a keyed hash of the caller, because a provider could reverse a plain hash of a customer number. */
    public String createSafetyIdentifier(Caller caller) {
        return cipher.computeHmac("safety_identifier:" + caller.pseudonym());
    }

    /** Response ids are never dropped, because erasure needs them. So a conversation ends before they fill the token. */
    private boolean isFull(Conversation conversation) {
        return conversation.questions() >= properties.maxQuestions()
                || Json.countBytes(conversation.storedIds()) > MAX_PAYLOAD_BYTES / 2;
    }

    private TokenPayload decryptPayload(String token, Caller caller) {
        return cipher.decrypt(Folding.trim(token))
                .map(Json.MAPPER::readTree)
                // After a rollback of the deployment, a token can be from a later release.
                .filter(json -> json.path("version").intValue(0) <= VERSION)
                .map(ConversationTokenCodec::migrate)
                .map(json -> Json.MAPPER.treeToValue(json, TokenPayload.class))
                .filter(payload -> payload.caller().equals(caller.pseudonym()))
                .orElseThrow(() -> new ProblemException(ErrorCode.CONVERSATION_NOT_FOUND));
    }

    /** Format 1 has no {@code subjects} and no {@code asked_at}, and calls {@code previous} "bookmark". */
    private static JsonNode migrate(JsonNode payload) {
        if (payload.path("version").intValue(0) == 1) {
            ObjectNode conversation = payload.withObjectProperty("conversation");
            conversation.set("previous", conversation.remove("bookmark"));
            conversation.put("asked_at", 0).putArray("subjects");
        }
        return payload;
    }

    /** The digest of format 1 includes OpenID's scopes. */
    private static boolean hasSamePermissions(TokenPayload payload, Caller caller) {
        return payload.rights().equals(digestPermissions(caller, OPENID_SCOPES))
                || (payload.version() == 1 && payload.rights().equals(digestPermissions(caller, Set.of())));
    }

    private static String digestPermissions(Caller caller, Set<String> ignoredScopes) {
        Set<String> scopes = new TreeSet<>(caller.scopes());
        scopes.removeAll(ignoredScopes);
        return Digest.sha256(Json.write(Arrays.asList(caller.customer(), scopes)));
    }
}
