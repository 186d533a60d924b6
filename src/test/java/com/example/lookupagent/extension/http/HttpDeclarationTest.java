package com.example.lookupagent.extension.http;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.lookupagent.error.InvalidPropertyException;
import com.example.lookupagent.security.AgentSecurityProperties;
import com.example.lookupagent.tool.declared.ToolLoader;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilience4j.retry.RetryRegistry;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.mock.env.MockEnvironment;
import org.springframework.security.oauth2.client.registration.ClientRegistrationRepository;
import org.springframework.web.client.RestClient;

class HttpDeclarationTest {
    /** Loads a valid list and a valid lookup by id, with these properties changed. */
    private static void loadTools(String changes) {
        var environment = new MockEnvironment();
        Stream.of(("""
                sources.api.url=https://api.example;tools.t.description=T;tools.t.columns=id;tools.t.owner=customer;\
                tools.t.http.source=api;tools.t.http.get=/sales?customer={customer};tools.u.description=U;tools.u.columns=code;\
                tools.u.owner=customer;tools.u.id.name=id;tools.u.id.pattern=.+;tools.u.http.source=api;tools.u.http.get=/sales/{id};""" + changes).split(";", -1))
                .forEach(property ->
                        environment.setProperty("agent." + property.split("=", 2)[0], property.split("=", 2)[1]));
        Binder binder = Binder.get(environment);
        var beans = new DefaultListableBeanFactory();
        beans.registerSingleton("restClientBuilder", RestClient.builder());
        var clients = new SourceClients(
                binder.bindOrCreate("agent", SourceProperties.class),
                beans.getBeanProvider(RestClient.Builder.class),
                beans.getBeanProvider(ClientRegistrationRepository.class),
                RetryRegistry.ofDefaults(),
                CircuitBreakerRegistry.ofDefaults());
        var factory = new HttpRowSourceFactory(
                environment, clients, binder.bindOrCreate("agent.security", AgentSecurityProperties.class));
        new ToolLoader(environment, List.of()).loadTools(List.of(factory), null);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            sources.api.url=https://user:SECRET@api.example   | sources.api.url must be
            sources.api.headers.Key=${SECRET}                 | headers.Key must be one line
            sources.api.oauth2-client=missing                 | oauth2-client must name
            sources.api.token-header=X-Token                  | requires oauth2-client
            sources.api.forward-token=true;sources.api.headers.authorization=SECRET | at most one of
            tools.t.http.source=other                         | t.http.source must name one of
            tools.t.http.get=/sales                           | t.http must use {customer}
            tools.t.http.get=@evil.example/{customer}         | t.http.get must start with /
            tools.t.http.get=/sales/{customer}/{typo}         | uses {typo}
            tools.t.http.get=/sales/{customer}?from={skip}    | {skip} requires paged
            tools.t.http.get=/sales/{customer}/{search}       | needs a required parameter
            tools.t.http.get=/sales/{customer}/{tenant}       | set agent.security.tenant-claim
            tools.t.http.get=/sales?q=id:{customer}+{search}  | combines [customer, search]
            security.tenant-claim=org                         | must use {tenant}
            tools.u.http.get=/sales                           | must use the variable {id}
            tools.t.http.post=/graphql                        | either get or post
            tools.t.http.get=;tools.t.http.post=/{customer}   | t.http.graphql is required
            tools.t.http.get=;tools.t.http.post=/{customer};tools.t.http.graphql=query A { a }, mutation B { b } | must be a query
            tools.t.http.rows=data                            | t.http.rows must be a JSONPath
            tools.t.http.more=$.[                             | t.http.more is not a valid JSONPath
            tools.t.http.fields.name=$.title                  | fields.name must be a column
            tools.t.include.x.tool=u                          | t.include is for a lookup by id
            tools.u.internal=true                             | u.internal must not be combined
            tools.u.include.x.tool=t;tools.u.include.x.id=code | x.tool must name
            tools.u.include.x.tool=u;tools.u.include.x.id=code | x.tool must name
            tools.u.include.x.tool=u;tools.u.include.x.id=y   | x.id must be one of
            tools.u.include.code.tool=u                       | must not have the name of a column
            tools.v.description=V                             | must have exactly one of [http]
            """)
    void namesThePropertyOfAnInvalidDeclaration(String changes, String message) {
        assertThatThrownBy(() -> loadTools(changes))
                .isInstanceOf(InvalidPropertyException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("SECRET");
    }
}
