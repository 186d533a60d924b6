package com.example.lookupagent.extension.widget;

import com.example.lookupagent.support.LoopbackServer;
import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/** A storefront on its own origin, with a token endpoint and a page whose policy allows only what the widget needs. */
final class StubShop implements AutoCloseable {
    private static final String POLICY = "default-src 'none'; script-src {service}; connect-src 'self' {service};"
            + " require-trusted-types-for 'script'; base-uri 'none'; form-action 'none'";

    private static final String PAGE = """
            <!doctype html>
            <html lang="en">
            <head>
              <meta charset="utf-8">
              <meta name="viewport" content="width=device-width">
              <meta name="color-scheme" content="light dark">
              <title>Shop</title>
              <script type="module" src="{service}/widget/lookup-agent.js"></script>
            </head>
            <body>
              <main>
                <h1>Shop</h1>
                <lookup-agent token-url="/token" suggestions="Show my tickets | Where is T-1043?"></lookup-agent>
              </main>
            </body>
            </html>
            """;

    final List<String> tokenResponses = new CopyOnWriteArrayList<>();
    volatile Supplier<String> tokenSupplier;
    volatile int tokenStatus = 200;
    volatile String serviceUrl;

    private final LoopbackServer server = new LoopbackServer(this::handleRequest);

    String getUrl() {
        return server.url();
    }

    private void handleRequest(HttpExchange exchange) throws IOException {
        if (!exchange.getRequestURI().getPath().equals("/token")) {
            exchange.getResponseHeaders().set("Content-Security-Policy", POLICY.replace("{service}", serviceUrl));
            LoopbackServer.send(exchange, "text/html", PAGE.replace("{service}", serviceUrl));
        } else if (tokenStatus == 200) {
            String body = tokenSupplier.get();
            tokenResponses.add(body);
            LoopbackServer.send(exchange, "text/plain", body);
        } else {
            exchange.sendResponseHeaders(tokenStatus, -1);
            exchange.close();
        }
    }

    @Override
    public void close() {
        server.close();
    }
}
