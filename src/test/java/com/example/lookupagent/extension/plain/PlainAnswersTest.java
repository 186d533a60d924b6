package com.example.lookupagent.extension.plain;

import static com.example.lookupagent.support.StubResponse.textResponse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.lookupagent.support.Client;
import com.example.lookupagent.support.Response;
import com.example.lookupagent.support.RunningService;
import com.example.lookupagent.support.ServiceTest;
import com.example.lookupagent.tool.ToolRegistry;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.mock.env.MockEnvironment;

@ExtendWith(OutputCaptureExtension.class)
class PlainAnswersTest extends ServiceTest {

    private static final String LOOKUP_PREFIX = "agent.tools.lookup-ticket.plain.";
    private static final String LIST_PREFIX = "agent.tools.list-tickets.plain.";

    private static final RunningService plain = service(
            "agent.plain-answers=true",
            "agent.tools.lookup-ticket.id.pattern=^(T-\\d{4}|202\\d)$",
            "agent.limits.tokens-per-day=1000",
            "agent.tools.lookup-ticket.sql=select * from (select id, status, due, holder from tickets"
                    + " union all select 'T-0001', '{due} $1', null, 'customer-1' union all select 'T-0002', null, date '2027-02-03', 'customer-1') t where id = :id",
            LOOKUP_PREFIX + "en.about=tickets?",
            LOOKUP_PREFIX + "en.asks=where|when|status|track|arrived?",
            LOOKUP_PREFIX + "en.say=Ticket {ticket_id} is {status}.,It is due on {due}.",
            LOOKUP_PREFIX + "zh.about=工单",
            LOOKUP_PREFIX + "zh.asks=到哪|什么时候到",
            LOOKUP_PREFIX + "zh.say=工单{ticket_id}{status}。,预计{due}到。",
            LOOKUP_PREFIX + "zh.labels[0]=shipped,已发货",
            "agent.tools.list-tickets.limit=1",
            LIST_PREFIX + "en.about=my tickets?",
            LIST_PREFIX + "en.asks=where|show",
            LIST_PREFIX + "en.say={ticket_id} is {status}.",
            "agent.tools.lookup-locker.plain.en.asks=where",
            "agent.tools.lookup-locker.plain.en.about=locker",
            "agent.tools.lookup-locker.plain.en.say=Locker {locker_number} is taken.");

