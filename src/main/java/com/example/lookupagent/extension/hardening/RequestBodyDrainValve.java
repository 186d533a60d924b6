package com.example.lookupagent.extension.hardening;

import jakarta.servlet.ServletException;
import java.io.IOException;
import java.util.concurrent.Semaphore;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ValveBase;
import org.apache.coyote.ActionCode;
import org.springframework.boot.tomcat.autoconfigure.TomcatServerProperties;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.stereotype.Component;

/**
 * Limits how many bodies of rejected requests are drained at once, and closes the connections of the others. Tomcat drains
 * an unread body so that the client can read the response, which lets an unauthenticated client hold a thread and its buffers.
 */
@Component
class RequestBodyDrainValve extends ValveBase implements WebServerFactoryCustomizer<TomcatServletWebServerFactory> {
    private static final int MAX_CONCURRENT_DRAINS = 32;

    private final Semaphore drainPermits = new Semaphore(MAX_CONCURRENT_DRAINS);
    private final long maxBytes;

    RequestBodyDrainValve(TomcatServerProperties properties) {
        super(/* asyncSupported= */ true);
        long maxSwallowBytes = properties.getMaxSwallowSize().toBytes();
        maxBytes = maxSwallowBytes < 0 ? Long.MAX_VALUE : maxSwallowBytes;
    }

    @Override
    public void customize(TomcatServletWebServerFactory factory) {
        // A valve can belong to only one server, and the management server receives no request bodies.
        if (getContainer() == null) {
            factory.addEngineValves(this);
        }
    }

    @Override
    public void invoke(Request request, Response response) throws IOException, ServletException {
        getNext().invoke(request, response);
        if (request.isAsync() || request.isFinished()) {
            return;
        }
        if (drainPermits.tryAcquire()) {
            try {
                response.flushBuffer();
                drainBody(request.getCoyoteRequest());
            } catch (IOException e) {
                // The client disconnected, or the read timed out.
            } finally {
                drainPermits.release();
            }
        }
        if (!request.isFinished()) {
            request.getCoyoteRequest().action(ActionCode.DISABLE_SWALLOW_INPUT, null);
        }
    }

    /** Reads from the Coyote request, because Tomcat closes the servlet input stream together with the response. */
    private void drainBody(org.apache.coyote.Request request) throws IOException {
        var discardBuffer = new org.apache.catalina.connector.InputBuffer(request);
        long deadlineNanos = System.nanoTime() + RequestBodyLimitFilter.READ_TIMEOUT.toNanos();
        while (!request.isFinished() && request.getBytesRead() < maxBytes && System.nanoTime() - deadlineNanos < 0) {
            if (request.doRead(discardBuffer) < 0) {
                return;
            }
        }
    }
}
