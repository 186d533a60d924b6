package com.example.lookupagent.extension.http;

import com.example.lookupagent.dependency.CheckResult;
import java.util.function.Supplier;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;

/** Checks a source by requesting its base URL. An API rarely has a resource there, so a 404 passes. */
final class SourceCheck implements Supplier<CheckResult> {
    private final SourceClient client;

    SourceCheck(SourceClient client) {
        this.client = client;
    }

    @Override
    public CheckResult get() {
        String prefix = "agent.sources." + client.getName();
        HttpStatusCode status;
        try {
            status = HttpStatusCode.valueOf(client.getBaseUrl().status());
        } catch (SourceException e) {
            return CheckResult.fail(
                    "The request failed: %s. Check %s.url and any oauth2-client.".formatted(e.getMessage(), prefix));
        }

        String observation = "The base URL returned status " + status.value() + ".";
        String credentialAdvice = " Check " + prefix + ".headers or oauth2-client.";
        if (status.is3xxRedirection()) {
            return CheckResult.warn(observation + " A lookup fails if it is redirected. Check " + prefix + ".url.");
        }
        if (client.forwardsToken()) {
            return CheckResult.pass(observation + " No caller's token was sent.");
        }
        if (status.isSameCodeAs(HttpStatus.UNAUTHORIZED)) {
            return CheckResult.fail(observation + credentialAdvice);
        }
        // Some APIs forbid their base URL to every client.
        return status.isSameCodeAs(HttpStatus.FORBIDDEN)
                ? CheckResult.warn(observation + credentialAdvice)
                : CheckResult.pass(observation);
    }
}
