package com.example.lookupagent.support;

import org.springframework.context.annotation.Profile;
import org.springframework.core.MethodParameter;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.http.server.ServerHttpRequest;
import org.springframework.http.server.ServerHttpResponse;
import org.springframework.http.server.ServletServerHttpRequest;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.servlet.mvc.method.annotation.ResponseBodyAdvice;

/** A standard {@link ResponseBodyAdvice}, as a team would add it to its copy of the service. */
@RestControllerAdvice
@Profile("advised") // Excludes this bean from the application contexts of other tests.
public class CustomResponseAdvice implements ResponseBodyAdvice<Object> {
    @Override
    public boolean supports(MethodParameter method, Class<? extends HttpMessageConverter<?>> converter) {
        return true;
    }

    @Override
    public Object beforeBodyWrite(
            Object body,
            MethodParameter method,
            MediaType type,
            Class<? extends HttpMessageConverter<?>> converter,
            ServerHttpRequest request,
            ServerHttpResponse response) {
        response.getHeaders().set("X-Advised", body.getClass().getSimpleName());
        var servlet = ((ServletServerHttpRequest) request).getServletRequest();
        response.getHeaders().set("X-Dispatch", servlet.getDispatcherType().name());
        if (body instanceof ProblemDetail problem) {
            problem.setProperty("help", "Call us.");
        }
        return body;
    }
}
