package com.example.lookupagent.extension.http;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.ReentrantLock;
import org.springframework.http.HttpHeaders;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.ClientHttpRequestInterceptor;
import org.springframework.http.converter.FormHttpMessageConverter;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.oauth2.client.AuthorizedClientServiceOAuth2AuthorizedClientManager;
import org.springframework.security.oauth2.client.ClientCredentialsOAuth2AuthorizedClientProvider;
import org.springframework.security.oauth2.client.InMemoryOAuth2AuthorizedClientService;
import org.springframework.security.oauth2.client.OAuth2AuthorizedClientManager;
import org.springframework.security.oauth2.client.endpoint.RestClientClientCredentialsTokenResponseClient;
import org.springframework.security.oauth2.client.registration.ClientRegistration;
import org.springframework.security.oauth2.client.registration.InMemoryClientRegistrationRepository;
import org.springframework.security.oauth2.client.web.client.OAuth2ClientHttpRequestInterceptor;
import org.springframework.security.oauth2.core.endpoint.DefaultMapOAuth2AccessTokenResponseConverter;
import org.springframework.security.oauth2.core.http.converter.OAuth2AccessTokenResponseHttpMessageConverter;
import org.springframework.web.client.RestClient;

/** Configures Spring Security's OAuth2 client to send one cached {@code client_credentials} token for all callers. */
final class ClientCredentialsInterceptors {
    private ClientCredentialsInterceptors() {}

    /** The token request uses {@code requestFactory}, so that it has the source's timeout and follows no redirect. */
    static ClientHttpRequestInterceptor create(
            ClientRegistration registration, ClientHttpRequestFactory requestFactory) {
        var tokenClient = new RestClientClientCredentialsTokenResponseClient();
        tokenClient.setRestClient(RestClient.builder()
                .requestFactory(requestFactory)
                .configureMessageConverters(converters -> converters
                        .addCustomConverter(new FormHttpMessageConverter())
                        .addCustomConverter(createTokenResponseConverter()))
                .build());
        var provider = new ClientCredentialsOAuth2AuthorizedClientProvider();
        provider.setAccessTokenResponseClient(tokenClient);

        var registrations = new InMemoryClientRegistrationRepository(registration);
        var tokens = new InMemoryOAuth2AuthorizedClientService(registrations);
        var manager = new AuthorizedClientServiceOAuth2AuthorizedClientManager(registrations, tokens);
        manager.setAuthorizedClientProvider(provider);

        var interceptor = new OAuth2ClientHttpRequestInterceptor(serialize(manager));
        interceptor.setClientRegistrationIdResolver(_ -> registration.getRegistrationId());
        // By default, each caller would get a token of their own.
        interceptor.setPrincipalResolver(_ -> UsernamePasswordAuthenticationToken.unauthenticated("service", null));
        // Discards a token that the source rejects.
        interceptor.setAuthorizationFailureHandler(
                OAuth2ClientHttpRequestInterceptor.authorizationFailureHandler(tokens));
        return interceptor;
    }

    /** Returns an interceptor that moves the token to another header, without the prefix "Bearer". */
    static ClientHttpRequestInterceptor moveTokenTo(String headerName) {
        return (request, body, execution) -> {
            String authorization = Objects.requireNonNull(request.getHeaders().getFirst(HttpHeaders.AUTHORIZATION));
            request.getHeaders().remove(HttpHeaders.AUTHORIZATION);
            request.getHeaders().set(headerName, authorization.substring("Bearer ".length()));
            return execution.execute(request, body);
        };
    }

    /** Shopify's token response has no token_type, which Spring requires. */
    private static OAuth2AccessTokenResponseHttpMessageConverter createTokenResponseConverter() {
        var converter = new OAuth2AccessTokenResponseHttpMessageConverter();
        var standardConverter = new DefaultMapOAuth2AccessTokenResponseConverter();
        converter.setAccessTokenResponseConverter(fields -> {
            Map<String, Object> completed = new HashMap<>(fields);
            completed.putIfAbsent("token_type", "Bearer");
            return standardConverter.convert(completed);
        });
        return converter;
    }

    /** Otherwise every concurrent lookup would request a token, and some servers revoke the previous one each time. */
    private static OAuth2AuthorizedClientManager serialize(OAuth2AuthorizedClientManager manager) {
        var lock = new ReentrantLock();
        return request -> {
            try {
                lock.lockInterruptibly();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new CancellationException();
            }
            try {
                return manager.authorize(request);
            } finally {
                lock.unlock();
            }
        };
    }
}
