package com.example.lookupagent.security;

import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSelector;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.source.JWKSetBasedJWKSource;
import com.nimbusds.jose.jwk.source.JWKSetCacheRefreshEvaluator;
import com.nimbusds.jose.jwk.source.JWKSetSource;
import com.nimbusds.jose.jwk.source.JWKSetSourceWrapper;
import com.nimbusds.jose.jwk.source.JWKSetUnavailableException;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.jwk.source.RateLimitReachedException;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.security.oauth2.server.resource.autoconfigure.JwkSetUriJwtDecoderBuilderCustomizer;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.security.oauth2.jwt.NimbusJwtDecoder;
import org.springframework.stereotype.Component;

/**
 * Adds Nimbus's rate limit and outage tolerance to the retrieval of the issuer's JWK set. With Spring's defaults, every
 * unknown key id causes a fetch, and no token can be verified five minutes into an outage.
 */
@Component
class JwkSetCustomizer implements JwkSetUriJwtDecoderBuilderCustomizer {
    /** Nimbus allows two fetches in this interval. */
    static final Duration RATE_LIMIT_INTERVAL = Duration.ofSeconds(30);

    private static final Logger log = LoggerFactory.getLogger(JwkSetCustomizer.class);
    private static final Duration OUTAGE_TOLERANCE = Duration.ofHours(24);

    private final AtomicBoolean isIssuerReachable = new AtomicBoolean(true);

    JwkSetCustomizer(MeterRegistry meterRegistry) {
        meterRegistry.gauge("agent.issuer.up", isIssuerReachable, up -> up.get() ? 1 : 0);
    }

    @Override
    public void customize(NimbusJwtDecoder.JwkSetUriJwtDecoderBuilder builder) {
        builder.jwtProcessorCustomizer(processor -> {
            var defaultSelector = (JWSVerificationKeySelector<SecurityContext>) processor.getJWSKeySelector();
            var remoteSource =
                    ((JWKSetBasedJWKSource<SecurityContext>) defaultSelector.getJWKSource()).getJWKSetSource();
            JWKSource<SecurityContext> keySource = JWKSourceBuilder.create(new MonitoredJwkSetSource(remoteSource))
                    .refreshAheadCache(false)
                    .rateLimited(RATE_LIMIT_INTERVAL.toMillis())
                    .outageTolerant(OUTAGE_TOLERANCE.toMillis())
                    .build();
            Set<JWSAlgorithm> algorithms = JWSAlgorithm.Family.SIGNATURE.stream()
                    .filter(defaultSelector::isAllowed)
                    .collect(Collectors.toSet());
            processor.setJWSKeySelector(new JWSVerificationKeySelector<>(
                    algorithms, (selector, context) -> selectKeys(keySource, selector, context)));
        });
    }

    /**
     * Selects the keys for a token. An empty result means that the issuer has no such key.
     *
     * @throws JWKSetUnavailableException if no cached key matches and the issuer's current keys are unknown
     */
    private List<JWK> selectKeys(JWKSource<SecurityContext> keySource, JWKSelector selector, SecurityContext context)
            throws KeySourceException {
        List<JWK> keys;
        try {
            keys = keySource.get(selector, context);
        } catch (RateLimitReachedException e) {
            keys = List.of(); // The latest fetch is recent, so its outcome applies.
        }
        if (keys.isEmpty() && !isIssuerReachable.get()) {
            throw new JWKSetUnavailableException("No cached key matches, and the issuer's JWK set cannot be fetched");
        }
        return keys;
    }

    void recordFetchFailure(Exception cause) {
        if (isIssuerReachable.getAndSet(false)) {
            log.warn(
                    "Cannot fetch the issuer's keys ({}); check spring.security.oauth2.resourceserver.jwt",
                    NestedExceptionUtils.getMostSpecificCause(cause).getClass().getName());
        }
    }

    /** Bypasses Spring's own cache, and records whether the fetch succeeded. */
    private final class MonitoredJwkSetSource extends JWKSetSourceWrapper<SecurityContext> {
        MonitoredJwkSetSource(JWKSetSource<SecurityContext> remoteSource) {
            super(remoteSource);
        }

        @Override
        public JWKSet getJWKSet(JWKSetCacheRefreshEvaluator unused, long now, SecurityContext context)
                throws KeySourceException {
            try {
                JWKSet jwkSet = getSource().getJWKSet(JWKSetCacheRefreshEvaluator.forceRefresh(), now, context);
                isIssuerReachable.set(true);
                return jwkSet;
            } catch (KeySourceException e) {
                recordFetchFailure(e);
                // Nimbus treats only this exception as an outage.
                throw new JWKSetUnavailableException("The issuer's JWK set cannot be fetched");
            }
        }
    }
}
