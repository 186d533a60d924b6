package com.example.lookupagent.model.openai;

import com.example.lookupagent.model.Deadline;
import com.example.lookupagent.model.Model;
import com.example.lookupagent.model.Prompt;
import com.example.lookupagent.model.Reply;
import com.example.lookupagent.model.Reply.PreviousResponse;
import com.example.lookupagent.tool.ToolRegistry;
import com.openai.models.responses.Response;
import com.openai.models.responses.ResponseCreateParams;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** A {@link Model} that uses the Responses API. */
@Component
public class ResponsesModel implements Model {
    private final OpenAiApiClient client;
    private final String model;
    private final ModelRules rules;
    private final ResponsesRequestFactory defaultRequestFactory;
    private final ResponsesRequestFactory statelessRequestFactory;

    ResponsesModel(
            OpenAiApiClient client,
            OpenAiProperties openAiProperties,
            ModelProperties properties,
            ModelCatalog catalog,
            ToolRegistry toolRegistry) {
        this.client = client;
        this.model = openAiProperties.model();
        this.rules = catalog.getRules(model);
        rules.validate(
                model,
                openAiProperties.baseUrl(),
                properties,
                !toolRegistry.getAsyncToolNames().isEmpty());
        boolean isChained = properties.state() == ModelProperties.State.CHAINED;
        this.defaultRequestFactory = new ResponsesRequestFactory(model, rules, properties, /* isStored= */ isChained);
        this.statelessRequestFactory = new ResponsesRequestFactory(model, rules, properties, /* isStored= */ false);
    }

    @Override
    public Reply send(Prompt prompt, Deadline deadline, @Nullable Consumer<String> reader) {
        ResponsesRequestFactory requestFactory = prompt.mayStore() ? defaultRequestFactory : statelessRequestFactory;
        PreviousResponse previous = requestFactory.findPreviousResponse(prompt);
        ResponseCreateParams request = requestFactory.createRequest(prompt, previous);
        var call = new OpenAiCall(client, deadline, requestFactory.isStored());
        return call.runWithReceipt(() -> {
            Response response = fetchResponse(call, request, MarkupFilter.filterDeltas(reader, rules.omitsThinkTag()));
            response._usage().asKnown().map(ResponsesReplyParser::toUsage).ifPresent(call::recordUsage);
            PreviousResponse storedResponse = call.recordResponseId(response._id())
                    .filter(_ -> requestFactory.isStored())
                    .map(responseId -> requestFactory.createChainReference(responseId, previous))
                    .orElse(null);
            Reply reply = ResponsesReplyParser.parse(response, model, storedResponse);
            // A chained request cannot send tool outputs without a previous_response_id.
            if (requestFactory.isStored()
                    && storedResponse == null
                    && !reply.calls().isEmpty()) {
                throw OpenAiErrors.createInvalidResponseFailure();
            }
            return MarkupFilter.filterReply(reply);
        });
    }

    @Override
    public boolean delete(String responseId, Deadline deadline) {
        return client.deleteResponse(responseId, deadline);
    }

    @Override
    public Endpoint endpoint() {
        return new Endpoint("openai", "responses", "chat", model);
    }

    @SuppressWarnings("MustBeClosedChecker") // OpenAiCall closes the HTTP response.
    private static Response fetchResponse(
            OpenAiCall call, ResponseCreateParams request, @Nullable Consumer<String> reader) {
        if (reader == null) {
            return call.fetchBody(sdk -> sdk.responses().create(request));
        }
        return call.readStream(
                sdk -> sdk.responses().createStreaming(request), new ResponsesStreamReader(call, reader)::readResponse);
    }
}
