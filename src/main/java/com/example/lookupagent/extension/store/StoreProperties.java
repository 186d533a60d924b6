package com.example.lookupagent.extension.store;

import com.example.lookupagent.error.InvalidPropertyException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * The shared store.
 *
 * @param url a redis://, rediss:// or redis-sentinel:// URL
 * @param sentinelPassword the sentinels' password, if it differs from the one in the URL
 * @param keepIds how long a response's id is retained, so that the response can be deleted
 */
@ConfigurationProperties("agent.store")
record StoreProperties(
        @DefaultValue("") String url,
        @DefaultValue("") String sentinelPassword,

        @DefaultValue("60d") @DurationUnit(ChronoUnit.DAYS) Duration keepIds) {
    static final String URL_PROPERTY = "agent.store.url";
    private static final String SENTINEL_PASSWORD_PROPERTY = "agent.store.sentinel-password";

    StoreProperties {
        url = InvalidPropertyException.requireUnquoted(URL_PROPERTY, url);
        sentinelPassword = InvalidPropertyException.requireUnquoted(SENTINEL_PASSWORD_PROPERTY, sentinelPassword);
        InvalidPropertyException.check(
                sentinelPassword.isEmpty() || url.matches("rediss?-sentinel://.*"),
                SENTINEL_PASSWORD_PROPERTY,
                "requires a redis-sentinel:// URL in " + URL_PROPERTY + ".");
        InvalidPropertyException.check(keepIds.toDays() >= 1, "agent.store.keep-ids", "must be a day or more.");
    }

    /** Omits the credentials, so that they cannot reach a log. */
    @Override
    public String toString() {
        return "StoreProperties[keepIds=" + keepIds + "]";
    }
}
