package com.example.lookupagent.api;

import com.example.lookupagent.error.ProblemException;
import java.io.IOException;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ErrorReportValve;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** Sends a problem response for a request that never reaches a controller, such as one with an invalid path or large headers. */
@Component
class TomcatErrorReportCustomizer implements WebServerFactoryCustomizer<TomcatServletWebServerFactory> {
    private final ObjectProvider<ApiExceptionHandler> exceptionHandler;
    private final ObjectProvider<JsonMapper> jsonMapper;

    /** The dependencies are resolved lazily, because the web server is created before the other beans. */
    TomcatErrorReportCustomizer(
            ObjectProvider<ApiExceptionHandler> exceptionHandler, ObjectProvider<JsonMapper> jsonMapper) {
        this.exceptionHandler = exceptionHandler;
        this.jsonMapper = jsonMapper;
    }

    @Override
    public void customize(TomcatServletWebServerFactory factory) {
        factory.addContextCustomizers(
                context -> context.getParent().getPipeline().addValve(new ProblemReportValve()));
    }

    private final class ProblemReportValve extends ErrorReportValve {
        @Override
        protected void report(Request request, Response response, @Nullable Throwable failure) {
            if (response.getStatus() >= 400 && response.getContentWritten() == 0 && response.setErrorReported()) {
                response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
                Problem problem = exceptionHandler
                        .getObject()
                        .createProblem(ProblemException.ofStatus(response.getStatus(), null));
                try {
                    response.getOutputStream().write(jsonMapper.getObject().writeValueAsBytes(problem));
                } catch (IOException e) {
                    // The client has disconnected.
                }
            }
        }
    }
}
