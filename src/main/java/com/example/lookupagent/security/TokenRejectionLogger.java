package com.example.lookupagent.security;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.event.EventListener;
import org.springframework.security.authentication.event.AuthenticationFailureBadCredentialsEvent;
import org.springframework.security.oauth2.jwt.JwtValidationException;
import org.springframework.stereotype.Component;

/** Logs why tokens are rejected, because the 401 response does not say. Each reason is logged at most once a minute. */
@Component
class TokenRejectionLogger {
    private static final Logger log = LoggerFactory.getLogger(TokenRejectionLogger.class);

    /** Nimbus has no exception type for this failure. */
    private static final String NO_MATCHING_KEY_MESSAGE = "Another algorithm expected";

    private final Cache<String, Boolean> loggedReasons = Caffeine.newBuilder()
            .maximumSize(100)
            .expireAfterWrite(Duration.ofMinutes(1))
            .build();

    /** A validator's message names a claim but not its value. Other messages can contain the token and are not logged. */
    @EventListener
    void onAuthenticationFailure(AuthenticationFailureBadCredentialsEvent event) {
        for (Throwable cause = event.getException(); cause != null; cause = cause.getCause()) {
            if (cause instanceof JwtValidationException validationFailure) {
                validationFailure.getErrors().forEach(error -> logReason(String.valueOf(error.getDescription())));
            } else if (String.valueOf(cause.getMessage()).contains(NO_MATCHING_KEY_MESSAGE)) {
                logReason("the issuer has no key with its kid, or its alg is not among jws-algorithms");
            }
        }
    }

    private void logReason(String reason) {
        String withoutTimestamp = reason.replaceAll(" at \\d.*", "");
        if (loggedReasons.asMap().putIfAbsent(withoutTimestamp, true) == null) {
            log.warn("Rejected a token: {}", withoutTimestamp);
        }
    }
}
