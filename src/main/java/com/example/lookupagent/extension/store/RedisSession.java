package com.example.lookupagent.extension.store;

import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import java.util.List;

/**
 * An open connection to a single server or to a cluster.
 *
 * @param nodeConnections a cluster's connections to its primaries, which {@code connection} owns
 * @param shardHashTags hash tags, such as <code>{7}</code>, that together place a key on each shard
 */
record RedisSession(
        StatefulConnection<String, String> connection,
        RedisClusterAsyncCommands<String, String> commands,
        List<StatefulRedisConnection<String, String>> nodeConnections,
        List<String> shardHashTags) {

    /** Reads the state of the sockets, and sends no command. */
    boolean isOpen() {
        return connection.isOpen() && nodeConnections.stream().allMatch(StatefulConnection::isOpen);
    }

    void close() {
        connection.close();
    }
}
