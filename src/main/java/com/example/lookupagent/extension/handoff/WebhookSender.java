package com.example.lookupagent.extension.handoff;

import com.example.lookupagent.error.InvalidPropertyException;
import com.example.lookupagent.text.Folding;
import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.EmptyWebhookSecretException;
import com.standardwebhooks.exceptions.WebhookSigningException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.util.Optional;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.MediaType;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.web.client.ResourceAccessException;
import org.springframework.web.client.RestClient;

/** Signs and posts a webhook, by the Standard Webhooks specification. */
final class WebhookSender {
    private static final Logger log = LoggerFactory.getLogger(WebhookSender.class);

    private static final String URL_PROPERTY = "agent.handoff.url";
    private static final String SECRET_PROPERTY = "agent.handoff.secret";

    /** 24 to 64 bytes in base64. */
    private static final Pattern SECRET =
            Pattern.compile("(whsec_)?([A-Za-z0-9+/]{4}){8,21}([A-Za-z0-9+/]{2}(==|[A-Za-z0-9+/]=))?");

    private final URI url;
    private final Webhook signer;
    private final RestClient restClient;
    private final Clock clock;

    WebhookSender(HandoffProperties properties, Clock clock) {
        String secret = InvalidPropertyException.requireValue(SECRET_PROPERTY, properties.secret());
        InvalidPropertyException.check(
                SECRET.matcher(secret).matches(),
                SECRET_PROPERTY,
                "must be whsec_ and 24 to 64 bytes in base64. Make one with: echo whsec_$(openssl rand -base64 32)");
        this.url = parseUrl(Folding.trim(properties.url()));
        try {
            this.signer = new Webhook(secret);
        } catch (EmptyWebhookSecretException e) {
            throw new InvalidPropertyException(SECRET_PROPERTY, "is required.");
        }
        this.clock = clock;
        var requestFactory = new JdkClientHttpRequestFactory(HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .followRedirects(HttpClient.Redirect.NEVER)
                .connectTimeout(properties.timeout())
                .build());
        requestFactory.setReadTimeout(properties.timeout());
        // Not Spring Boot's builder, whose span would contain the URL.
        this.restClient = RestClient.builder().requestFactory(requestFactory).build();
    }

    /** Returns whether the receiver answered with a 2xx. A request without a response is repeated once, under the same id. */
    boolean send(String webhookId, String body) {
        Optional<HttpStatusCode> status = post(webhookId, body).or(() -> post(webhookId, body));
        status.filter(code -> !code.is2xxSuccessful())
                .ifPresent(code -> log.warn("The help desk rejected a handoff with status {}", code.value()));
        return status.filter(HttpStatusCode::is2xxSuccessful).isPresent();
    }

    private Optional<HttpStatusCode> post(String webhookId, String body) {
        long timestamp = clock.instant().getEpochSecond();
        byte[] bytes = body.getBytes(StandardCharsets.UTF_8);
        try {
            return Optional.of(restClient
                    .post()
                    .uri(url)
                    .header("webhook-id", webhookId)
                    .header("webhook-timestamp", Long.toString(timestamp))
                    .header("webhook-signature", signer.sign(webhookId, timestamp, body))
                    .contentType(MediaType.APPLICATION_JSON)
                    .contentLength(bytes.length)
                    .body(bytes)
                    .exchangeForRequiredValue((_, response) -> response.getStatusCode()));
        } catch (ResourceAccessException e) {
            // The exception's message contains the URL.
            log.warn(
                    "The help desk did not respond to a handoff: {}",
                    e.getMostSpecificCause().getClass().getSimpleName());
            return Optional.empty();
        } catch (WebhookSigningException e) {
            throw new IllegalStateException(e);
        }
    }

    private static URI parseUrl(String text) {
        try {
            var url = new URI(text);
            if (text.matches("(?i)https?://.*") && url.getHost() != null && url.getUserInfo() == null) {
                return url;
            }
        } catch (URISyntaxException e) {
            // Reported below, without the value.
        }
        throw new InvalidPropertyException(URL_PROPERTY, "must be an http or https URL, without a user name.");
    }
}
