package com.example.lookupagent.extension.widget;

import com.example.lookupagent.text.Json;
import java.util.List;
import org.openqa.selenium.JavascriptExecutor;
import tools.jackson.databind.JsonNode;

/** Intercepts the page's POST requests until the next reload. A request is forwarded unless it is paused. */
record PageNetwork(JavascriptExecutor browser) {
    void install() {
        browser.executeScript("""
                const originalFetch = window.fetch;
                window.network = {sent: [], isPaused: false};
                window.fetch = (path, options) => {
                  if (options?.method !== 'POST') return originalFetch(path, options);
                  network.sent.push(JSON.stringify({path: path.pathname, ...JSON.parse(options.body)}));
                  if (!network.isPaused) return originalFetch(path, options);
                  network.isPaused = false;
                  return new Promise((resolve, reject) => {
                    let stream;
                    const response = new Response(new ReadableStream({start: controller => stream = controller}));
                    network.release = () => resolve(originalFetch(path, options));
                    network.reply = (status, body) => resolve(new Response(body, {status}));
                    network.send = text => {
                      stream.enqueue(new TextEncoder().encode(text));
                      resolve(response);
                    };
                    network.disconnect = (error = new TypeError()) => {
                      stream.error(error);
                      reject(error);
                    };
                    options.signal?.addEventListener('abort', () => network.disconnect(options.signal.reason));
                  });
                };
                """);
    }

    /** The next request waits for one of the methods below. */
    void pauseNextRequest() {
        browser.executeScript("network.isPaused = true");
    }

    void release() {
        browser.executeScript("network.release()");
    }

    void reply(int status, String body) {
        browser.executeScript("network.reply(...arguments)", status, body);
    }

    void send(String event, String json) {
        browser.executeScript(
                "network.send(arguments[0])", "event: " + event + "\ndata: " + Json.MAPPER.readTree(json) + "\n\n");
    }

    void disconnect() {
        browser.executeScript("network.disconnect()");
    }

    /** Returns the JSON body of each request so far, with its path in the field {@code path}. */
    List<JsonNode> getRequests() {
        return ((List<?>) browser.executeScript("return network.sent"))
                .stream().map(request -> Json.parse(request.toString())).toList();
    }

    /** Returns a field of each request so far, or an empty string where it is absent. */
    List<String> getSentValues(String field) {
        return getRequests().stream()
                .map(request -> request.path(field).asString(""))
                .toList();
    }

    /** The widget may first fetch a token, so the paused request is not sent immediately. */
    boolean isWaitingForRequest() {
        return Boolean.TRUE.equals(browser.executeScript("return network.isPaused"));
    }
}
