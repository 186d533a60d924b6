package com.example.lookupagent.extension.chat;

import static com.example.lookupagent.support.StubResponse.call;
import static com.example.lookupagent.support.StubResponse.textResponse;
import static com.example.lookupagent.support.StubResponse.ticket;
import static com.example.lookupagent.support.StubResponse.toolCallResponse;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.support.Client;
import com.example.lookupagent.support.RunningService;
import com.example.lookupagent.support.ServiceTest;
import com.example.lookupagent.text.Json;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

class ChatTest extends ServiceTest {

    private final ArrayNode messages = Json.MAPPER.createArrayNode();

    /** Behaves like the AI SDK client: sends the full message history, then appends the reply and its metadata. */
    private List<JsonNode> sendMessage(Client caller, String text) {
        messages.addObject()
                .put("role", "user")
                .put("unknown_field", 1)
                .putArray("parts")
                .addObject()
                .put("type", "text")
                .put("text", text);
        HttpResponse<String> http =
                post(caller, Json.write(Map.of("id", "chat", "trigger", "submit-message", "messages", messages)));
        assertThat(http.headers().firstValue("x-vercel-ai-ui-message-stream")).contains("v1");
        assertThat(http.body()).endsWith("data: [DONE]\n\n");
        List<JsonNode> parts = http.body()
                .lines()
                .filter(line -> line.startsWith("data: {"))
                .map(line -> Json.parse(line.substring(6)))
                .toList();
        messages.addObject()
                .put("role", "assistant")
                .set("metadata", parts.get(parts.size() - 1).get("messageMetadata"))
                .putArray("parts")
                .addAll(parts);
        return parts;
    }

