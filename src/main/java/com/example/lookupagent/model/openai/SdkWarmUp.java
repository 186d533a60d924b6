package com.example.lookupagent.model.openai;

import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.model.Deadline;
import com.example.lookupagent.model.Prompt;
import com.example.lookupagent.model.Prompt.ToolOutput;
import com.example.lookupagent.model.Reply.ToolCall;
import com.example.lookupagent.tool.ToolSpec;
import com.openai.models.responses.ResponseCreateParams;
import com.openai.models.responses.ResponseStreamEvent;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.springframework.boot.ApplicationArguments;
import org.springframework.boot.ApplicationRunner;
import org.springframework.stereotype.Component;

/**
 * Serializes one request and parses one response before the service reports ready. Otherwise the first caller would wait
 * seconds for the SDK's class loading and reflection. Nothing is sent.
 */
@Component
class SdkWarmUp implements ApplicationRunner {
    private static final String MODEL = "warm-up";
    private static final String SAMPLE_EVENT = """
            {"type": "response.completed", "response": {
              "status": "completed", "model": "warm-up", "instructions": "", "tool_choice": "auto",
              "tools": [{"type": "function", "parameters": {}}], "reasoning": {}, "text": {"format": {"type": "text"}},
              "usage": {"input_tokens_details": {}, "output_tokens_details": {}},
              "output": [
                {"type": "reasoning"}, {"type": "function_call"}, {"type": "message", "content": [{"type": "output_text"}]}]}}
            """;

    private final OpenAiApiClient client;
    private final ResponsesRequestFactory requestFactory;

    SdkWarmUp(OpenAiApiClient client, ModelCatalog catalog, ModelProperties properties) {
        this.client = client;
        this.requestFactory =
                new ResponsesRequestFactory(MODEL, catalog.getRules(MODEL), properties, /* isStored= */ false);
    }

    @Override
    @SuppressWarnings("MustBeClosedChecker") // No response is opened.
    public void run(ApplicationArguments arguments) throws IOException {
        ResponseCreateParams request = createSampleRequest();
        SdkJson.MAPPER.writeValueAsBytes(request._body());
        SdkJson.MAPPER.readValue(SAMPLE_EVENT, ResponseStreamEvent.class);
        try (var cancelledDeadline = new Deadline(Duration.ZERO)) {
            cancelledDeadline.cancel();
            client.send(
                    cancelledDeadline,
                    /* isStreaming= */ false,
                    sdk -> sdk.responses().create(request));
        } catch (ProblemException expected) {
            // OpenAiTransport checks the deadline before it opens a connection.
        }
    }

    private ResponseCreateParams createSampleRequest() {
        var tool = new ToolSpec("warm_up", "", Map.of("type", "object"), false);
        var output = new ToolOutput(new ToolCall("call_0", tool.name(), "{}", false), "{}");
        List<Prompt.Step> steps = List.of(new Prompt.PrefetchedResults(List.of(output)));
        return requestFactory.createRequest(
                new Prompt("", List.of(tool), "", List.of(), null, "?", null, true, steps), null);
    }
}
