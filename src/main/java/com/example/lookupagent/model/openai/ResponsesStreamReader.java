package com.example.lookupagent.model.openai;

import com.openai.core.JsonField;
import com.openai.core.JsonValue;
import com.openai.models.responses.Response;
import com.openai.models.responses.ResponseOutputItem;
import com.openai.models.responses.ResponseStreamEvent;
import com.openai.models.responses.ResponseTextDeltaEvent;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Reads the events of one Responses API stream, and passes on the answer's text deltas. */
final class ResponsesStreamReader {
    private final OpenAiCall call;
    private final Consumer<String> deltaConsumer;

    /** A text delta has no phase, so it is looked up by the id of its item. */
    private final Set<String> commentaryItemIds = new HashSet<>();

    ResponsesStreamReader(OpenAiCall call, Consumer<String> deltaConsumer) {
        this.call = call;
        this.deltaConsumer = deltaConsumer;
    }

    /** Returns the response in the terminal event. Throws if the stream ends without one. */
    Response readResponse(Iterator<ResponseStreamEvent> events) {
        deltaConsumer.accept("");
        while (events.hasNext()) {
            ResponseStreamEvent event = events.next();
            Optional<Response> response = findFinalResponse(event);
            if (response.isPresent()) {
                return response.get();
            }
            handleEvent(event);
        }
        throw OpenAiErrors.createInvalidResponseFailure();
    }

    private static Optional<Response> findFinalResponse(ResponseStreamEvent event) {
        if (event.isCompleted()) {
            return event.asCompleted()._response().asKnown();
        }
        if (event.isIncomplete()) {
            return event.asIncomplete()._response().asKnown();
        }
        // For a rate limit, Azure sends response.failed without an error, and then an error event.
        return event.failed()
                .flatMap(failed -> failed._response().asKnown())
                .filter(response -> SdkJson.isPresent(response._error()));
    }

    private void handleEvent(ResponseStreamEvent event) {
        if (event.isOutputTextDelta()) {
            ResponseTextDeltaEvent delta = event.asOutputTextDelta();
            if (!commentaryItemIds.contains(SdkJson.getString(delta._itemId()))) {
                deltaConsumer.accept(SdkJson.getString(delta._delta()));
            }
        } else if (event.isCreated()) {
            call.recordResponseId(
                    event.asCreated()._response().asKnown().map(Response::_id).orElse(JsonField.of("")));
        } else if (event.isOutputItemAdded()) {
            event.asOutputItemAdded()
                    ._item()
                    .asKnown()
                    .flatMap(ResponseOutputItem::message)
                    .filter(message -> MessagePhase.of(message) == MessagePhase.COMMENTARY)
                    .ifPresent(message -> commentaryItemIds.add(SdkJson.getString(message._id())));
        } else if (event.isError()) {
            // The SDK itself throws for an event with a nested error object.
            throw OpenAiErrors.fromErrorObject(JsonValue.from(event.asError()));
        }
    }
}
