package com.example.lookupagent.extension.rollback;

import com.example.lookupagent.error.InvalidPropertyException;
import com.example.lookupagent.model.Deadline;
import com.example.lookupagent.model.Model;
import com.example.lookupagent.model.Prompt;
import com.example.lookupagent.model.Reply;
import com.example.lookupagent.model.openai.MarkupFilter;
import com.example.lookupagent.model.openai.ModelProperties;
import com.example.lookupagent.model.openai.ModelRules;
import com.example.lookupagent.model.openai.OpenAiApiClient;
import com.example.lookupagent.model.openai.OpenAiCall;
import com.openai.models.chat.completions.ChatCompletion;
import com.openai.models.chat.completions.ChatCompletionCreateParams;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A {@link Model} that uses the Chat Completions API. It is stateless: each request contains the entire conversation. */
final class ChatCompletionsModel implements Model {
    private final OpenAiApiClient client;
    private final String model;
    private final ModelRules rules;
    private final ChatRequestFactory requestFactory;

    ChatCompletionsModel(OpenAiApiClient client, String model, ModelRules rules, ModelProperties properties) {
        InvalidPropertyException.check(
                rules.chatTools() != ModelRules.Support.NEVER,
                "agent.rollback.model",
                "does not support tools in Chat Completions. Use a model that does, such as gpt-6-sol.");
        this.client = client;
        this.model = model;
        this.rules = rules;
        this.requestFactory = new ChatRequestFactory(model, rules, properties);
    }

    @Override
    public Reply send(Prompt prompt, Deadline deadline, @Nullable Consumer<String> reader) {
        ChatCompletionCreateParams request = requestFactory.createRequest(prompt, /* isStreaming= */ reader != null);
        var call = new OpenAiCall(client, deadline, /* isStored= */ false);
        return call.runWithReceipt(() -> {
            ChatCompletion completion =
                    fetchCompletion(call, request, MarkupFilter.filterDeltas(reader, rules.omitsThinkTag()));
            call.recordResponseId(completion._id());
            completion._usage().asKnown().map(ChatReplyParser::toUsage).ifPresent(call::recordUsage);
            return MarkupFilter.filterReply(ChatReplyParser.parse(completion, model));
        });
    }

    @Override
    public Endpoint endpoint() {
        return new Endpoint("openai", "chat_completions", "chat", model);
    }

    @SuppressWarnings("MustBeClosedChecker") // OpenAiCall closes the HTTP response.
    private static ChatCompletion fetchCompletion(
            OpenAiCall call, ChatCompletionCreateParams request, @Nullable Consumer<String> reader) {
        if (reader == null) {
            return call.fetchBody(sdk -> sdk.chat().completions().create(request));
        }
        return call.readStream(
                sdk -> sdk.chat().completions().createStreaming(request), new ChatStreamReader(reader)::readCompletion);
    }
}
