package com.example.lookupagent.extension.hardening;

import java.util.List;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.connector.Response;
import org.apache.catalina.startup.Tomcat;
import org.springframework.boot.tomcat.TomcatConnectorCustomizer;
import org.springframework.boot.tomcat.TomcatContextCustomizer;
import org.springframework.boot.tomcat.TomcatProtocolHandlerCustomizer;
import org.springframework.boot.tomcat.TomcatServerCustomizer;
import org.springframework.boot.tomcat.TomcatWebServer;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.stereotype.Component;

/**
 * Spring Boot's Tomcat with smaller buffers. A request holds them until its answer is complete, and with the default sizes
 * 2,000 requests fill a 512 MiB heap. Every {@code server.*} property works as usual, and this class can be deleted.
 */
@Component
class SmallBufferTomcatFactory extends TomcatServletWebServerFactory {
    private static final int BUFFER_BYTES = 2048;

    /** Spring Boot passes these beans only to its own factory. */
    SmallBufferTomcatFactory(
            List<TomcatConnectorCustomizer> connectorCustomizers,
            List<TomcatContextCustomizer> contextCustomizers,
            List<TomcatProtocolHandlerCustomizer<?>> protocolCustomizers,
            List<TomcatServerCustomizer> serverCustomizers) {
        setConnectorCustomizers(connectorCustomizers);
        setContextCustomizers(contextCustomizers);
        setProtocolHandlerCustomizers(protocolCustomizers);
        setServerCustomizers(serverCustomizers);
    }

    @Override
    protected TomcatWebServer getTomcatWebServer(Tomcat tomcat) {
        // Tomcat has no property for a response's buffers, which take 24 KiB.
        var connector = new Connector(getProtocol()) {
            @Override
            public Response createResponse(org.apache.coyote.Response response) {
                return new Response(response, BUFFER_BYTES);
            }
        };
        connector.setThrowOnFailure(true);
        connector.setProperty("socket.appReadBufSize", Integer.toString(BUFFER_BYTES));
        connector.setProperty("socket.appWriteBufSize", Integer.toString(BUFFER_BYTES));
        connector.setProperty("maxTrailerSize", "512");
        customizeConnector(connector);
        tomcat.getService().removeConnector(tomcat.getConnector());
        tomcat.setConnector(connector);
        return super.getTomcatWebServer(tomcat);
    }
}