    private final Client customer = customer(plain);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Can you please tell me where my ticket T-1043 is? | Ticket T-1043 is shipped. It is due on 2027-01-09.
            WHERE’S  #t1042                                   | Ticket T-1042 is paid.
            请问工单ｔ－１０４３到哪了？                            | 工单T-1043已发货。预计2027-01-09到。
            T-1042, T-1042, T-0001                         | Ticket T-1042 is paid. Ticket T-0001 is {due} $1.
            Where is locker #7?                               | Locker 7 is taken.
            where are my tickets                              | T-1043 is shipped./There are more.
            """)
    void rendersRowsWithoutModel(String question, String answer) {
        for (boolean streamed : List.of(false, true)) {
            Response response = customer.streaming(streamed).ask(question).assertAnswered();

            assertThat(List.of(
                            response.answer().replace('\n', '/'),
                            response.text("/model"),
                            response.text("/api"),
                            response.text("/usage/model_calls")))
                    .containsExactly(answer, "none", "none", "0");
            assertThat(response.body().path("lookups")).isNotEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Cancel T-1042",
                "track T-2001",
                "Where are my 2024 tickets?",
                "Why has T-1042 not arrived?",
                "T-1042 hasn't arrived",
                "Where is T-1042, not T-1043?",
                "backtrack T-1042",
                "Where is T-1042 😡",
                "ticket T-1042 please",
                "Wo ist T-1043?",
                "T-1043 能退吗",
                "where 工单 T-1043",
                "my tickets",
                "where is it",
                "?",
                "Where is locker #404?",
                "Where is locker #13?",
                "Where are T-1042 and locker #7?"
            })
    void sendsOtherQuestionsToModel(String question) {
        model.enqueue(textResponse("Hello."));

        assertThat(caller(plain, question, "lockers:read")
                        .ask(question)
                        .assertAnswered()
                        .answer())
                .isEqualTo("Hello.");
    }

    @Test
    void reportsAMissingRecordOnlyIfNoOtherToolMayHaveIt() {
        RunningService onlyIds = service(
                "agent.plain-answers=true",
                "agent.tools.list-tickets.scope=guest",
                LOOKUP_PREFIX + "en.asks=track",
                LOOKUP_PREFIX + "en.say={status}");
        model.enqueue(textResponse("Hello."));

        assertThat(caller(onlyIds, "customer-1", "").ask("track T-2001").answer())
                .isEqualTo("T-2001 is not registered. Please check it and ask again.");
        assertThat(caller(onlyIds, "customer-1", "guest").ask("track T-2001").answer())
                .isEqualTo("Hello.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"TRACK DELIVERED", "DELIVERED", "TRACK T-1042 CANCELLED"})
    void doesNotReportUpperCaseWordAsUnknownId(String question) {
        RunningService letterIds = service(
                "agent.plain-answers=true",
                "agent.tools.list-tickets.scope=guest",
                "agent.tools.lookup-ticket.id.pattern=^(T-\\d{4}|[A-Z]{9})$",
                LOOKUP_PREFIX + "en.asks=track",
                LOOKUP_PREFIX + "en.say={ticket_id} is {status}.");
        model.enqueue(textResponse("Hello."));

        assertThat(caller(letterIds, "customer-1", "").ask(question).answer()).isEqualTo("Hello.");
    }

    @Test
    void asksTheModelIfTheSentenceThatNamesARecordHasANullValue() {
        model.enqueue(textResponse("Hello."));

        assertThat(customer.ask("When T-1042 and T-0002?").answer()).isEqualTo("Hello.");
    }

    @Test
    void listsOnlyForFirstQuestionAndAddsTurnToHistory() {
        Client other = caller(plain, "customer-2", "");
        model.enqueue(textResponse("One."), textResponse("Two."));
        Response chinese = other.ask("你好").assertAnswered();

        Response named = other.ask("T-2001", chinese).assertAnswered();
        other.ask("where are my tickets", named).assertAnswered();

        assertThat(named.answer()).isEqualTo("工单T-2001refunded。");
        assertThat(model.request(1).body().path("input").toString()).contains("One.", named.answer());
    }

    @Test
    void answersAndAuditsWhenBudgetIsExhausted(CapturedOutput log) {
        Client client = caller(plain, "spender", "");
        model.enqueue(textResponse("Hello.")
                .withBodyCustomizer(reply -> reply.withObject("usage").put("input_tokens", 5000)));
        client.ask("?").assertAnswered();

        assertThat(client.streaming(true)
                        .ask("?")
                        .assertProblem(429, "budget_exhausted")
                        .events())
                .isEmpty();
        Response empty = client.post("{\"question\":\"show my tickets\",\"format\":\"structured\"}")
                .assertAnswered();

        assertThat(List.of(empty.answer(), empty.text("/status"))).containsExactly("I found none.", "not_found");
        assertThat(plain.scrapeMetrics()).containsPattern("agent_plain_answers_total [1-9]");
        await().untilAsserted(() -> assertThat(getOutput(log))
                .containsPattern("\"spender\",\"outcome\":\"answered\".*list_tickets.*\"model\":\"none\""));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            en.say=It is {card}.  | en.say has {card}
            en.asks=(?=where)     | en.asks is not a valid RE2
            en.labels[0]=paid     | en.labels must be a list of pairs
            de.asks=wo            | needs agent.plain-languages.de
            """)
    void namesInvalidProperty(String setting, String message) {
        var environment = new MockEnvironment()
                .withProperty(LOOKUP_PREFIX + "en.asks", "where")
                .withProperty(LOOKUP_PREFIX + "en.say", "{status}")
                .withProperty(LOOKUP_PREFIX + setting.split("=", 2)[0], setting.split("=", 2)[1]);

        assertThatThrownBy(() -> new IntentRegistry(
                        plain.context().getBean(PlainProperties.class),
                        plain.context().getBean(ToolRegistry.class),
                        environment))
                .hasMessageContaining(message);
    }

    @Test
    void isDisabledByDefaultAndSkipsPropertyValidation() {
        assertThat(service().context().getBeanFactory().containsSingleton("intentRegistry"))
                .isFalse();
        assertThat(service().scrapeMetrics()).doesNotContain("agent_plain");
    }
}