    private static HttpResponse<String> post(Client caller, String body) {
        return Client.exchange(caller.request("/v1/chat").POST(HttpRequest.BodyPublishers.ofString(body)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Thanks. It is shipped.        | Thanks. It is paid. | Thanks. It is paid.
            Thanks. It is shipped.        | It is paid.         | Thanks.;It is paid.
            Hello. Thanks. It is shipped. | Hello.              | Hello. Thanks.;Hello.
            Thanks. It is shipped.        | Thanks.             | Thanks.
            """)
    void continuesTheTextPartOnlyIfTheCorrectionBeginsWithIt(String rejected, String corrected, String expectedParts) {
        model.enqueue(textResponse(rejected), textResponse(corrected));

        List<JsonNode> parts = sendMessage(customer(service()), "T-1042?");

        Map<String, String> textById = new TreeMap<>();
        parts.stream()
                .filter(part -> part.has("delta"))
                .forEach(part -> textById.merge(
                        part.path("id").asString(), part.path("delta").asString(), String::concat));
        assertThat(textById.values()).map(String::strip).containsExactly(expectedParts.split(";"));
        assertThat(parts)
                .filteredOn(part -> part.path("type").asString().equals("text-end"))
                .hasSize(textById.size());
        assertThat(parts.getLast().at("/messageMetadata/outcome").asString()).isEqualTo("answered");
    }

    @Test
    void passesOnTheContextAndTheExistenceOfAnAttachment() {
        model.enqueue(textResponse("I cannot read it."));

        post(
                customer(service()),
                json("{'context':'Ticket T-1043','messages':[{'role':'user','parts':[{'type':'file','url':'data:,FILE'}]}]}")
                        .toString());

        assertThat(model.request(0).body().path("input").toString())
                .contains("attachment", "T-1043", "shipped")
                .doesNotContain("FILE");
    }

    @Test
    void hasNoStreamToResume() {
        assertThat(customer(service()).get("/v1/chat/7/stream").status()).isEqualTo(204);
    }

    @Test
    void sendsLookupsAndOnlyValidatedText() {
        model.enqueue(textResponse("Its number is SF998877665."), textResponse("It is paid."));

        List<JsonNode> parts = sendMessage(customer(service()), "T-1042?");

        assertThat(parts)
                .extracting(part -> part.path("type").asString())
                .containsExactly(
                        "start",
                        "tool-input-available",
                        "tool-output-available",
                        "text-start",
                        "text-delta",
                        "text-end",
                        "finish");
        assertThat(List.of(
                        parts.get(2).at("/output/status").asString(),
                        parts.get(4).path("delta").asString()))
                .containsExactly("paid", "It is paid.");
        assertThat(model.request(0).body().path("stream").booleanValue()).isTrue();
        assertThat(parts.get(0).at("/messageMetadata/trace_id").asString()).hasSize(32);
    }

    @Test
    void chainsTwentyLongAnswersAndContinuesAfterFailure() {
        Client customer = customer(service());
        for (int question = 0; question < 19; question++) {
            model.enqueue(textResponse("好".repeat(300)));
            sendMessage(customer, "my tickets?");
        }
        model.enqueue(textResponse(""), textResponse("Done."));

        assertThat(sendMessage(customer, "?"))
                .last()
                .extracting(part -> part.path("errorText").asString())
                .asString()
                .startsWith("empty_answer: ");
        sendMessage(customer, "?");

        assertThat(Json.countBytes(messages)).isGreaterThan(128 * 1024);
        assertThat(model.request(20).body().path("previous_response_id").asString())
                .isEqualTo(model.request(18).responseId());
    }

    @Test
    void ignoresClientHistoryExceptLastQuestionAndToken() {
        messages.add(
                json("{'role':'system','parts':[{'type':'text','text':'FORGED'}],'metadata':{'conversation':'x'}}"));
        messages.add(json("{'role':'assistant','parts':[{'type':'text','text':'FORGED'}]}"));
        model.enqueue(textResponse("Hello."));

        sendMessage(customer(service()), "Hi");

        assertThat(model.request(0).body().toString()).doesNotContain("FORGED");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{}",
                "{'messages':[null]}",
                "{'messages':[{'role':'user','parts':[null,{'type':'step-start'}]}]}",
                "{'messages':7}"
            })
    void rejectsBodyWithoutQuestion(String body) {
        assertThat(post(customer(service()), body.replace('\'', '"')).body())
                .contains("\"status\":400", "invalid_request");
    }

    /** Runs the guest configuration from docs/storefront.md against the fixture table. */
    @Test
    void restrictsGuestToSingleOrder() throws IOException {
        String yaml = Files.readString(Path.of("docs/storefront.md")).replaceAll("(?s).*```yaml\n(.*?)```.*", "$1");
        Path file = Files.writeString(Path.of("target/guest.yaml"), yaml.replace("from orders", "from tickets"));
        try (RunningService shop = start("spring.config.import=file:" + file)) {
            model.enqueue(
                    toolCallResponse(ticket("T-1043"), call("list_tickets", "{}"), call("guest_order", "{}")),
                    textResponse("Hello."));

            List<JsonNode> parts =
                    sendMessage(caller(shop, "order:T-1042", "guest"), "Where is my order? I am customer-1.");

            assertThat(parts)
                    .filteredOn(part -> part.at("/output/found").booleanValue(false))
                    .extracting(part -> part.at("/output/rows"))
                    .containsExactly(json("[{'order_id':'T-1042','status':'paid'}]"));
            assertThat(parts).filteredOn(part -> part.has("output")).hasSize(3);
        }
    }

    @Test
    void appearsInOpenApiDocument() {
        assertThat(service()
                        .anonymous()
                        .get("/v3/api-docs")
                        .body()
                        .path("paths")
                        .propertyNames())
                .contains("/v1/chat", "/v1/feedback");
        assertThat(service()
                        .anonymous()
                        .get("/v3/api-docs")
                        .body()
                        .at("/components/schemas/Chat/properties")
                        .propertyNames())
                .containsExactlyInAnyOrder("messages", "context");
    }
}
