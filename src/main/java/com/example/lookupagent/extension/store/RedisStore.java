package com.example.lookupagent.extension.store;

import com.example.lookupagent.dependency.CheckResult;
import com.example.lookupagent.dependency.Dependency;
import com.example.lookupagent.dependency.DependencyProvider;
import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.extension.store.StoreConnection.Command;
import com.example.lookupagent.limits.CounterStore.CounterValue;
import com.example.lookupagent.limits.CounterStore.Increment;
import io.lettuce.core.Limit;
import io.lettuce.core.Range;
import io.lettuce.core.ScoredValue;
import io.lettuce.core.ScriptOutputType;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The store's keys and commands. Callers appear only as pseudonyms, and every key expires. */
class RedisStore implements DependencyProvider {
    private static final int ID_BATCH_SIZE = 200;
    private static final Duration RETRY_AFTER = Duration.ofSeconds(2);
    private static final String PROBE = "probe";
    private static final Duration PROBE_TTL = Duration.ofSeconds(5);

    /** ARGV is the amount and the TTL in milliseconds. Returns the new value and the remaining TTL. */
    private static final String INCREMENT_SCRIPT = """
            local total = redis.call('incrby', KEYS[1], ARGV[1])
            if redis.call('pttl', KEYS[1]) == -1 then redis.call('pexpire', KEYS[1], ARGV[2]) end
            return {total, redis.call('pttl', KEYS[1])}""";

    /** ARGV is the question's time, the retention in milliseconds and the ids. Also removes ids older than the retention. */
    private static final String RECORD_IDS_SCRIPT = """
            for i = 3, #ARGV do redis.call('zadd', KEYS[1], ARGV[1], ARGV[i]) end
            redis.call('zremrangebyscore', KEYS[1], 0, ARGV[1] - ARGV[2])
            return redis.call('pexpire', KEYS[1], ARGV[2])""";

    private final StoreConnection connection;
    private final String keyPrefix;
    private final Duration idRetention;
    private final Duration tombstoneRetention;

    RedisStore(StoreConnection connection, String keyPrefix, Duration idRetention, Duration tombstoneRetention) {
        this.connection = connection;
        this.keyPrefix = keyPrefix;
        this.idRetention = idRetention;
        this.tombstoneRetention = tombstoneRetention;
    }

    /** Connects, and throws {@code InvalidPropertyException} if the store rejects a command that this class uses. */
    void start() {
        connection.start(this::createConnectionCheck);
    }

    boolean isUp() {
        return connection.isUp();
    }

    @Override
    public List<Dependency> getDependencies() {
        return List.of(new Dependency.Server("store", this::checkAvailability));
    }

    /** A command is sent only on a connection that has passed {@link #createConnectionCheck}. */
    private CheckResult checkAvailability() {
        return getForgottenAtMillis(PROBE).isPresent()
                ? CheckResult.pass("The store accepts every command that the service uses.")
                : CheckResult.fail("The store is unreachable, read-only or full, or rejects the credentials. Check "
                        + StoreProperties.URL_PROPERTY + ".");
    }

    /** Returns the counter's new value, or empty if the store is down. */
    CompletableFuture<Optional<CounterValue>> incrementCounter(Increment increment) {
        return connection.send(createIncrementCommand(increment));
    }

    /** Records the ids of a question's stored responses, and then returns the same as {@link #getForgottenAtMillis}. */
    CompletableFuture<Optional<Long>> recordResponseIds(String pseudonym, Instant askedAt, List<String> responseIds) {
        return connection.send(createRecordCommand(pseudonym, askedAt, responseIds));
    }

    /** Returns when the caller was last forgotten in epoch milliseconds, 0 if never, or empty if the store is down. */
    Optional<Long> getForgottenAtMillis(String pseudonym) {
        return connection.send(createGetCommand(getTombstoneKey(pseudonym))).join();
    }

    /** Writes the tombstone that revokes the caller's earlier conversations. */
    void markForgotten(String pseudonym, Instant forgottenAt) {
        String epochMillis = Long.toString(forgottenAt.toEpochMilli());
        sendOrThrow(redis -> redis.psetex(getTombstoneKey(pseudonym), tombstoneRetention.toMillis(), epochMillis));
    }

