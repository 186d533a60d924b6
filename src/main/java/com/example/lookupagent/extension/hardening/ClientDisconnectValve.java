package com.example.lookupagent.extension.hardening;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.ServletException;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ValveBase;
import org.apache.coyote.ActionCode;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.stereotype.Component;

/**
 * Completes an asynchronous request within a second of a client disconnect, which cancels its question. It polls the
 * socket, because a read detects the disconnect immediately and a write only later.
 */
@Component
class ClientDisconnectValve extends ValveBase
        implements WebServerFactoryCustomizer<TomcatServletWebServerFactory>, AutoCloseable {

    /** The status that nginx logs when the client disconnects. */
    private static final int CLIENT_CLOSED_REQUEST = 499;

    private static final long POLL_INTERVAL_MILLIS = 400;

    /** Tomcat reports the end of the input as one available byte. More than that is the client's next request. */
    private static final int AVAILABLE_AT_END_OF_INPUT = 1;

    private final Set<RequestMonitor> monitors = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService poller =
            Executors.newSingleThreadScheduledExecutor(new CustomizableThreadFactory("disconnect-poller-"));

    @SuppressWarnings("FutureReturnValueIgnored") // It runs until close().
    ClientDisconnectValve() {
        super(/* asyncSupported= */ true);
        poller.scheduleWithFixedDelay(
                () -> monitors.forEach(RequestMonitor::poll),
                POLL_INTERVAL_MILLIS,
                POLL_INTERVAL_MILLIS,
                TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() {
        poller.shutdownNow();
    }

    @Override
    public void customize(TomcatServletWebServerFactory factory) {
        // A valve can belong to only one server, and the management server has no asynchronous requests.
        if (getContainer() == null) {
            factory.addEngineValves(this);
        }
    }

    @Override
    public void invoke(Request request, Response response) throws IOException, ServletException {
        getNext().invoke(request, response);
        if (request.isAsyncStarted()) {
            var monitor = new RequestMonitor(request);
            monitors.add(monitor);
            monitor.asyncContext.addListener(monitor);
        }
    }

    private final class RequestMonitor implements AsyncListener {
        private final Request request;
        private final AsyncContext asyncContext;

        private boolean wasPolled;

        RequestMonitor(Request request) {
            this.request = request;
            this.asyncContext = request.getAsyncContext();
        }

        /** Calls complete() outside this object's lock, because Tomcat holds its own lock while it calls the listener. */
        void poll() {
            try {
                if (detectDisconnect()) {
                    asyncContext.complete();
                }
            } catch (RuntimeException e) {
                // Tomcat is already completing the request.
            }
        }

        /** Skips the first poll, so that a fast answer still reaches a client that half-closes its connection. */
        private synchronized boolean detectDisconnect() {
            if (!wasPolled || !monitors.contains(this) || !request.isAsyncStarted()) {
                wasPolled = true;
                return false;
            }
            request.getCoyoteRequest().action(ActionCode.AVAILABLE, true); // Reads the socket, without blocking.
            boolean isDisconnected = request.getCoyoteRequest().getAvailable() == AVAILABLE_AT_END_OF_INPUT;
            if (isDisconnected) {
                request.getResponse().setStatus(CLIENT_CLOSED_REQUEST);
            }
            return isDisconnected;
        }

        /** After this, Tomcat may recycle the same objects for another request. */
        @Override
        public synchronized void onComplete(AsyncEvent event) {
            monitors.remove(this);
        }

        @Override
        public void onTimeout(AsyncEvent event) {}

        @Override
        public void onError(AsyncEvent event) {}

        @Override
        public void onStartAsync(AsyncEvent event) {
            onComplete(event); // A stream starts, and gets its own monitor.
        }
    }
}
