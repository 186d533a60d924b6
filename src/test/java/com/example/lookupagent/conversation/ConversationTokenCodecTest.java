package com.example.lookupagent.conversation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.model.Prompt.Turn;
import com.example.lookupagent.model.Reply.PreviousResponse;
import com.example.lookupagent.security.Caller;
import com.example.lookupagent.support.TestSettings;
import com.example.lookupagent.text.Digest;
import com.example.lookupagent.text.Json;
import com.example.lookupagent.tool.Lookup;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ConversationTokenCodecTest {
    private static final String OTHER_KEY = Base64.getEncoder().encodeToString(new byte[32]);
    private static final Caller OWNER = new Caller("customer-1", "42", Set.of("a", "b"));
    private static final Conversation ONE_TURN = Conversation.NEW.addTurn(
            new Turn("订单A-1042到哪了？", "It is paid."),
            List.of("resp_1", "resp_2"),
            new PreviousResponse("resp_2", "gpt-6-astra", "low", "high"),
            List.of(new Conversation.LookupReference(
                    "lookup_ticket", Json.createObject().put("ticket_id", "T-1042"), null)),
            Instant.parse("2026-12-31T23:59:59Z"));

    private static Conversation appendTurn(Conversation conversation, Turn turn, String id) {
        return conversation.addTurn(turn, List.of(id), null, List.of(), Instant.EPOCH);
    }

    private static String readTokenFixture(int version) throws IOException {
        return Files.readString(Path.of("src/test/resources/formats/conversation-v" + version + ".token"));
    }

    private Instant now = Instant.parse("2027-01-01T00:00:00Z");
    private final ConversationTokenCodec tokenCodec = createCodec(TestSettings.CONVERSATION_KEY);

    private ConversationTokenCodec createCodec(String... keys) {
        return new ConversationTokenCodec(
                new ConversationProperties(List.of(keys), Duration.ofHours(24), 20), () -> now);
    }

    private void assertRejected(String token, Caller caller, ErrorCode code) {
        assertThatThrownBy(() -> tokenCodec.decode(token, caller)).hasMessage(code.detail());
    }

    /** Never regenerate the fixtures: clients hold tokens in these formats. Add a fixture for a new version. */
    @Test
    void decodesVersion1Token() throws IOException {
        assertThat(tokenCodec.decode(readTokenFixture(1), OWNER))
                .isEqualTo(new Conversation(
                        1, ONE_TURN.storedIds(), ONE_TURN.turns(), ONE_TURN.previous(), List.of(), 0, null, null));
        assertThat(tokenCodec.decodeForErasure(readTokenFixture(1), OWNER).storedIds())
                .containsExactly("resp_1", "resp_2");
    }

    @Test
    void decodesVersion2Token() throws IOException {
        assertThat(tokenCodec.decode(readTokenFixture(2), OWNER)).isEqualTo(ONE_TURN);
    }

    @Test
    void decodesVersion2TokenWithId() throws IOException {
        Conversation decoded = tokenCodec.decode(
                Files.readString(Path.of("src/test/resources/formats/conversation-v2-id.token")), OWNER);

        assertThat(decoded.start(Instant.EPOCH).id()).isEqualTo("3f2504e0-4f89-41d3-9a0c-0305e82c3301");
        assertThat(decoded).usingRecursiveComparison().ignoringFields("id").isEqualTo(ONE_TURN);
        assertThat(ONE_TURN.start(Instant.EPOCH).id())
                .isNotEqualTo(ONE_TURN.start(Instant.EPOCH).id());
    }

    @Test
    void decodesVersion2TokenWithStartTime() throws IOException {
        Path file = Path.of("src/test/resources/formats/conversation-v2-started-at.token");
        Conversation decoded = tokenCodec.decode(Files.readString(file), OWNER);

        assertThat(decoded.start(Instant.now()).getStartMillis()).isEqualTo(1234);
        assertThat(decoded.turns()).isEqualTo(ONE_TURN.turns());
    }

    @Test
    void decodesVersion2TokenWithResultDigest() throws IOException {
        Path file = Path.of("src/test/resources/formats/conversation-v2-digest.token");
        Conversation.LookupReference subject =
                tokenCodec.decode(Files.readString(file), OWNER).subjects().getFirst();

        assertThat(Stream.of("{\"found\":true}", "{\"found\":false}")
                        .map(result -> subject.hasResultOf(
                                Lookup.fromJson("lookup_ticket", subject.arguments(), Json.parse(result)))))
                .containsExactly(true, false);
    }

    @Test
    void writesJsonKeysThatEarlierReleasesRead() {
        String token = tokenCodec.encode(ONE_TURN.start(Instant.EPOCH), OWNER);
        JsonNode content = Json.MAPPER.readTree(new TokenCipher(List.of(TestSettings.CONVERSATION_KEY))
                .decrypt(token)
                .orElseThrow());

        assertThat(Stream.of(
                        "",
                        "/conversation",
                        "/conversation/turns/0",
                        "/conversation/previous",
                        "/conversation/subjects/0"))
                .map(pointer -> String.join(" ", content.at(pointer).propertyNames()))
                .containsExactly(
                        "version caller rights expires conversation",
                        "questions stored_ids turns previous subjects asked_at id started_at",
                        "question answer",
                        "response_id model request_effort effort",
                        "tool arguments");
    }

    @Test
    void defaultsStartTimeToTimeOfLastQuestion() throws IOException {
        assertThat(tokenCodec
                        .decode(readTokenFixture(2), OWNER)
                        .start(Instant.now())
                        .getStartMillis())
                .isEqualTo(ONE_TURN.askedAt());
    }

    @Test
    void ignoresStandardOpenIdScopesInTokenBinding() {
        Caller refreshed = new Caller("customer-1", "42", Set.of("a", "b", "openid", "offline_access"));
        String version1Token = new TokenCipher(List.of(TestSettings.CONVERSATION_KEY))
                .encrypt(Json.MAPPER.writeValueAsBytes(Map.of(
                        "version",
                        1,
                        "caller",
                        OWNER.pseudonym(),
                        "expires",
                        now.getEpochSecond(),
                        "rights",
                        Digest.sha256("[\"42\",[\"a\",\"b\",\"offline_access\",\"openid\"]]"),
                        "conversation",
                        Json.parse("{\"questions\":3,\"stored_ids\":[],\"turns\":[],\"bookmark\":null}"))));

        assertThat(tokenCodec.decode(tokenCodec.encode(ONE_TURN, OWNER), refreshed))
                .isEqualTo(ONE_TURN);
        assertThat(tokenCodec.decode(version1Token, refreshed).questions()).isEqualTo(3);
    }

    @Test
    void dropsOldestLookupReferencesOverSizeLimit() {
        var large =
                new Conversation.LookupReference("search", Json.createObject().put("text", "x".repeat(60_000)), null);
        List<Conversation.LookupReference> references =
                List.of(large, ONE_TURN.subjects().get(0));

        String token = tokenCodec.encode(ONE_TURN.addTurn(new Turn("?", "."), List.of(), null, references, now), OWNER);

        assertThat(tokenCodec.decode(token, OWNER).subjects()).isEqualTo(ONE_TURN.subjects());
    }

    @Property(seed = "6", tries = 100)
    void roundTripsAnyConversation(@ForAll String question, @ForAll String answer) {
        Conversation conversation = appendTurn(ONE_TURN, new Turn(question, answer), "resp_3");

        assertThat(tokenCodec.decode(tokenCodec.encode(conversation, OWNER), OWNER))
                .isEqualTo(conversation);
        assertThat(conversation.storedIds()).containsExactly("resp_1", "resp_2", "resp_3");
        assertThat(conversation.questions()).isEqualTo(2);
    }

    @Property(seed = "7", tries = 300)
    void rejectsModifiedOrTruncatedToken(@ForAll @IntRange(max = 10_000) int randomIndex, @ForAll boolean truncate) {
        String token = tokenCodec.encode(ONE_TURN, OWNER);
        int index = randomIndex % token.length();
        // Each pair differs in the highest of base64's six bits, which is never padding.
        char replacement =
                Character.isUpperCase(token.charAt(index)) || "abcdef".indexOf(token.charAt(index)) >= 0 ? 'z' : 'A';

        assertRejected(
                token.substring(0, index) + (truncate ? "" : replacement + token.substring(index + 1)),
                OWNER,
                ErrorCode.CONVERSATION_NOT_FOUND);
    }

    @Property(seed = "8", tries = 15)
    void dropsOldestTurnsOverSizeLimitAndKeepsAllResponseIds(@ForAll @IntRange(min = 1, max = 9000) int length) {
        Conversation conversation = Conversation.NEW;
        for (int n = 0; n < 19; n++) {
            conversation = appendTurn(conversation, new Turn("question " + n, "盒".repeat(length)), "r".repeat(500) + n);
        }
        String token = tokenCodec.encode(conversation, OWNER);

        Conversation decoded = tokenCodec.decode(token, OWNER);

        assertThat(token).hasSizeLessThanOrEqualTo(64 * 1024);
        assertThat(decoded.storedIds()).isEqualTo(conversation.storedIds());
        assertThat(decoded.turns())
                .isNotEmpty()
                .isEqualTo(conversation.turns().subList(19 - decoded.turns().size(), 19));
        assertThat(decoded.turns().size() == 19 || token.length() + 4 * length > 59_500)
                .as("no further turn fits in the token")
                .isTrue();
    }

    @Test
    void bindsTokenToCallerAndPermissionsButErasureOnlyToCaller() {
        String token = tokenCodec.encode(ONE_TURN, OWNER);
        Caller otherCaller = new Caller("customer-2", "42", OWNER.scopes());

        assertRejected(token, otherCaller, ErrorCode.CONVERSATION_NOT_FOUND);
        assertRejected(token, new Caller("customer-1", "43", OWNER.scopes()), ErrorCode.CONVERSATION_NOT_FOUND);
        assertRejected(token, new Caller("customer-1", "42", Set.of("a")), ErrorCode.CONVERSATION_NOT_FOUND);
        assertThat(tokenCodec
                        .decodeForErasure(token, new Caller("customer-1", null, Set.of()))
                        .storedIds())
                .containsExactly("resp_1", "resp_2");
        assertThatThrownBy(() -> tokenCodec.decodeForErasure(token, otherCaller))
                .isInstanceOf(ProblemException.class);
    }

    @Test
    void expiresAtTtlQuestionLimitOrSizeLimitButAllowsErasure() {
        String token = tokenCodec.encode(ONE_TURN, OWNER);
        assertRejected(
                tokenCodec.encode(new Conversation(20, List.of(), List.of(), null, List.of(), 0, null, null), OWNER),
                OWNER,
                ErrorCode.CONVERSATION_EXPIRED);
        assertRejected(
                tokenCodec.encode(
                        new Conversation(
                                1, Collections.nCopies(50, "r".repeat(500)), List.of(), null, List.of(), 0, null, null),
                        OWNER),
                OWNER,
                ErrorCode.CONVERSATION_EXPIRED);

        now = now.plus(Duration.ofHours(24));
        assertThat(tokenCodec.decode(token, OWNER).questions()).isEqualTo(1);
        now = now.plusSeconds(1);
        assertRejected(token, OWNER, ErrorCode.CONVERSATION_EXPIRED);
        assertThat(tokenCodec.decodeForErasure(token, OWNER).storedIds()).hasSize(2);
    }

    @Test
    void encryptsWithFirstKeyAndDecryptsWithAnyKey() {
        ConversationTokenCodec rotated = createCodec(" " + OTHER_KEY + "\r\n" + TestSettings.CONVERSATION_KEY + "\n");

        assertThat(rotated.decode(tokenCodec.encode(ONE_TURN, OWNER), OWNER)).isEqualTo(ONE_TURN);
        assertRejected(rotated.encode(ONE_TURN, OWNER), OWNER, ErrorCode.CONVERSATION_NOT_FOUND);
    }

    @Test
    void omitsKeysFromPropertiesToString() {
        assertThat(new ConversationProperties(List.of("SECRET"), Duration.ZERO, 1).toString())
                .contains("ttl")
                .doesNotContain("SECRET");
    }

    @Test
    void rejectsNewerTokenVersion() {
        var cipher = new TokenCipher(List.of(TestSettings.CONVERSATION_KEY));

        assertRejected(
                cipher.encrypt("{\"version\":3,\"conversation\":[]}".getBytes(StandardCharsets.UTF_8)),
                OWNER,
                ErrorCode.CONVERSATION_NOT_FOUND);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "SECRET!", "AAECAwQFBgcICQoLDA0ODw=="})
    void rejectsInvalidKeyWithoutExposingIt(String key) {
        assertThatThrownBy(() -> createCodec(key))
                .hasMessageContaining("agent.conversation.keys")
                .hasMessageNotContaining("SECRET")
                .hasNoCause();
    }
}
