package com.example.lookupagent.model.openai;

import static com.example.lookupagent.error.InvalidPropertyException.check;
import static com.example.lookupagent.error.InvalidPropertyException.requireUnquoted;
import static com.example.lookupagent.error.InvalidPropertyException.requireValue;

import com.example.lookupagent.text.Folding;
import com.openai.core.ClientOptions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The connection to the provider, from the SDK's usual environment variables, such as OPENAI_API_KEY.
 *
 * @param apiKey the API key
 * @param model the model that answers
 * @param baseUrl a gateway, Azure or a local server to use instead of OpenAI
 * @param orgId the organisation to bill
 * @param projectId the project to bill
 * @param customHeaders additional headers, one "Name: value" per line
 * @param proxy an HTTP proxy, with optional credentials
 */
@ConfigurationProperties("openai")
public record OpenAiProperties(
        @DefaultValue("") String apiKey,
        @DefaultValue("") String model,
        @DefaultValue("") String baseUrl,
        @DefaultValue("") String orgId,
        @DefaultValue("") String projectId,
        @DefaultValue("") String customHeaders,
        @DefaultValue("") String proxy) {
    public OpenAiProperties {
        apiKey = Folding.trim(apiKey);
        model = Folding.trim(model);
        baseUrl = baseUrl.isBlank() ? ClientOptions.PRODUCTION_URL : Folding.trim(baseUrl);
    }

    /** Not part of binding, because Spring's report of a binding failure prints values. */
    void validate(boolean hasCredential) {
        requireUnquoted("OPENAI_MODEL", requireValue("OPENAI_MODEL", model));
        if (!hasCredential) {
            checkHeaderValue("OPENAI_API_KEY", requireValue("OPENAI_API_KEY", apiKey));
        }
        checkHeaderValue("OPENAI_ORG_ID", orgId);
        checkHeaderValue("OPENAI_PROJECT_ID", projectId);
        // The SDK reads the host with java.net.URI, which finds none in a name such as my_gateway.
        HttpUrl url = HttpUrl.parse(requireUnquoted("OPENAI_BASE_URL", baseUrl));
        boolean isValidUrl = url != null && url.uri().getHost() != null && baseUrl.matches("\\p{Graph}+");
        check(isValidUrl, "OPENAI_BASE_URL", "must be an http or https URL, with only a-z, 0-9, . and - in its host.");
        boolean isValidProxy = proxy.isBlank()
                || findProxyUrl().filter(address -> !address.isHttps()).isPresent();
        check(isValidProxy, "OPENAI_PROXY", "must look like http://proxy:3128 or http://user:password@proxy:3128.");
        boolean areValidHeaders = customHeaders.lines().allMatch(line -> line.matches("\\s*([\\w-]+\\s*:[ -~\\t]*)?"));
        check(
                areValidHeaders,
                "OPENAI_CUSTOM_HEADERS",
                "must contain one \"Name: value\" per line, in ASCII, with no quotes.");
    }

    List<Map.Entry<String, String>> getHeaders() {
        return Stream.concat(
                        Stream.of("OpenAI-Organization:" + orgId, "OpenAI-Project:" + projectId), customHeaders.lines())
                .map(line -> line.split(":", 2))
                .filter(header -> header.length == 2 && !header[1].isBlank())
                .map(header -> Map.entry(header[0].strip(), Folding.trim(header[1])))
                .toList();
    }

    Optional<HttpUrl> findProxyUrl() {
        return Optional.ofNullable(HttpUrl.parse(Folding.trim(proxy)));
    }

    private static void checkHeaderValue(String property, String value) {
        check(
                requireUnquoted(property, value).matches("\\p{Graph}*"),
                property,
                "must not contain spaces or non-ASCII characters.");
    }

    @Override
    public String toString() {
        return "OpenAiProperties[model=" + model + "]";
    }
}
