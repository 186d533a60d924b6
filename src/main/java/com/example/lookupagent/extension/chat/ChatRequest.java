package com.example.lookupagent.extension.chat;

import com.example.lookupagent.answer.Question;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The AI SDK's request body, with every message so far. Only the last question and the latest token are used. */
@JsonIgnoreProperties(ignoreUnknown = true)
@Schema(name = "Chat", requiredProperties = "messages")
public final class ChatRequest {

    @JsonIgnoreProperties(ignoreUnknown = true)
    record Message(
            @Nullable String role,
            @Nullable List<@Nullable Part> parts,
            @Nullable Metadata metadata) {}

    @JsonIgnoreProperties(ignoreUnknown = true)
    record Part(@Nullable String type, @Nullable String text) {}

    @JsonIgnoreProperties(ignoreUnknown = true)
    record Metadata(@Nullable String conversation) {}

    /** Spring retains a request body until the response completes, so the messages are not kept. */
    @JsonIgnore
    final Question question;

    @JsonCreator
    ChatRequest(
            @JsonProperty("messages") @Nullable List<@Nullable Message> messages,
            @JsonProperty("context") @Nullable Object context) {
        String text = "";
        String token = null;
        for (Message message : withoutNulls(messages)) {
            if ("user".equals(message.role)) {
                text = withoutNulls(message.parts).stream()
                        .flatMap(ChatRequest::formatPart)
                        .collect(Collectors.joining("\n"));
            } else if ("assistant".equals(message.role)
                    && message.metadata != null
                    && message.metadata.conversation != null) {
                token = message.metadata.conversation;
            }
        }
        // Some clients send their own objects under this name.
        question = new Question(text, token, null, context instanceof String pageContext ? pageContext : null, null);
    }

    private static Stream<String> formatPart(Part part) {
        return switch (Objects.toString(part.type, "")) {
            case "text" -> Stream.of(Objects.toString(part.text, ""));
            case "file" -> Stream.of("[An attachment that you cannot read]");
            default -> Stream.empty();
        };
    }

    private static <T> List<T> withoutNulls(@Nullable List<@Nullable T> elements) {
        return Stream.ofNullable(elements)
                .flatMap(List::stream)
                .filter(Objects::nonNull)
                .toList();
    }
}
