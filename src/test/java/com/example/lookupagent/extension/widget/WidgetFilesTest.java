package com.example.lookupagent.extension.widget;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.support.Client;
import com.example.lookupagent.support.Response;
import com.example.lookupagent.support.ServiceTest;
import java.net.http.HttpResponse;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WidgetFilesTest extends ServiceTest {
    @ParameterizedTest
    @CsvSource({"lookup-agent.js, text/javascript", "client.js, text/javascript", "widget.css, text/css"})
    void servesFileToAnyOriginWithoutToken(String file, String contentType) {
        HttpResponse<String> response = Client.exchange(
                service().anonymous().request("/widget/" + file).header("Origin", "https://shop.example"));

        assertThat(response.statusCode()).isEqualTo(200);
        assertThat(response.headers().firstValue("Content-Type").orElseThrow()).startsWith(contentType);
        assertThat(response.headers().allValues("Access-Control-Allow-Origin")).containsExactly("*");
    }

    @Test
    void revalidatesByContent() {
        Client client = service().anonymous();
        Response first = client.get("/widget/client.js");

        assertThat(first.header("Cache-Control")).isEqualTo("no-cache");
        assertThat(Stream.of("/widget/client.js", "/widget/dom.js")
                        .map(path -> client.request(path).header("If-None-Match", first.header("ETag")))
                        .map(request -> Client.exchange(request).statusCode()))
                .containsExactly(304, 200);
    }

    @Test
    void returnsNotFoundForUnknownFile() {
        assertThat(service().anonymous().get("/widget/application.yaml").status())
                .isEqualTo(404);
    }
}
