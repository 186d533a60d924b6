package com.example.lookupagent.extension.demo;

import static com.example.lookupagent.extension.widget.WidgetBrowser.DESKTOP_WIDTH;
import static com.example.lookupagent.extension.widget.WidgetBrowser.PHONE_WIDTH;
import static com.example.lookupagent.extension.widget.WidgetBrowser.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.extension.widget.WidgetBrowser;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The sample shop page, against the demo. {@code WidgetTest} covers the widget's own behaviour. */
class PageTest {
    private static WidgetBrowser browser;

    @BeforeAll
    static void openBrowser() {
        browser = WidgetBrowser.start(PageTest.class);
    }

    @AfterAll
    static void closeBrowser() {
        if (browser != null) {
            browser.close();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            en | Your orders 3 found;batteries;Rack 5;Returns › Cost of a return;二号架上层
            zh | 你的订单 共 3 条;物品 batteries;状态 已发货;退货 › 退货运费;状态 已付款
            """)
    void answersEverySuggestion(String language, String expectedTexts) {
        openPage("lang=" + language, PHONE_WIDTH);
        String[] expected = expectedTexts.split(";", -1);
        assertThat(browser.findAll(".suggestions button")).hasSameSizeAs(expected);

        for (int index = 0; index < expected.length; index++) {
            browser.findAll(".suggestions button").get(index).click();
            assertThat(browser.waitForCompletedTurn()).contains(expected[index], OfflineModel.NAME);
            browser.click(".new");
        }
    }

    @Test
    void keepsConversationLanguageAndLayoutAcrossReload() {
        openPage("", DESKTOP_WIDTH);
        browser.ask("Where is A-1043?");
        browser.findInPage("#language").click();
        browser.findInPage("#layout").click();

        browser.reload();
        browser.click(".launcher");

        assertThat(browser.findInPage("h1").getText()).isEqualTo("每个房间都好收纳");
        assertThat(browser.getText(".card")).contains("A-1043", "已发货");
    }

    @Test
    void showsTicketAfterHandoff() {
        openPage("", PHONE_WIDTH);
        browser.ask("Where is A-1043?");

        browser.click(".handoff");
        browser.submit("It is <b>broken</b>");

        waitUntil(() -> assertThat(browser.findInPage("#ticket").getText())
                .contains("would be sent", "It is <b>broken</b>", "Where is A-1043?", "\"status\": \"shipped\""));
        browser.assertAccessible();
        browser.findInPage("#ticket button").click();
        assertThat(browser.waitForCompletedTurn()).contains("no person was contacted");
    }

    @ParameterizedTest
    @CsvSource({"en, light, " + DESKTOP_WIDTH, "zh, dark, " + PHONE_WIDTH})
    void hasNoAccessibilityViolationOrHorizontalScrolling(String language, String colorScheme, int width) {
        openPage("lang=" + language, width);
        browser.setColorScheme(colorScheme);
        browser.ask("Show my orders");

        browser.assertAccessible();
        assertThat((Long) browser.driver().executeScript("return document.documentElement.scrollWidth"))
                .isLessThanOrEqualTo(width);
    }

    private static void openPage(String query, int width) {
        browser.openPage(DemoTest.demo.anonymous().url() + "/?" + query, width);
        waitUntil(() -> assertThat(browser.findInPage("#offline").isDisplayed()).isTrue());
    }
}
