package com.example.lookupagent.extension.demo;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.support.Response;
import com.example.lookupagent.support.RunningService;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the samples' patterns and templates. The questions were written and labelled by a model. */
class SamplePlainAnswersTest {
    /** Only the SQL is overridden. Every order has a delivery date, and its id selects its status. */
    private static final String ORDER_SQL = """
            select * from (values ('A-1042', 'paid'), ('A-1043', 'shipped'), ('A-1044', 'IN_TRANSIT'), ('A-1050', 'cancelled'),
              ('A-1051', 'refunded'), ('A-1052', 'delivered'), ('A-1053', 'Canceled'), ('A-1054', 'returned')) o(id, status)
            cross join (values (date '2031-03-20', 'customer-1')) d(expected_delivery, customer_id) where id = :id""";

    private static final RunningService service = RunningService.start(List.of(
            "spring.profiles.active=demo", "agent.plain-answers=true", "agent.tools.lookup-order.sql=" + ORDER_SQL));

    @AfterAll
    static void stopService() {
        service.close();
    }

    @ParameterizedTest
    @CsvSource({
        "A-1042, true",
        "A-1043, true",
        "A-1044, true",
        "A-1050, false",
        "A-1051, false",
        "A-1052, false",
        "A-1053, false",
        "A-1054, false"
    })
    void includesDeliveryDateOnlyForOpenOrder(String id, boolean expectsDate) {
        for (String question : List.of("When will " + id + " arrive?", id + "什么时候到？")) {
            Response response = service.anonymous().ask(question).assertAnswered();

            assertThat(response.text("/model")).isEqualTo("none");
            assertThat(response.answer().contains("2031-03-20"))
                    .as(response.answer())
                    .isEqualTo(expectsDate);
        }
    }

    @Test
    void omitsDeliveryDateOfDeliveredOrderInList() {
        assertThat(service.anonymous().ask("Show my orders").assertAnswered().answer())
                .contains("2027-01-09")
                .endsWith("Order A-1017 is delivered.");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Where's order A-1042?",
                "What is the status of A-1042?",
                "Has my order A-1042 shipped yet?",
                "Did A-1042 arrive?",
                "Any update on A-1042?",
                "Please check whether A-1042 is on its way",
                "When will I get A-1042?",
                "I want to track my parcel",
                "Where is Box C kept?",
                "请问订单A-1042到哪了",
                "A-1042发货了吗",
                "帮我查一下A-1042的物流状态",
                "我的快递在哪里？",
                "我有哪些订单"
            })
    void answersStatusQuestionWithoutModel(String question) {
        assertThat(service.anonymous().ask(question).assertAnswered().text("/model"))
                .isEqualTo("none");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "I need to update my order A-1042",
                "Update the delivery date of A-1042",
                "What was paid for order A-1043?",
                "What is due on A-1042?",
                "What was shipped for A-1043?",
                "What was A-1043 shipped with?",
                "Please ship A-1042",
                "I need A-1042 delivered now",
                "Can you get my order delivered?",
                "Please have my order sent",
                "When was A-1043 shipped?",
                "When will A-1042 ship?",
                "When is A-1042 due?",
                "What time will A-1043 arrive?",
                "Where will A-1043 be delivered?",
                "Where was A-1043 sent?",
                "Where is A-1043 being delivered?",
                "Where is the check for A-1042?",
                "What is the tracking for A-1043?",
                "A-1042 arrived, thanks!",
                "My order has arrived",
                "Find an item",
                "What is stored at Box C?",
                "A-1042我已经付款了",
                "订单A-1042到了，谢谢",
                "A-1042寄到哪里",
                "A-1042的配送信息",
                "帮我更新A-1042的物流",
                "A-1042什么时候发货",
                "在哪里查看订单",
                "快递有哪些",
                "订单状态有哪些",
                "快递怎么样",
                "快递多久能到"
            })
    void sendsOtherRequestToModel(String question) {
        assertThat(service.anonymous().ask(question).assertAnswered().text("/model"))
                .isEqualTo(OfflineModel.NAME);
    }
}
