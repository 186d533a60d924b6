package com.example.lookupagent.extension.cli.verify;

import com.example.lookupagent.dependency.CheckResult;
import com.example.lookupagent.model.Model;
import com.example.lookupagent.model.ResilientModelFactory;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import io.github.resilience4j.retry.RetryRegistry;
import java.util.List;
import java.util.stream.Collectors;

/** Deletes the responses that the other checks have stored, which is also the check of erasure. */
final class DeletionCheck {
    private final ProbeSession session;
    private final Model model;
    private final Retry notFoundRetry;

    DeletionCheck(ProbeSession session, Model model, RetryRegistry retries) {
        this.session = session;
        this.model = model;
        // Azure can take seconds to store a response, so a deletion waits for it as long as a follow-up does.
        RetryConfig followUpConfig =
                retries.retry(ResilientModelFactory.FOLLOW_UP_INSTANCE).getRetryConfig();
        this.notFoundRetry = Retry.of(
                "deletion",
                RetryConfig.<Boolean>from(followUpConfig)
                        .retryOnResult(wasFound -> !wasFound)
                        .retryOnException(_ -> false)
                        .build());
    }

    CheckResult deleteStoredResponses() {
        List<String> responseIds = session.getReceipt().storedIds();
        if (responseIds.isEmpty()) {
            return CheckResult.skip("No response was stored.");
        }
        List<Check> deletions = responseIds.stream()
                .map(responseId -> Check.start(responseId, () -> deleteResponse(responseId)))
                .toList();
        List<Check> failures = deletions.stream().filter(Check::hasFailed).toList();
        if (failures.isEmpty()) {
            return CheckResult.pass("All " + responseIds.size() + " stored responses were deleted.");
        }
        return CheckResult.fail("%s Erasure cannot work: set agent.model.state=stateless. Possibly still stored: %s"
                .formatted(
                        failures.getFirst().result().join().detail(),
                        failures.stream().map(Check::name).collect(Collectors.joining(", "))));
    }

    private CheckResult deleteResponse(String responseId) {
        return notFoundRetry.executeSupplier(() -> session.delete(model, responseId))
                ? CheckResult.pass("Deleted.")
                : CheckResult.fail("The provider does not find a response that it was asked to store.");
    }
}
