package com.example.lookupagent.extension.widget;

import static org.assertj.core.api.Assertions.assertThat;

import com.deque.html.axecore.results.Results;
import com.deque.html.axecore.selenium.AxeBuilder;
import com.example.lookupagent.support.ExternalPrograms;
import java.io.File;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.SearchContext;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** Headless Chromium on a page that has the widget. Selectors apply inside the widget's shadow root. */
public record WidgetBrowser(ChromeDriver driver) implements AutoCloseable {
    public static final String LAST_TURN = "article:last-child";
    public static final int PHONE_WIDTH = 390;
    public static final int DESKTOP_WIDTH = 1280;

    /** With no browser the test is skipped, except in CI. */
    public static WidgetBrowser start(Class<?> testClass) {
        File chromium = ExternalPrograms.require(testClass, "chromium", "chromium-browser", "google-chrome");
        File driver = ExternalPrograms.require(testClass, "chromedriver");
        var options = new ChromeOptions()
                .setBinary(chromium)
                .addArguments(
                        "--headless",
                        "--lang=en",
                        "--accept-lang=en",
                        "--disable-gpu",
                        "--disable-quic",
                        "--disable-background-networking",
                        "--disable-component-update");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        return new WidgetBrowser(new ChromeDriver(
                new ChromeDriverService.Builder().usingDriverExecutable(driver).build(), options));
    }

    /** Opens the page in a new tab, which has an empty session storage, and closes the previous tab. */
    public void openPage(String url, int width) {
        String previousTab = driver.getWindowHandle();
        String newTab = driver.switchTo().newWindow(WindowType.TAB).getWindowHandle();
        driver.switchTo().window(previousTab).close();
        driver.switchTo().window(newTab);
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 844, "deviceScaleFactor", 1, "mobile", false));
        driver.get(url);
        waitUntilIdle();
    }

    public void reload() {
        driver.navigate().refresh();
        waitUntilIdle();
    }

    public void setColorScheme(String scheme) {
        driver.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
    }

    public String ask(String question) {
        submit(question);
        return waitForCompletedTurn();
    }

    public void submit(String question) {
        pasteQuestion(question);
        find("textarea").sendKeys(Keys.ENTER);
    }

    /** Simulates a paste, because the driver cannot type an emoji. */
    public void pasteQuestion(String text) {
        driver.executeScript(
                "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('input'))",
                find("textarea"),
                text);
    }

    public String getDraft() {
        return find("textarea").getDomProperty("value");
    }

    public String waitForCompletedTurn() {
        waitUntilIdle();
        return getText(LAST_TURN);
    }

    public void waitUntilIdle() {
        waitUntil(() -> assertThat(findAll(".new[aria-disabled=false]")).isNotEmpty());
    }

    public void waitForText(String selector, String expected) {
        waitUntil(() -> assertThat(getText(selector)).contains(expected));
    }

    public void click(String selector) {
        find(selector).click();
    }

    /** Returns the element's visible text, on one line. */
    public String getText(String selector) {
        return find(selector).getText().replaceAll("\\s+", " ");
    }

    public WebElement find(String selector) {
        return getShadowRoot().findElement(By.cssSelector(selector));
    }

    public List<WebElement> findAll(String selector) {
        return getShadowRoot().findElements(By.cssSelector(selector));
    }

    public WebElement findInPage(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    /** Runs all of axe-core's default rules on the whole page. */
    public void assertAccessible() {
        // Legacy mode analyzes the page without opening a second window.
        Results results = new AxeBuilder().setLegacyMode().analyze(driver);
        assertThat(results.isErrored()).as(results.getErrorMessage()).isFalse();
        assertThat(results.getPasses()).extracting(rule -> rule.getId()).contains("color-contrast", "button-name");
        assertThat(results.getViolations())
                .extracting(rule -> rule.getId() + " " + rule.getNodes())
                .isEmpty();
    }

    public static void waitUntil(ThrowingRunnable assertion) {
        Awaitility.await()
                .atMost(Duration.ofSeconds(30))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .ignoreExceptions()
                .untilAsserted(assertion);
    }

    private SearchContext getShadowRoot() {
        return findInPage("lookup-agent").getShadowRoot();
    }

    @Override
    public void close() {
        driver.quit();
    }
}
