package com.example.lookupagent.model.openai;

import com.example.lookupagent.model.Deadline;
import com.example.lookupagent.model.ModelFailure;
import com.example.lookupagent.model.Receipt;
import com.example.lookupagent.model.Reply;
import com.example.lookupagent.model.Usage;
import com.openai.client.OpenAIClient;
import com.openai.core.JsonField;
import com.openai.core.http.HttpResponse;
import com.openai.core.http.HttpResponseFor;
import com.openai.core.http.StreamResponse;
import com.openai.errors.OpenAIException;
import com.openai.errors.OpenAIServiceException;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One request to an OpenAI API. It converts the SDK's exceptions, and collects the ids and usage for the {@link Receipt}. */
public final class OpenAiCall {
    private static final String REQUEST_ID_HEADER = "x-request-id";

    private final OpenAiApiClient client;
    private final Deadline questionDeadline;

    /** A stored request outlives a client disconnect until its response id is known, so that it can be deleted. */
    private final Deadline requestDeadline;

    private final boolean isStored;
    private List<String> responseIds = List.of();
    private List<String> requestIds = List.of();
    private Usage usage = Usage.NONE;

    /** {@code isStored} is whether the request asks the provider to store the response. */
    public OpenAiCall(OpenAiApiClient client, Deadline deadline, boolean isStored) {
        this.client = client;
        this.questionDeadline = deadline;
        this.requestDeadline = isStored ? new Deadline(deadline.remaining()) : deadline;
        this.isStored = isStored;
    }

    /** Runs {@code action}, which sends the request and parses the response, and adds the receipt to its result or failure. */
    public Reply runWithReceipt(Supplier<Reply> action) {
        try {
            questionDeadline.check();
            return action.get().with(createReceipt());
        } catch (RuntimeException e) {
            throw ModelFailure.of(e, createReceipt());
        } finally {
            if (isStored) {
                requestDeadline.close();
            }
        }
    }

    /** Sends a non-streaming request, and returns its parsed body. */
    public <T> T fetchBody(Function<OpenAIClient.WithRawResponse, HttpResponseFor<T>> request) {
        try (HttpResponseFor<T> response = send(/* isStreaming= */ false, request)) {
            return requireBody(response.parse());
        } catch (OpenAIException e) {
            throw OpenAiErrors.fromSdkException(e, /* isStreaming= */ false, requestDeadline);
        }
    }

    /** Sends a streaming request, passes its events to {@code eventReader}, and closes the stream when that returns. */
    public <E, T> T readStream(
            Function<OpenAIClient.WithRawResponse, HttpResponseFor<StreamResponse<E>>> request,
            Function<Iterator<E>, T> eventReader) {
        try (HttpResponseFor<StreamResponse<E>> response = send(/* isStreaming= */ true, request);
                StreamResponse<E> events = response.parse()) {
            return eventReader.apply(events.stream().filter(Objects::nonNull).iterator());
        } catch (OpenAIException e) {
            throw OpenAiErrors.fromSdkException(e, /* isStreaming= */ true, requestDeadline);
        }
    }

    /**
     * Call this as soon as the id is known, so that the response can be deleted even if the stream fails.
     *
     * @return the id, or empty if it is missing or malformed
     */
    public Optional<String> recordResponseId(JsonField<String> idField) {
        Optional<String> responseId = OpenAiErrors.findIdentifier(idField);
        responseId.ifPresent(id -> responseIds = List.of(id));
        questionDeadline.onEnd(requestDeadline::cancel);
        return responseId;
    }

    public void recordUsage(Usage reportedUsage) {
        usage = reportedUsage;
    }

    private Receipt createReceipt() {
        return new Receipt(usage, 0, responseIds, isStored ? responseIds : List.of(), requestIds);
    }

    private <T extends HttpResponse> T send(boolean isStreaming, Function<OpenAIClient.WithRawResponse, T> request) {
        try {
            T response = client.send(requestDeadline, isStreaming, request);
            requestIds = response.headers().values(REQUEST_ID_HEADER);
            return response;
        } catch (OpenAIServiceException e) {
            requestIds = e.headers().values(REQUEST_ID_HEADER);
            throw e;
        }
    }

    /** The SDK returns null for the body {@code null}. */
    private static <T> T requireBody(@Nullable T body) {
        if (body == null) {
            throw OpenAiErrors.createInvalidResponseFailure();
        }
        return body;
    }
}
