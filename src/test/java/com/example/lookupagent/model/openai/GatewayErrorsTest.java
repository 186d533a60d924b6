package com.example.lookupagent.model.openai;

import static com.example.lookupagent.support.StubResponse.rawResponse;

import com.example.lookupagent.support.ServiceTest;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GatewayErrorsTest extends ServiceTest {
    /** ScriptedModel fails the test on a second request, so this also checks that there is no retry. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            400 | {"code":"data_inspection_failed"}                                                               | 422 | policy_stop
            400 | {"code":"400","provider_specific_fields":{"innererror":{"code":"ResponsibleAIPolicyViolation"}}} | 422 | policy_stop
            400 | {"code":"400","message":"litellm.BadRequestError: litellm.ContentPolicyViolationError: x"}      | 422 | policy_stop
            500 | {"message":"Error code: 400 - {'error': {'code': 'content_filter'}}"}                           | 422 | policy_stop
            200 | {"code":"cyber_policy"}                                                                         | 422 | policy_stop
            402 |                                                                                                 | 503 | model_quota_exhausted
            402 | {"code":"invalid_request_error","message":"Insufficient Balance"}                               | 503 | model_quota_exhausted
            200 | {"code":402}                                                                                    | 503 | model_quota_exhausted
            400 | {"code":"Arrearage"}                                                                            | 503 | model_quota_exhausted
            429 | {"code":"429","type":"budget_exceeded"}                                                         | 503 | model_quota_exhausted
            400 | {"param":"model","message":"See content_filter and insufficient_quota in the manual."}          | 502 | model_rejected
            """)
    void mapsErrorWithoutRetry(int httpStatus, String error, int expectedStatus, String expectedCode) {
        String body = error == null ? "" : "{\"error\":" + error + "}";
        model.enqueue(
                rawResponse(body).withStatus(httpStatus),
                rawResponse(httpStatus == 200 ? "data: " + body + "\n\n" : body).withStatus(httpStatus));

        customer(service()).ask("T-1042?").assertProblem(expectedStatus, expectedCode);
        customer(service()).streaming(true).ask("T-1042?").assertProblem(expectedStatus, expectedCode);
    }
}
