package com.example.lookupagent.extension.store;

import com.example.lookupagent.error.InvalidPropertyException;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.cluster.ClusterClientOptions;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/** Connects to a single server, to the primary that Sentinel names, or to a cluster. Not thread-safe. */
final class RedisConnector implements AutoCloseable {
    private static final Duration COMMAND_TIMEOUT = Duration.ofMillis(500);
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(2);
    private static final Duration SHUTDOWN_TIMEOUT = Duration.ofSeconds(2);

    /** A proxy can hide several shards behind one address, so a sample of hash slots represents them. */
    private static final List<String> SAMPLE_HASH_TAGS =
            IntStream.range(0, 16).mapToObj(RedisConnector::formatHashTag).toList();

    /** Closes an idle connection whose peer has become unreachable, and keeps a NAT from dropping a healthy one. */
    private static final SocketOptions.KeepAliveOptions KEEP_ALIVE = SocketOptions.KeepAliveOptions.builder()
            .enable()
            .idle(Duration.ofSeconds(5))
            .interval(Duration.ofSeconds(2))
            .count(3)
            .build();

    /** Lettuce's automatic reconnection would resend an increment, and block questions in the meantime. */
    private static final ClientOptions CLIENT_OPTIONS = ClientOptions.builder()
            .autoReconnect(false)
            .timeoutOptions(TimeoutOptions.enabled(COMMAND_TIMEOUT))
            .socketOptions(SocketOptions.builder()
                    .connectTimeout(CONNECT_TIMEOUT)
                    .keepAlive(KEEP_ALIVE)
                    .build())
            .build();

    private final RedisURI uri;

    /** The same address with credentials for the sentinels, or null if there are none to send. */
    private final @Nullable RedisURI uriWithSentinelCredentials;

    private final RedisClient client;

    /** Created once the server is known to be a cluster node. */
    private volatile @Nullable RedisClusterClient clusterClient;

    RedisConnector(StoreProperties properties) {
        uri = parseUrl(properties.url());
        uriWithSentinelCredentials = createUriWithSentinelCredentials(properties);
        client = RedisClient.create(uri);
        client.setOptions(CLIENT_OPTIONS);
    }

    RedisSession connect() {
        RedisClusterClient cluster = clusterClient;
        if (cluster == null) {
            StatefulRedisConnection<String, String> connection = connectToServer();
            if (!isClusterNode(connection)) {
                return new RedisSession(connection, connection.async(), List.of(), SAMPLE_HASH_TAGS);
            }
            connection.close();
            cluster = createClusterClient();
            clusterClient = cluster;
        }
        return connectToCluster(cluster);
    }

    /** Tries the sentinels without credentials first, because one that requires none can reject them. */
    private StatefulRedisConnection<String, String> connectToServer() {
        try {
            return client.connect();
        } catch (RedisConnectionException e) {
            // Any failure is retried, because an unreachable sentinel's error can hide another one's NOAUTH.
            if (uriWithSentinelCredentials == null) {
                throw e;
            }
            return client.connect(uriWithSentinelCredentials);
        }
    }

    /** Lettuce sends a URL's credentials only to the data nodes. */
    private static @Nullable RedisURI createUriWithSentinelCredentials(StoreProperties properties) {
        RedisURI parsed = parseUrl(properties.url());
        List<RedisURI> sentinels = parsed.getSentinels();
        boolean urlHasCredentials = properties.url().contains("@");
        if (!properties.sentinelPassword().isEmpty()) {
            sentinels.forEach(sentinel -> sentinel.setAuthentication(properties.sentinelPassword()));
        } else if (urlHasCredentials && !sentinels.isEmpty()) {
            sentinels.forEach(sentinel -> sentinel.applyAuthentication(parsed));
        } else {
            return null;
        }
        return parsed;
    }

    /** A server that is not a cluster node replies with an error. Redis Enterprise blocks CLUSTER MYID, but not this. */
    private static boolean isClusterNode(StatefulRedisConnection<String, String> connection) {
        return connection
                .async()
                .clusterNodes()
                .handle((_, failure) -> failure == null)
                .toCompletableFuture()
                .join();
    }

    private RedisClusterClient createClusterClient() {
        var cluster = RedisClusterClient.create(client.getResources(), uri);
        // Without ACCEPT_COMMANDS, a cluster connection that does not reconnect rejects every command.
        cluster.setOptions(ClusterClientOptions.builder(CLIENT_OPTIONS)
                .disconnectedBehavior(ClientOptions.DisconnectedBehavior.ACCEPT_COMMANDS)
                .build());
        return cluster;
    }

    private static RedisSession connectToCluster(RedisClusterClient cluster) {
        cluster.refreshPartitions(); // Queries every known node, so the one in the URL may be down.
        List<RedisClusterNode> primaries = cluster.getPartitions().stream()
                .filter(node -> !node.hasNoSlots())
                .toList();
        int assignedSlotCount =
                primaries.stream().mapToInt(node -> node.getSlots().size()).sum();
        if (assignedSlotCount < SlotHash.SLOT_COUNT) {
            throw new RedisConnectionException("The cluster has hash slots without a primary");
        }
        var connection = cluster.connect();
        try {
            var nodeConnections = primaries.stream()
                    .map(RedisClusterNode::getUri)
                    .map(node -> connection.getConnection(node.getHost(), node.getPort()))
                    .toList();
            List<String> hashTags =
                    primaries.stream().map(RedisConnector::findHashTag).toList();
            return new RedisSession(connection, connection.async(), nodeConnections, hashTags);
        } catch (RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    /** Returns a hash tag that maps to one of the primary's slots. */
    private static String findHashTag(RedisClusterNode primary) {
        return IntStream.iterate(0, number -> number + 1)
                .mapToObj(RedisConnector::formatHashTag)
                .filter(hashTag -> primary.hasSlot(SlotHash.getSlot(hashTag)))
                .findFirst()
                .orElseThrow();
    }

    private static String formatHashTag(int number) {
        return "{" + number + "}";
    }

    private static RedisURI parseUrl(String url) {
        try {
            boolean isValid = url.matches("rediss?-sentinel://.+")
                    || (url.matches("rediss?://.+") && URI.create(url).getHost() != null);
            Assert.isTrue(isValid, "The URL must have a Redis scheme and a host");
            RedisURI parsed = RedisURI.create(url);
            parsed.setTimeout(CONNECT_TIMEOUT);
            parsed.getSentinels().forEach(sentinel -> sentinel.setTimeout(CONNECT_TIMEOUT));
            return parsed;
        } catch (IllegalArgumentException | IllegalStateException e) {
            // The cause is omitted, because its message can contain the password.
            throw new InvalidPropertyException(
                    StoreProperties.URL_PROPERTY,
                    "must look like redis://:password@host:6379, rediss:// for TLS, or"
                            + " redis-sentinel://:password@host:26379#primary."
                            + " Percent-encode special characters in the password, such as %40 for @.");
        }
    }

    @Override
    public void close() {
        RedisClusterClient cluster = clusterClient;
        if (cluster != null) {
            cluster.shutdown(Duration.ZERO, SHUTDOWN_TIMEOUT);
        }
        client.shutdown(Duration.ZERO, SHUTDOWN_TIMEOUT);
    }
}
