package com.example.lookupagent.extension.widget;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.io.Resource;
import org.springframework.http.CacheControl;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.util.DigestUtils;
import org.springframework.web.servlet.config.annotation.CorsRegistry;
import org.springframework.web.servlet.config.annotation.ResourceHandlerRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Serves the widget's files to any origin, without a token. The API itself still needs both an allowed origin and a token. */
@Configuration(proxyBeanMethods = false)
class WidgetConfiguration implements WebMvcConfigurer {
    private static final String PATH_PATTERN = "/widget/**";

    /** Browsers revalidate each file, so that they never combine the modules of two releases. */
    @Override
    public void addResourceHandlers(ResourceHandlerRegistry registry) {
        registry.addResourceHandler(PATH_PATTERN)
                .addResourceLocations("classpath:/widget/")
                .setCacheControl(CacheControl.noCache())
                // A reproducible build gives the files of every release the same modification time.
                .setUseLastModified(false)
                .setEtagGenerator(WidgetConfiguration::computeEtag);
    }

    /** A browser fetches a module script with CORS. */
    @Override
    public void addCorsMappings(CorsRegistry registry) {
        registry.addMapping(PATH_PATTERN).allowedOrigins("*").allowedMethods("GET", "HEAD");
    }

    /** Spring Security applies this rule before those of the filter chain. */
    @Bean
    Customizer<HttpSecurity> widgetAccessCustomizer() {
        return http -> http.authorizeHttpRequests(
                requests -> requests.requestMatchers(PATH_PATTERN).permitAll());
    }

    private static String computeEtag(Resource file) {
        try (InputStream content = file.getInputStream()) {
            return DigestUtils.md5DigestAsHex(content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
