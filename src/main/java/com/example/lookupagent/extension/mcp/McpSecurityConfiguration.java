package com.example.lookupagent.extension.mcp;

import com.example.lookupagent.error.InvalidPropertyException;
import com.example.lookupagent.tool.ToolRegistry;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.security.autoconfigure.web.servlet.SecurityFilterProperties;
import org.springframework.boot.security.oauth2.server.resource.autoconfigure.OAuth2ResourceServerProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;
import org.springframework.core.annotation.Order;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.oauth2.server.resource.OAuth2ResourceServerConfigurer;
import org.springframework.security.oauth2.server.resource.web.BearerTokenAuthenticationEntryPoint;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.support.ServletUriComponentsBuilder;

/** Makes /mcp an OAuth protected resource (RFC 9728) with an audience of its own. */
@Profile("!demo")
@Configuration(proxyBeanMethods = false)
@ConditionalOnBooleanProperty("agent.mcp.enabled")
class McpSecurityConfiguration {
    private static final String METADATA_PATH = "/.well-known/oauth-protected-resource";

    /** Publishes the issuer, the scopes and the audience that a client needs to request a token. */
    @Bean
    Customizer<OAuth2ResourceServerConfigurer<HttpSecurity>> protectedResourceMetadataCustomizer(
            OAuth2ResourceServerProperties resourceServer,
            McpProperties properties,
            ToolRegistry toolRegistry,
            BearerTokenAuthenticationEntryPoint entryPoint) {
        entryPoint.setResourceMetadataParameterResolver(request -> getMetadataUrl(request, properties));
        List<String> scopes = RequestableScopes.find(toolRegistry.getTools());
        return server -> server.protectedResourceMetadata(configurer ->
                configurer.protectedResourceMetadataCustomizer(metadata -> {
                    String issuer =
                            Objects.requireNonNull(resourceServer.getJwt().getIssuerUri());
                    metadata.authorizationServer(issuer).tlsClientCertificateBoundAccessTokens(false);
                    scopes.forEach(metadata::scope);
                    if (properties.hasResource()) {
                        metadata.resource(properties.resource());
                    }
                }));
    }

    /** A client accepts only metadata for the exact URL that it called, so the metadata URL ends with that URL's path. */
    private static String getMetadataUrl(HttpServletRequest request, McpProperties properties) {
        boolean isMcpRequest = McpTokenFilter.isMcpRequest(request);
        if (isMcpRequest && properties.hasResource()) {
            return properties.resource().replaceFirst("//[^/]+", "$0" + METADATA_PATH);
        }
        return ServletUriComponentsBuilder.fromContextPath(request)
                .path(isMcpRequest ? METADATA_PATH + McpProperties.PATH : METADATA_PATH)
                .toUriString();
    }

    /** Adds {@code agent.mcp.resource} to the JWT decoder's audiences. {@link McpTokenFilter} restricts it to /mcp. */
    @Bean
    static BeanPostProcessor mcpAudiencePostProcessor(ObjectProvider<McpProperties> properties) {
        return new BeanPostProcessor() {
            @Override
            public Object postProcessAfterInitialization(Object bean, String beanName) {
                if (bean instanceof OAuth2ResourceServerProperties resourceServer
                        && properties.getObject().hasResource()) {
                    List<String> audiences =
                            new ArrayList<>(resourceServer.getJwt().getAudiences());
                    audiences.add(properties.getObject().resource());
                    resourceServer.getJwt().setAudiences(audiences);
                }
                return bean;
            }
        };
    }

    /** Runs immediately after Spring Security's filter chain. */
    @Bean
    @Order(SecurityFilterProperties.DEFAULT_FILTER_ORDER + 1)
    Filter mcpTokenFilter(
            OAuth2ResourceServerProperties resourceServer,
            McpProperties properties,
            BearerTokenAuthenticationEntryPoint entryPoint,
            @Qualifier("handlerExceptionResolver") HandlerExceptionResolver exceptionResolver) {
        List<String> apiAudiences = resourceServer.getJwt().getAudiences().stream()
                .filter(audience -> !audience.equals(properties.resource()))
                .toList();
        InvalidPropertyException.check(
                !apiAudiences.isEmpty(),
                "spring.security.oauth2.resourceserver.jwt.audiences",
                "must contain an audience other than agent.mcp.resource.");
        return new McpTokenFilter(apiAudiences, entryPoint, exceptionResolver);
    }
}