    /** Returns one batch of the ids of responses to questions up to {@code askedUntil}, each with its question's time. */
    Map<String, Instant> findResponseIds(String pseudonym, Instant askedUntil) {
        return sendOrThrow(createFindCommand(pseudonym, askedUntil)).stream()
                .collect(Collectors.toMap(ScoredValue::getValue, id -> Instant.ofEpochMilli((long) id.getScore())));
    }

    void removeResponseIds(String pseudonym, Collection<String> responseIds) {
        if (!responseIds.isEmpty()) {
            sendOrThrow(redis -> redis.zrem(getResponseIdsKey(pseudonym), responseIds.toArray(String[]::new)));
        }
    }

    /** Uses each command once and writes to each shard, because a read-only or full server still answers PING. */
    private Command<Void> createConnectionCheck(List<String> shardHashTags) {
        Instant now = Instant.now();
        Command<String> setCommand = redis -> redis.psetex(keyPrefix + PROBE, PROBE_TTL.toMillis(), "");
        Command<Long> removeCommand = redis -> redis.zrem(getResponseIdsKey(PROBE), PROBE);
        List<Command<?>> commands = new ArrayList<>();
        commands.add(setCommand);
        commands.add(createRecordCommand(PROBE, now, List.of(PROBE)));
        commands.add(createFindCommand(PROBE, now));
        commands.add(removeCommand);
        for (String hashTag : shardHashTags) {
            commands.add(createIncrementCommand(new Increment(PROBE + ":" + hashTag, 1, PROBE_TTL)));
        }
        return redis -> CompletableFuture.allOf(commands.stream()
                .map(command -> command.apply(redis).toCompletableFuture())
                .toArray(CompletableFuture[]::new));
    }

    private Command<CounterValue> createIncrementCommand(Increment increment) {
        String key = keyPrefix + increment.key();
        if (increment.amount() == 0) {
            return redis ->
                    createGetCommand(key).apply(redis).thenApply(value -> new CounterValue(value, Instant.now()));
        }
        String amount = Long.toString(increment.amount());
        String ttlMillis = Long.toString(increment.ttl().toMillis());
        return redis -> redis.<List<Long>>eval(
                        INCREMENT_SCRIPT, ScriptOutputType.MULTI, new String[] {key}, amount, ttlMillis)
                .thenApply(reply -> new CounterValue(reply.get(0), Instant.now().plusMillis(reply.get(1))));
    }

    /** Writes the ids and then reads the tombstone. An erasure does the reverse, so one of the two sees the other's write. */
    private Command<Long> createRecordCommand(String pseudonym, Instant askedAt, List<String> responseIds) {
        String[] keys = {getResponseIdsKey(pseudonym)};
        String[] arguments = Stream.concat(
                        Stream.of(askedAt.toEpochMilli(), idRetention.toMillis()), responseIds.stream())
                .map(String::valueOf)
                .toArray(String[]::new);
        return redis -> redis.eval(RECORD_IDS_SCRIPT, ScriptOutputType.INTEGER, keys, arguments)
                .thenCompose(_ -> createGetCommand(getTombstoneKey(pseudonym)).apply(redis));
    }

    private Command<List<ScoredValue<String>>> createFindCommand(String pseudonym, Instant askedUntil) {
        return redis -> redis.zrangebyscoreWithScores(
                getResponseIdsKey(pseudonym), Range.create(0L, askedUntil.toEpochMilli()), Limit.from(ID_BATCH_SIZE));
    }

    private static Command<Long> createGetCommand(String key) {
        return redis -> redis.get(key).thenApply(value -> value == null ? 0 : Long.parseLong(value));
    }

    /** Waits for the reply, and throws {@code store_unavailable} if the store is down. */
    private <T> T sendOrThrow(Command<T> command) {
        return connection
                .send(command)
                .join()
                .orElseThrow(() -> ProblemException.retryAfter(ErrorCode.STORE_UNAVAILABLE, RETRY_AFTER));
    }

    private String getTombstoneKey(String pseudonym) {
        return keyPrefix + "forgotten:" + pseudonym;
    }

    private String getResponseIdsKey(String pseudonym) {
        return keyPrefix + "responses:" + pseudonym;
    }
}
