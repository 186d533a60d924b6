package com.example.lookupagent.extension.http;

import com.example.lookupagent.error.InvalidPropertyException;
import com.example.lookupagent.text.Folding;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.http.HttpHeaders;
import org.springframework.util.StringUtils;

/**
 * The APIs that declared tools may call.
 *
 * @param sources each API, by the name that a tool's {@code http.source} refers to
 */
@ConfigurationProperties("agent")
record SourceProperties(@DefaultValue Map<String, Source> sources) {
    /**
     * One API.
     *
     * @param url the base URL
     * @param headers static headers, such as an API key
     * @param oauth2Client a client_credentials registration under spring.security.oauth2.client
     * @param tokenHeader the header for that registration's token, if it is not Authorization
     * @param forwardToken whether the caller's JWT is sent
     * @param timeout the timeout of one request
     */
    record Source(
            @DefaultValue("") String url,
            @DefaultValue Map<String, String> headers,
            @DefaultValue("") String oauth2Client,
            @DefaultValue("") String tokenHeader,
            boolean forwardToken,

            @DefaultValue("3s") @DurationUnit(ChronoUnit.SECONDS)
            Duration timeout) {
        /** Not part of binding, because Spring's report of a binding failure prints values. */
        void validate(String prefix) {
            String urlProperty = prefix + ".url";
            String baseUrl = InvalidPropertyException.requireUnquoted(
                    urlProperty, InvalidPropertyException.requireValue(urlProperty, url));
            InvalidPropertyException.check(
                    baseUrl.matches("(?i)https?://([a-z0-9.-]+|\\[[0-9a-f:]+])(:\\d{1,5})?(/[\\w.~%/+,:=@-]*)?"),
                    urlProperty,
                    "must be an http or https URL without credentials, a query or a fragment.");
            headers.forEach((name, value) -> InvalidPropertyException.check(
                    Folding.trim(value).matches("[ -~]+") && !value.contains("${"),
                    prefix + ".headers." + name,
                    "must be one line of ASCII, with every ${placeholder} defined."));
            boolean hasStaticAuthorization =
                    headers.keySet().stream().anyMatch(HttpHeaders.AUTHORIZATION::equalsIgnoreCase);
            InvalidPropertyException.check(
                    Collections.frequency(List.of(hasStaticAuthorization, forwardToken, !oauth2Client.isBlank()), true)
                            <= 1,
                    prefix,
                    "must have at most one of an Authorization header, oauth2-client and forward-token.");
            InvalidPropertyException.check(
                    tokenHeader.isBlank() || !oauth2Client.isBlank(),
                    prefix + ".token-header",
                    "requires oauth2-client.");
            InvalidPropertyException.check(timeout.isPositive(), prefix + ".timeout", "must be positive.");
        }

        String getBaseUrl() {
            return StringUtils.trimTrailingCharacter(Folding.trim(url), '/');
        }

        /** Omits the URL and the headers, which may contain credentials. */
        @Override
        public String toString() {
            return "Source";
        }
    }
}
