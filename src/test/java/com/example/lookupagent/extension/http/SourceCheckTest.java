package com.example.lookupagent.extension.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.dependency.CheckResult;
import com.example.lookupagent.dependency.Dependency;
import com.example.lookupagent.support.RunningService;
import com.example.lookupagent.support.ServiceTest;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourceCheckTest extends ServiceTest {
    private static final StubApi api = new StubApi();

    @ParameterizedTest
    @CsvSource(textBlock = """
            keyed,      200, PASS, status 200
            keyed,      404, PASS, status 404
            keyed,      302, WARN, agent.sources.keyed.url
            keyed,      403, WARN, agent.sources.keyed.headers
            keyed,      401, FAIL, agent.sources.keyed.headers
            keyed,      500, FAIL, agent.sources.keyed.url
            keyed,        0, FAIL, no response
            forwarding, 401, PASS, No caller's token
            """)
    void classifiesStatusOfBaseUrl(String source, int httpStatus, CheckResult.Status status, String expectedDetail) {
        api.reset();
        api.stub("/v2", StubApi.Reply.of(httpStatus, "{'message': 'UPSTREAM-MESSAGE'}"));
        RunningService service = service(
                "agent.sources.keyed.url=" + api.getUrl() + "/v2",
                "agent.sources.keyed.headers.Authorization=SECRET",
                "agent.sources.forwarding.url=" + api.getUrl() + "/v2",
                "agent.sources.forwarding.forward-token=true");

        CheckResult result = service.context().getBean(SourceClients.class).getDependencies().stream()
                .map(Dependency.Server.class::cast)
                .filter(server -> server.name().equals("source " + source))
                .findFirst()
                .orElseThrow()
                .check()
                .get();

        assertThat(result.status()).isEqualTo(status);
        assertThat(result.detail()).contains(expectedDetail).doesNotContain("UPSTREAM-MESSAGE", "SECRET");
        assertThat(api.requests.getFirst().headers().getFirst("Authorization"))
                .isEqualTo(source.equals("keyed") ? "SECRET" : null);
    }
}
