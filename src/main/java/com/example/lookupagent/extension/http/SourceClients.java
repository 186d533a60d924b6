package com.example.lookupagent.extension.http;

import com.example.lookupagent.dependency.Dependency;
import com.example.lookupagent.dependency.DependencyProvider;
import com.example.lookupagent.error.InvalidPropertyException;
import com.example.lookupagent.extension.http.SourceException.Kind;
import com.example.lookupagent.text.Folding;
import com.example.lookupagent.tool.LookupExecution;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilience4j.retry.RetryConfig;
import io.github.resilience4j.retry.RetryRegistry;
import io.micrometer.common.KeyValue;
import io.micrometer.common.KeyValues;
import java.io.IOException;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Executors;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.http.client.ClientHttpRequestInterceptor;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.http.client.observation.ClientRequestObservationContext;
import org.springframework.http.client.observation.DefaultClientRequestObservationConvention;
import org.springframework.security.oauth2.client.registration.ClientRegistration;
import org.springframework.security.oauth2.client.registration.ClientRegistrationRepository;
import org.springframework.security.oauth2.core.AuthorizationGrantType;
import org.springframework.stereotype.Component;
import org.springframework.web.client.RestClient;

/** Creates the client of each source under {@code agent.sources} at start-up. */
@Component
class SourceClients implements DependencyProvider {
    private static final Duration MIN_RETRY_DELAY = Duration.ofMillis(100);

    private final Map<String, SourceClient> clients = new TreeMap<>();
    private final ObjectProvider<RestClient.Builder> builders;
    private final ObjectProvider<ClientRegistrationRepository> registrations;

    SourceClients(
            SourceProperties properties,
            ObjectProvider<RestClient.Builder> builders,
            ObjectProvider<ClientRegistrationRepository> registrations,
            RetryRegistry retries,
            CircuitBreakerRegistry circuitBreakers) {
        this.builders = builders;
        this.registrations = registrations;
        properties.sources().forEach((name, source) -> {
            String prefix = "agent.sources." + name;
            source.validate(prefix);
            // An instance of this name under resilience4j's properties replaces these defaults.
            String instance = "source-" + name;
            clients.put(
                    name,
                    new SourceClient(
                            name,
                            source,
                            createRestClient(name, source, prefix),
                            retries.retry(instance, createRetryConfig()),
                            circuitBreakers.circuitBreaker(instance, createCircuitBreakerConfig())));
        });
    }

    SourceClient getClient(String name, String property) {
        SourceClient client = clients.get(Folding.trim(name));
        if (client == null) {
            throw new InvalidPropertyException(property, "must name one of agent.sources: " + clients.keySet() + ".");
        }
        return client;
    }

    @Override
    public List<Dependency> getDependencies() {
        return clients.values().stream()
                .<Dependency>map(client -> new Dependency.Server("source " + client.getName(), new SourceCheck(client)))
                .toList();
    }

    private RestClient createRestClient(String name, SourceProperties.Source source, String prefix) {
        // Over plain HTTP the JDK would ask for an upgrade to HTTP/2, which some servers reject.
        boolean isHttps = source.getBaseUrl().toLowerCase(Locale.ROOT).startsWith("https:");
        var requestFactory = new JdkClientHttpRequestFactory(HttpClient.newBuilder()
                .version(isHttps ? HttpClient.Version.HTTP_2 : HttpClient.Version.HTTP_1_1)
                .followRedirects(HttpClient.Redirect.NEVER)
                .connectTimeout(source.timeout())
                .executor(Executors.newVirtualThreadPerTaskExecutor())
                .build());
        requestFactory.setReadTimeout(source.timeout());

        RestClient.Builder builder = builders.getObject()
                .requestFactory(requestFactory)
                .observationConvention(new SourceObservationConvention(name))
                .requestInterceptor(createSanitizingInterceptor());
        if (!source.oauth2Client().isBlank()) {
            builder.requestInterceptor(
                    ClientCredentialsInterceptors.create(findRegistration(source, prefix), requestFactory));
        }
        if (!source.tokenHeader().isBlank()) {
            builder.requestInterceptor(ClientCredentialsInterceptors.moveTokenTo(Folding.trim(source.tokenHeader())));
        }
        return builder.build();
    }

    private ClientRegistration findRegistration(SourceProperties.Source source, String prefix) {
        return Optional.ofNullable(registrations.getIfAvailable())
                .map(repository -> repository.findByRegistrationId(Folding.trim(source.oauth2Client())))
                .filter(registration ->
                        registration.getAuthorizationGrantType().equals(AuthorizationGrantType.CLIENT_CREDENTIALS))
                .orElseThrow(() -> new InvalidPropertyException(
                        prefix + ".oauth2-client",
                        "must name a client_credentials registration under spring.security.oauth2.client."));
    }

    /** Converts exceptions before RestClient records them in the request's span. */
    private static ClientHttpRequestInterceptor createSanitizingInterceptor() {
        return (request, body, execution) -> {
            try {
                return execution.execute(request, body);
            } catch (IOException | RuntimeException e) {
                throw SourceClient.sanitize(e);
            }
        };
    }

    private static RetryConfig createRetryConfig() {
        return RetryConfig.custom()
                .maxAttempts(2)
                .retryOnException(failure -> failure instanceof SourceException error
                        && error.getKind() == Kind.TRANSIENT
                        // The second attempt needs at least as long as the wait before it.
                        && getRetryDelay(error)
                                        .multipliedBy(2)
                                        .compareTo(LookupExecution.current().getRemainingTime())
                                < 0)
                .intervalBiFunction(
                        (_, outcome) -> getRetryDelay(outcome.getLeft()).toMillis())
                .build();
    }

    private static Duration getRetryDelay(Throwable failure) {
        return failure instanceof SourceException error ? error.getRetryAfter().plus(MIN_RETRY_DELAY) : MIN_RETRY_DELAY;
    }

    private static CircuitBreakerConfig createCircuitBreakerConfig() {
        return CircuitBreakerConfig.custom()
                .slidingWindowSize(50)
                .minimumNumberOfCalls(20)
                .waitDurationInOpenState(Duration.ofSeconds(10))
                .permittedNumberOfCallsInHalfOpenState(3)
                .ignoreException(failure ->
                        failure instanceof SourceException error && error.getKind() == Kind.UNUSABLE_RESPONSE)
                .build();
    }

    /** Names the source instead of the host, and omits the URL, which contains the caller's id and search terms. */
    private static final class SourceObservationConvention extends DefaultClientRequestObservationConvention {
        private final String sourceName;

        SourceObservationConvention(String sourceName) {
            this.sourceName = sourceName;
        }

        @Override
        protected KeyValue clientName(ClientRequestObservationContext context) {
            return KeyValue.of("client.name", sourceName);
        }

        @Override
        public KeyValues getHighCardinalityKeyValues(ClientRequestObservationContext context) {
            return KeyValues.empty();
        }
    }
}
