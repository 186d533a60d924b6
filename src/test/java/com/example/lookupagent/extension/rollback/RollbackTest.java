package com.example.lookupagent.extension.rollback;

import static com.example.lookupagent.support.StubResponse.rawResponse;
import static com.example.lookupagent.support.StubResponse.textResponse;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.support.ModelScenarios;
import com.example.lookupagent.support.Response;
import com.example.lookupagent.support.RunningService;
import com.example.lookupagent.support.StubResponse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class RollbackTest extends ModelScenarios {
    private static final Path SWITCH_FILE = Path.of("target", "rollback-percent");

    @Override
    protected RunningService getService() {
        return service("agent.rollback.model=gpt-6-sol", "agent.rollback.switch-file=" + SWITCH_FILE);
    }

    @Override
    protected String getApiName() {
        return "chat_completions";
    }

    @BeforeEach
    void rollBackAllCallers() throws IOException {
        setPercent("100");
    }

    private void setPercent(String percent) throws IOException {
        Files.writeString(SWITCH_FILE, percent);
        getService().context().getBean(RollbackSwitch.class).refresh();
    }

    @Test
    void usesRollbackModelWithoutReasoningOrStorage() {
        model.enqueue(textResponse("Hello."));

        assertThat(customer().ask("?").assertAnswered().text("/model")).isEqualTo("gpt-6-sol");

        JsonNode sent = model.request(0).body();
        assertThat(model.request(0).path()).isEqualTo("/v1/chat/completions");
        assertThat(Stream.of(
                                "/reasoning_effort",
                                "/store",
                                "/max_completion_tokens",
                                "/messages/0/role",
                                "/tools/0/function/strict")
                        .map(field -> sent.at(field).asString()))
                .containsExactly("none", "false", "4096", "system", "true");
    }

    @Test
    void continuesConversationAcrossBothApis() throws IOException {
        model.enqueue(textResponse("One."), textResponse("Two."), textResponse("Three."));
        setPercent("0");
        Response first = customer().ask("First").assertAnswered();
        setPercent("100");
        Response second = customer().ask("Second", first).assertAnswered();
        setPercent("0");
        Response third = customer().ask("Third", second).assertAnswered();

        assertThat(model.request(1).body().toString()).containsSubsequence("First", "One.", "Second");
        assertThat(model.request(2).body().path("input").findValuesAsString("content"))
                .containsExactly("First", "One.", "Second", "Two.", "Third");
        customer().forget(third);
        assertThat(model.deletedIds)
                .contains(model.request(0).responseId(), model.request(2).responseId());
    }

    @Test
    void removesReasoningAndRejectsUnparsedToolCall() {
        model.enqueue(
                textResponse("<think>Secret. Hm.</think>\n\nIt is paid."),
                textResponse("<tool_call>\nSecret.\n</tool_call>"));

        Response answer = customer().ask("T-1042?").assertAnswered();
        Response problem = customer().ask("T-1042?").assertProblem(502, "response_failed");

        assertThat(answer.answer()).isEqualTo("It is paid.");
        assertThat(answer.http().body() + problem.http().body()).doesNotContain("Secret");
    }

    @Test
    void failsAStreamThatEndsWithoutAFinishReason() {
        model.enqueue(textResponse("Half of it").withEvents(chunks -> List.of(chunks.get(1), "[DONE]")));

        customer().streaming(true).ask("?").assertProblem(502, "response_failed");
    }

    @Test
    void readsContentPartsAndReplaysVendorFields() {
        String call =
                "{'index':0,'id':'c1','extra_content':{'signature':'S'},'function':{'name':'lookup_ticket','arguments':'{\\'ticket_id\\':\\'T-1042\\'}'}}";
        String parts = "[{'type':'thinking','thinking':[{'type':'text','text':'Hm'}]},{'type':'text','text':'It is '}]";
        model.enqueue(
                createResponse(
                        "{'reasoning_content':'Let ','content':null}",
                        "{'reasoning_content':'me.','tool_calls':[" + call + "]}",
                        "{'reasoning_content':'Let me.','annotations':[],'tool_calls':[" + call + "]}"),
                createResponse(
                        "{'content':" + parts + "}",
                        "{'content':'paid.'}",
                        "{'content':" + parts.replace("It is ", "It is paid.") + "}"));

        assertThat(customer().ask("?").assertAnswered().answer()).isEqualTo("It is paid.");

        assertThat(model.request(1).body().at("/messages/2").properties())
                .contains(
                        Map.entry("reasoning_content", json("'Let me.'")),
                        Map.entry("tool_calls", json("[" + call.replace("'index':0", "'type':'function'") + "]")));
    }

    /** Returns a stream of two deltas, or a non-streaming response with {@code message}. */
    private StubResponse createResponse(String firstDelta, String secondDelta, String message) {
        String body = streamed
                ? "data: {'choices':[{'delta':%s}]}\n\ndata: {'choices':[{'delta':%s,'finish_reason':'stop'}]}\n\ndata: [DONE]\n\n"
                        .formatted(firstDelta, secondDelta)
                : "{'choices':[{'message':%s,'finish_reason':'stop'}]}".formatted(message);
        return rawResponse(body.replace('\'', '"'));
    }
}
