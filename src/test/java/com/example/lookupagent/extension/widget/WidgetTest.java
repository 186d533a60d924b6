package com.example.lookupagent.extension.widget;

import static com.example.lookupagent.extension.widget.WidgetBrowser.DESKTOP_WIDTH;
import static com.example.lookupagent.extension.widget.WidgetBrowser.LAST_TURN;
import static com.example.lookupagent.extension.widget.WidgetBrowser.PHONE_WIDTH;
import static com.example.lookupagent.extension.widget.WidgetBrowser.waitUntil;
import static com.example.lookupagent.support.StubResponse.refusalResponse;
import static com.example.lookupagent.support.StubResponse.serverError;
import static com.example.lookupagent.support.StubResponse.textResponse;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.support.Client;
import com.example.lookupagent.support.RunningService;
import com.example.lookupagent.support.ServiceTest;
import com.example.lookupagent.text.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.Keys;
import org.openqa.selenium.Rectangle;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;

/** The widget on a shop's origin, under a strict Content Security Policy, against the service with authentication. */
class WidgetTest extends ServiceTest {
    private static final String SHIPPED = "T-1043 is shipped.";
    private static final String HELP_SEARCH = """
            {"tool": "search_help", "arguments": {"query": "returns"}, "result": {"found": true, "more": false, "rows": [
              {"title": "Returns", "section": "Cost", "text": "It is free.", "url": "https://shop.example/returns"},
              {"title": "Returns", "section": "Cost", "text": "Second part.", "url": "https://shop.example/returns"},
              {"title": "Script", "section": null, "text": "Only text.", "url": "javascript:void(0)"}]}}""";

    private static WidgetBrowser browser;
    private static PageNetwork network;
    private static StubShop shop;
    private static RunningService service;

    @BeforeAll
    static void startShopAndBrowser() {
        browser = WidgetBrowser.start(WidgetTest.class);
        network = new PageNetwork(browser.driver());
        shop = new StubShop();
        service = start("agent.security.allowed-origins=" + shop.getUrl(), "agent.anticipate=true");
        shop.serviceUrl = service.anonymous().url();
    }

    @AfterAll
    static void stopShopAndBrowser() {
        if (browser != null) {
            browser.close();
            shop.close();
            service.close();
        }
    }

    @BeforeEach
    void openPage() {
        shop.tokenSupplier = () -> issuer.token("customer-1", "");
        shop.tokenStatus = 200;
        shop.tokenResponses.clear();
        browser.openPage(shop.getUrl(), PHONE_WIDTH);
        network.install();
    }

    @AfterEach
    void assertNoPolicyViolationOrScriptError() {
        assertThat(browser.driver().manage().logs().get("browser").getAll())
                .extracting(entry -> entry.getMessage())
                .noneMatch(message -> message.matches("(?s).*(Content Security Policy|Trusted|Uncaught).*"));
    }

    @Test
    void answersWithCardAndFetchesTokenOnlyWhenNeeded() {
        assertThat(shop.tokenResponses).isEmpty();

        assertThat(askAboutShippedTicket()).endsWith("T-1043 Found status shipped due 2027-01-09 " + SHIPPED);
        askAboutShippedTicket();

        assertThat(shop.tokenResponses).hasSize(1);
        assertThat(browser.find(".announcement").getDomProperty("textContent")).isEqualTo(SHIPPED);
    }

    @Test
    void renewsTokenThatExpiresInMidConversation() {
        // Spring allows 60 seconds of clock skew, so this token is accepted for 6 seconds.
        shop.tokenSupplier = () -> issuer.token(
                "JWT",
                claims -> claims.claim("exp", Instant.now().minusSeconds(54).getEpochSecond()));
        askAboutShippedTicket();
        Client expiringClient = service.anonymous().withToken(shop.tokenResponses.getFirst());
        await().pollInterval(Duration.ofMillis(200))
                .until(() -> expiringClient.post("{}").status() == 401);
        shop.tokenSupplier = () -> Json.write(Map.of("token", issuer.token("customer-1", "")));

        assertThat(ask("Is it still?", SHIPPED)).contains("2027-01-09", SHIPPED);

        assertThat(shop.tokenResponses).hasSize(2);
        List<String> conversations = network.getSentValues("conversation");
        assertThat(conversations).hasSize(3);
        assertThat(conversations.get(2)).isNotEmpty().isEqualTo(conversations.get(1));
    }

