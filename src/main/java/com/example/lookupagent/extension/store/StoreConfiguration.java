package com.example.lookupagent.extension.store;

import com.example.lookupagent.conversation.ConversationProperties;
import com.example.lookupagent.conversation.ResponseDeleter;
import com.example.lookupagent.limits.CounterStore;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.condition.ConditionalOnExpression;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Primary;

/** Creates the store's beans if {@code agent.store.url} is set. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnExpression("!environment.getProperty('agent.store.url', '').isBlank()")
class StoreConfiguration {
    @Bean
    @Primary
    CounterStore redisCounterStore(RedisStore store, Clock clock) {
        return new RedisCounterStore(store, clock);
    }

    @Bean
    StoredResponseTracker storedResponseTracker(
            RedisStore store, ResponseDeleter responseDeleter, Clock clock, MeterRegistry meterRegistry) {
        var tracker = new StoredResponseTracker(store, responseDeleter, clock);
        meterRegistry.gauge("agent.store.waiting", tracker, StoredResponseTracker::getPendingCount);
        return tracker;
    }

    @Bean
    StoreConnection storeConnection(StoreProperties properties) {
        return new StoreConnection(new RedisConnector(properties));
    }

    @Bean
    RedisStore redisStore(
            StoreConnection connection,
            StoreProperties properties,
            ConversationProperties conversationProperties,
            @Value("${spring.application.name}") String applicationName,
            MeterRegistry meterRegistry) {
        // A tombstone must outlive the caller's tokens, and any id that has yet to be recorded.
        Duration tombstoneRetention = properties.keepIds().plus(conversationProperties.ttl());
        var store = new RedisStore(connection, applicationName + ":", properties.keepIds(), tombstoneRetention);
        store.start();
        meterRegistry.gauge("agent.store.up", store, observed -> observed.isUp() ? 1 : 0);
        return store;
    }
}
