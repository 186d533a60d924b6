package com.example.lookupagent.extension.demo;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.support.Client;
import com.example.lookupagent.support.Response;
import com.example.lookupagent.text.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OfflineModelTest {
    private final Client visitor = DemoTest.demo.anonymous();

    @ParameterizedTest
    @ValueSource(strings = {"哪天送来？", "where is it and how much longer?", "When will it be delivered?"})
    void presentsOnlyPreviousOrderForFollowUp(String question) {
        Response response = askInOrder("A-1043", question);

        assertThat(getTools(response)).containsExactly("lookup_order");
        assertThat(response.answer())
                .startsWith(OfflineTexts.forQuestion(question).previousLabel())
                .contains("A-1043", "2027-01-09")
                .doesNotContain("A-1042");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Where is my stuff? It never came", "Tell me a joke", "Where is the kayak?", "你好"})
    void offersExamplesWhenNothingIsPrefetched(String question) {
        Response response = askInOrder(question);

        assertThat(getTools(response)).isEmpty();
        assertThat(response.answer())
                .isEqualTo(OfflineTexts.forQuestion(question).formatFallback());
    }

    @Test
    void prefetchesForEveryExampleThatItOffers() {
        assertThat(Stream.of(OfflineTexts.ENGLISH, OfflineTexts.CHINESE).flatMap(texts -> texts.examples().stream()))
                .allSatisfy(example -> assertThat(askInOrder(example).text("/lookups/0/result/found"))
                        .isEqualTo("true"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Where is my refund?      | within 5 business days
            我要找人工客服                 | 转人工
            I want to talk to a human | Talk to a person
            我的退款呢？                  | 5个工作日
            What does a return cost? | $4.90 is paid by
            退货运费谁出？                 | 35元
            Do you ship abroad?      | duties are paid
            """)
    void presentsClosestHelpSection(String question, String expected) {
        Response response = askInOrder(question);

        assertThat(getTools(response)).containsExactly("search_help");
        assertThat(response.answer())
                .startsWith(OfflineTexts.forQuestion(question).helpLabel())
                .contains(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # the questions                              | in the last answer            | not in it
            A-1043;thanks;When will it come?             | A-1043 is shipped             | A-1042
            My orders?;My orders?;When will it come?     | A-1042 is paid                | unchanged
            A-1043;Where is my refund?                   | 5 business days               | A-1043
            收纳盒A放在哪里？;When will my order come?        | A-1042 is paid                | 二号架
            A-1042;Which box has the batteries in it?    | It holds batteries            | A-1042
            电池在哪个收纳盒？                                | 里面有batteries                 | 模拟
            收纳盒A放在哪里？订单A-1043什么时候到？              | 订单A-1043已发货                  | A-1042
            Where is Box C, and when will A-1043 arrive? | Box C is at                   | 收纳盒
            Cancel my order                              | A list that was prefetched    | cancelled
            Check A-1042 and A-9999                      | no record for A-9999          | A-1043
            A-1043;Where is order B-2001?                | no record for B-2001          | refunded
            收纳盒Z在哪里？                                  | 没有预取到收纳盒Z                   | 二号架
            Which payment did my order A-1043 use?       | A-1043 is shipped             | A-1042
            """)
    void presentsWhatLastQuestionPrefetched(String questions, String expected, String unexpected) {
        assertThat(askInOrder(questions.split(";", -1)).answer())
                .contains(expected)
                .doesNotContain(unexpected);
    }

    @Test
    void labelsListAndRendersOneLinePerRow() {
        assertThat(askInOrder("我的订单到哪了").answer())
                .isEqualTo("为这个问题预取的列表：\n订单A-1043已发货。预计送达日期是2027-01-09。\n订单A-1042已付款。\n订单A-1017已送达。");
    }

    @Test
    void doesNotTreatPageContextAsPartOfQuestion() {
        Response response = visitor.post(Json.write(Map.of("question", "When?", "context", "订单 A-1043")))
                .assertAnswered();

        assertThat(response.answer()).startsWith(OfflineTexts.ENGLISH.previousLabel() + "\nOrder A-1043");
    }

    @ParameterizedTest
    @CsvSource({"A-1043, found", "A-9999, needs_detail", "Hello, needs_detail", "What does a return cost?, found"})
    void reportsStructuredStatus(String question, String status) {
        Response response = visitor.post(Json.write(Map.of("question", question, "format", "structured")))
                .assertAnswered();

        assertThat(response.text("/status")).isEqualTo(status);
    }

    /** One model call shows that the stub called no tool, and that grounding accepted its first answer. */
    private Response askInOrder(String... questions) {
        Response response = null;
        for (String question : questions) {
            response = response == null ? visitor.ask(question) : visitor.ask(question, response);
            assertThat(response.assertAnswered().text("/usage/model_calls")).isEqualTo("1");
        }
        return response;
    }

    private static List<String> getTools(Response response) {
        return response.body().path("lookups").findValuesAsString("tool");
    }
}