    @Test
    void retriesOnlyOnceWithRejectedToken() {
        shop.tokenSupplier = () -> issuer.token("JWT", claims -> claims.audience("another-service"));

        assertThat(browser.ask("T-1043")).contains("Please sign in");
        assertThat(shop.tokenResponses).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({"401, Please sign in", "200, Please sign in", "503, cannot be verified"})
    void explainsTokenEndpointFailure(int status, String expected) {
        shop.tokenStatus = status;
        shop.tokenSupplier = () -> "<h1>Sign in</h1>";

        assertThat(browser.ask("T-1043")).contains(expected);
        assertThat(network.getRequests()).isEmpty();
    }

    @Test
    void restoresConversationAndDraftOnNextPage() {
        askAboutShippedTicket();
        browser.find("textarea").sendKeys("Is it still?");
        String transcript = browser.getText(".turns");

        browser.driver().get(shop.getUrl() + "/cart");
        browser.waitForText(".turns", transcript);
        model.enqueue(textResponse(SHIPPED));
        browser.find("textarea").sendKeys(Keys.ENTER);

        assertThat(browser.waitForCompletedTurn()).contains("Is it still?", "2027-01-09");
        browser.driver().navigate().back();
        browser.waitForText(LAST_TURN, "Is it still?");
    }

    @Test
    void discardsSavedConversationOfAnotherUser() {
        askAboutShippedTicket();
        shop.tokenSupplier = () -> issuer.token("customer-2", "");

        reload();

        assertThat(browser.findAll("article")).isEmpty();
        assertThat(getSessionStorage()).doesNotContain("T-1043");
    }

    @Test
    void discardsTurnsWhenRenewedTokenIsAnotherUsers() {
        askAboutShippedTicket();
        shop.tokenSupplier = () -> issuer.token("customer-2", "");

        askAndPause("And mine?");
        network.reply(401, "{}");

        assertThat(browser.waitForCompletedTurn()).contains("And mine?", "starts a new one");
        assertThat(browser.getText(".turns") + getSessionStorage()).doesNotContain("T-1043");
    }

    @Test
    void hidesSavedConversationDuringTokenOutageAndDiscardsItAfterSignOut() {
        askAboutShippedTicket();
        assertThat(getSessionStorage()).doesNotContain(shop.tokenResponses.getFirst());

        shop.tokenStatus = 503;
        reload();
        assertThat(browser.findAll("article")).isEmpty();
        assertThat(getSessionStorage()).contains("T-1043");

        shop.tokenStatus = 401;
        reload();
        assertThat(getSessionStorage()).doesNotContain("T-1043");
    }

    @Test
    void sendsPageContextTruncatedToItsLimit() {
        setAttribute("context", "Ticket T-1043 " + "x".repeat(300));

        assertThat(ask("Where is this?", SHIPPED)).contains("2027-01-09");
        assertThat(network.getSentValues("context").getFirst()).hasSize(200);
    }

    @Test
    void asksSuggestionAndRowWithoutChangingDraft() {
        browser.find("textarea").sendKeys("Mine");
        model.enqueue(textResponse("You have two."), textResponse("T-1042 is paid."));

        browser.click(".suggestions button");
        assertThat(browser.waitForCompletedTurn()).containsSubsequence("my tickets", "2 found", "T-1043", "T-1042");
        new Actions(browser.driver())
                .click(browser.find(".rows li:nth-child(2) dd"))
                .perform();

        assertThat(browser.waitForCompletedTurn())
                .startsWith("Where is T-1042?")
                .endsWith("T-1042 is paid.");
        assertThat(browser.getDraft()).isEqualTo("Mine");
    }

    @Test
    void collapsesRepeatedLookup() {
        askAboutShippedTicket();
        assertThat(ask("Is it still?", SHIPPED)).contains("T-1043 Found").doesNotContain("Checked again");

        assertThat(ask("And my tickets?", "You have two."))
                .contains("Checked again: T-1043")
                .doesNotContain("2027-01-09");
        browser.click(LAST_TURN + " summary");
        assertThat(browser.getText(LAST_TURN)).contains("2027-01-09");
    }

    @Test
    void showsRecordsDuringModelOutage() {
        model.enqueue(serverError(), serverError());

        assertThat(browser.ask("Where is T-1043?"))
                .contains("shipped", "2027-01-09", "cannot answer right now")
                .doesNotContain("trace_id");
        setAttribute("diagnostics", "");
        assertThat(browser.getText(".diagnostics")).contains("lookup_ticket", "model_unavailable", "trace_id");
    }

    @Test
    void hidesRecordsAfterRefusal() {
        model.enqueue(refusalResponse());

        assertThat(browser.ask("Where is T-1043?")).contains("cannot help").doesNotContain("shipped");
    }

    @Test
    void rendersDeltasAndDiscardsThemAtReset() {
        askAndPause("?");
        network.send("delta", "{\"text\": \"One. \"}");
        network.send("delta", "{\"text\": \"Two.\"}");
        browser.waitForText(".answer", "One. Two.");

        network.send("reset", "{}");
        network.send("delta", "{\"text\": \"Three.\"}");

        waitUntil(() -> assertThat(browser.getText(".answer")).isEqualTo("Three."));
    }

    @Test
    void rendersEmptyListsLongListsAndNestedValues() {
        askAndPause("?");
        network.send("lookup", """
                {"tool": "list_parcels", "arguments": {}, "result": {"found": true, "more": true, "rows": [
                  {"id": "P-7", "insured": false, "weight": 0, "note": null, "tags": ["fragile", "gift"], "claims": [],
                   "to": {"constructor": "Acme"}, "items": [{"sku": "K-1", "status": "packed"}]}]}}""");
        network.send("lookup", """
                {"tool": "find_parts", "arguments": {"search": "cat"}, "result": {"found": false, "rows": []}}""");
        network.send("lookup", """
                {"tool": "lookup_part", "arguments": {"id": "K-2"}, "result": {"error": "lookup_unavailable"}}""");

        browser.waitForText(LAST_TURN, "cat None found K-2 Lookup failed");
        assertThat(browser.getText(".card"))
                .isEqualToIgnoringCase(
                        "list parcels First 1 P-7 insured No weight 0 note – tags fragile gift claims None"
                                + " to constructor Acme items sku K-1 status packed There are more than are shown here.");
        setLanguage("zh-CN");
        assertThat(browser.getText(".card")).contains("否", "状态 已打包", "还有更多");
    }

    @Test
    void showsMarkupAsTextAndLinksOnlyHttps() {
        String markup = "<img src=x><b>bold</b>";
        var result = Map.of("found", true, markup, markup, "a", "http://shop.example/a", "b", "https://shop.example/b");
        askAndPause(markup);

        network.send("lookup", Json.write(Map.of("tool", markup, "arguments", Map.of(), "result", result)));
        network.send("lookup", HELP_SEARCH);
        network.send("delta", Json.write(Map.of("text", markup + " http://shop.example/c 见https://shop.example/d。")));

        browser.waitForText(".answer", markup);
        assertThat(Stream.of(".question", ".card h3", ".card dl"))
                .allSatisfy(selector -> assertThat(browser.getText(selector)).contains(markup));
        assertThat(browser.findAll("img, b")).isEmpty();
        assertThat(browser.findAll("a"))
                .extracting(link -> link.getDomAttribute("href"))
                .containsExactly("https://shop.example/b", "https://shop.example/d", "https://shop.example/returns");
        browser.click(".help summary");
        assertThat(browser.getText(".help")).isEqualTo("Returns › Cost Script Only text.");
    }

    @Test
    void sendsFeedbackAndReportsItsFailure() {
        askAboutShippedTicket();
        pauseRequest(() -> browser.click(".unhelpful"));
        network.disconnect();
        browser.waitForText(".notice", "cannot be reached");
        assertThat(browser.findAll("[aria-pressed=true]")).isEmpty();

        browser.click(".unhelpful");

        browser.waitForText(".feedback", "Thank you");
        assertThat(browser.find("[aria-pressed=true]").getAccessibleName()).isEqualTo("This was not helpful");
        assertThat(service.scrapeMetrics()).contains("agent_feedback_total{helpful=\"false\"} 1");
    }

    @Test
    void offersHandoffOnlyWithAttributeAndRetriesAfterFailure() {
        askAboutShippedTicket();
        assertThat(browser.find(".handoff").isDisplayed()).isFalse();
        setAttribute("handoff", "");
        browser.click(".handoff");
        assertThat(browser.getText(".hint")).contains("will be sent to our team");

        askAndPause("It is broken");
        network.reply(503, "{\"status\": 503, \"code\": \"handoff_unavailable\"}");
        assertThat(browser.waitForCompletedTurn()).contains("Our team cannot be reached");
        pauseRequest(() -> browser.click(".send"));
        network.reply(200, createAnswer("escalate", "Sent."));

        assertThat(browser.waitForCompletedTurn()).isEqualTo("It is broken Sent.");
        assertThat(network.getSentValues("path")).containsExactly("/v1/answers", "/v1/handoff", "/v1/handoff");
        assertThat(network.getSentValues("conversation").getLast()).isNotEmpty();
        assertThat(browser.getText(".hint")).isEmpty();
    }

    @Test
    void deletesCurrentAndEarlierConversations() {
        askAboutShippedTicket();
        browser.click(".new");
        askAboutShippedTicket();
        assertThat(browser.findAll("article")).hasSize(1);
        assertThat(network.getSentValues("conversation")).containsExactly("", "");
        reload();
        assertThat(browser.find(".delete").getAccessibleName()).isEqualTo("Delete 2 conversations");

        browser.click(".delete");

        browser.waitForText(".notice", "2 conversations deleted.");
        assertThat(model.deletedIds)
                .contains(model.request(0).responseId(), model.request(1).responseId());
        reload();
        assertThat(browser.findAll("article, .delete:not([hidden])")).isEmpty();
    }

    @Test
    void reportsConversationThatServiceNoLongerRecognizes() {
        askAndPause("Hello");
        network.send("answer", createAnswer("answered", "Hi."));
        browser.waitUntilIdle();
        assertThat(browser.ask("T-1043")).contains("no longer knows this conversation");
        askAboutShippedTicket();

        browser.click(".delete");

        browser.waitForText(".notice", "1 conversation deleted. 1 conversation could not be deleted");
    }

    @Test
    void blocksQuestionsDuringDeletionAndAllowsRetry() {
        askAboutShippedTicket();
        pauseRequest(() -> browser.click(".delete"));
        browser.submit("T-1042");
        assertThat(browser.getText(".notice")).isEqualTo("Deleting…");
        assertThat(network.getRequests()).hasSize(2);

        network.disconnect();
        browser.waitForText(".notice", "not deleted yet");
        assertThat(browser.findAll("article")).hasSize(1);
        browser.click(".delete");

        browser.waitForText(".notice", "1 conversation deleted.");
        assertThat(browser.getDraft()).isEqualTo("T-1042");
    }

    @Test
    void showsStoppedAnswerButExcludesItFromConversation() {
        askAboutShippedTicket();
        askAndPause("Where is T-1042?");
        network.send("delta", "{\"text\": \"It is paid.\"}");
        browser.waitForText(LAST_TURN, "It is paid.");

        browser.click(".stop");

        assertThat(browser.waitForCompletedTurn()).contains("It is paid.", "does not count", "from “Where is T-1043?”");
        assertThat(getFocusedElement()).isEqualTo(browser.find("textarea"));
        assertThat(ask("Is it still?", SHIPPED)).contains("T-1043 Found");
    }

    @Test
    void treatsReloadDuringAnswerAsStop() {
        askAndPause("Where is T-1043?");
        network.send("delta", "{\"text\": \"It has shipped.\"}");
        browser.waitForText(".answer", "It has shipped.");

        reload();

        assertThat(browser.getText(LAST_TURN)).contains("It has shipped.", "does not count");
    }

    @Test
    void answersOnceAfterDoubleClick() {
        model.enqueue(textResponse(SHIPPED));
        browser.pasteQuestion("T-1043");

        pauseRequest(() ->
                new Actions(browser.driver()).doubleClick(browser.find(".send")).perform());
        network.release();

        assertThat(browser.waitForCompletedTurn()).contains(SHIPPED);
        assertThat(network.getRequests()).hasSize(1);
    }

    @Test
    void showsLengthAndEnforcesLimit() {
        browser.pasteQuestion("盒".repeat(100));
        assertThat(browser.getText(".length")).isEmpty();
        browser.submit("📦".repeat(2001));
        assertThat(browser.getText(".length")).isEqualTo("Too long to send: 2001 / 2000 characters");
        assertThat(browser.findAll("article")).isEmpty();

        assertThat(ask("📦".repeat(2000), "Hello.")).endsWith("Hello.");
    }

    @Test
    void doesNotSendWhileInputMethodIsComposing() {
        browser.find("textarea").sendKeys("dingdan");

        browser.driver()
                .executeScript(
                        "arguments[0].dispatchEvent(new KeyboardEvent('keydown', {key: 'Enter', isComposing: true}))",
                        browser.find("textarea"));

        assertThat(browser.findAll("article")).isEmpty();
    }

    @Test
    void keepsFailedQuestionAndTranslatesItsError() {
        askAndPause("T-1043");
        network.disconnect();

        assertThat(browser.waitForCompletedTurn()).contains("cannot be reached");
        assertThat(browser.getDraft()).isEqualTo("T-1043");
        setLanguage("zh-CN");
        assertThat(browser.getText(".error")).contains("连不上服务");
    }

    @Test
    void doesNotBlameQuestionWhenHandoffIsNotConfigured() {
        setAttribute("handoff", "");
        browser.click(".handoff");

        assertThat(browser.ask("")).contains("I would like to talk to a person.", "cannot answer right now");
    }

    @Test
    void reportsErrorThatIsNotJson() {
        setAttribute("diagnostics", "");
        askAndPause("T-1043");
        network.reply(502, "<h1>Bad Gateway</h1>");

        assertThat(browser.waitForCompletedTurn()).contains("cannot answer right now", "HTTP 502");
    }

    @Test
    void hasChineseForEveryMessageAndErrorCode() {
        List<?> texts = (List<?>) browser.driver()
                .executeScript(
                        """
                const [baseUrl, codes] = arguments;
                return Promise.all([import(baseUrl + 'messages.js'), import(baseUrl + 'messages-en.js')])
                  .then(([{Messages}, {default: {tools, fields, values, errors, ...english}}]) => {
                    const chinese = new Messages('zh', null);
                    return [
                      ...Object.keys(english).map(key => chinese.format(key)),
                      ...Object.keys(errors).map(code => chinese.find('errors', code) ?? code),
                      ...codes.map(code => chinese.formatProblem({code})),
                    ];
                  });""",
                        shop.serviceUrl + "/widget/",
                        Stream.of(ErrorCode.values()).map(ErrorCode::label).toList());

        assertThat(texts)
                .isNotEmpty()
                .allSatisfy(text -> assertThat(text.toString()).containsPattern("\\p{IsHan}"));
    }

    @Test
    void appliesMessagesAndThemeOfPage() {
        setAttribute("messages", "{\"title\": \"Ada\", \"fields\": {\"due\": \"Arrives\"}}");
        browser.driver().executeScript("document.body.style.setProperty('--lookup-agent-accent', 'rgb(90, 0, 120)')");

        assertThat(askAboutShippedTicket()).contains("Arrives 2027-01-09");
        assertThat(browser.getText(".heading")).startsWith("Ada Automated answers");
        assertThat(browser.find(".question").getCssValue("background-color")).contains("90, 0, 120");
    }

    @ParameterizedTest
    @CsvSource({PHONE_WIDTH + ", true", DESKTOP_WIDTH + ", false"})
    void operatesLauncherByKeyboard(int width, boolean isModal) {
        browser.openPage(shop.getUrl(), width);
        setAttribute("launcher", "");
        browser.assertAccessible();
        model.enqueue(textResponse(SHIPPED));

        new Actions(browser.driver())
                .sendKeys(Keys.TAB, Keys.ENTER, "T-1043", Keys.ENTER)
                .perform();

        assertThat(browser.waitForCompletedTurn()).contains(SHIPPED);
        assertThat(browser.findAll("dialog:modal")).hasSize(isModal ? 1 : 0);
        browser.assertAccessible();
        new Actions(browser.driver()).sendKeys(Keys.ESCAPE).perform();
        assertThat(browser.find(".panel").isDisplayed()).isFalse();
        assertThat(getFocusedElement()).isEqualTo(browser.find(".launcher"));
    }

    @Test
    void opensAndAsksFromPageScript() {
        setAttribute("launcher", "");
        model.enqueue(textResponse(SHIPPED));

        Object eventAnswer = browser.driver().executeScript("""
                document.querySelector('lookup-agent').ask('T-1043');
                return new Promise(resolve => document.addEventListener('lookup-agent-answer', event => resolve(event.detail.answer)));""");

        assertThat(eventAnswer).isEqualTo(SHIPPED);
        assertThat(browser.getText(".answer")).isEqualTo(SHIPPED);
    }

    @ParameterizedTest
    @CsvSource({"en, light", "zh, dark"})
    void hasNoAccessibilityViolationAndFitsPhone(String language, String colorScheme) {
        browser.setColorScheme(colorScheme);
        setLanguage(language);
        setAttribute("handoff", "");
        setAttribute("diagnostics", "");
        // axe-core checks the contrast only of text that is not scrolled out of view.
        browser.driver().executeScript("document.querySelector('lookup-agent').style.height = 'auto'");
        browser.assertAccessible();

        askAboutShippedTicket();
        ask("And my tickets?", "You have two.");
        askAndPause("?");
        network.disconnect();
        browser.waitUntilIdle();
        askAndPause("Returns?");
        network.send("lookup", HELP_SEARCH);
        browser.waitForText(LAST_TURN, "Returns › Cost");
        browser.click(".handoff");

        browser.assertAccessible();
        assertThat(browser.findAll("a, textarea, summary, button"))
                .filteredOn(WebElement::isDisplayed)
                .hasSize(15)
                .allSatisfy(target -> {
                    Rectangle bounds = target.getRect();
                    assertThat(Math.min(bounds.width, bounds.height)).isGreaterThanOrEqualTo(44);
                    assertThat(bounds.x + bounds.width).isLessThanOrEqualTo(PHONE_WIDTH);
                });
    }

    private static String askAboutShippedTicket() {
        return ask("Where is T-1043?", SHIPPED);
    }

    private static String ask(String question, String modelAnswer) {
        model.enqueue(textResponse(modelAnswer));
        return browser.ask(question);
    }

    private static void askAndPause(String question) {
        pauseRequest(() -> browser.submit(question));
    }

    private static void pauseRequest(Runnable action) {
        network.pauseNextRequest();
        action.run();
        waitUntil(() -> assertThat(network.isWaitingForRequest()).isFalse());
    }

    /** The service cannot decrypt this answer's conversation token. */
    private static String createAnswer(String outcome, String text) {
        return Json.write(Map.of("outcome", outcome, "answer", text, "lookups", List.of(), "conversation", "old"));
    }

    private static void reload() {
        browser.reload();
        network.install();
    }

    private static void setAttribute(String name, String value) {
        browser.driver()
                .executeScript("document.querySelector('lookup-agent').setAttribute(...arguments)", name, value);
    }

    private static void setLanguage(String language) {
        browser.driver().executeScript("document.documentElement.lang = arguments[0]", language);
    }

    private static Object getFocusedElement() {
        return browser.driver().executeScript("return document.querySelector('lookup-agent').shadowRoot.activeElement");
    }

    private static String getSessionStorage() {
        return String.valueOf(browser.driver().executeScript("return JSON.stringify(sessionStorage)"));
    }
}
