package com.example.lookupagent.extension.mcp;

import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.limits.LimitProperties;
import com.example.lookupagent.model.Deadline;
import com.example.lookupagent.security.AgentSecurityProperties;
import com.example.lookupagent.security.Caller;
import com.example.lookupagent.security.CallerResolver;
import io.swagger.v3.oas.annotations.Hidden;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.cors.CorsConfiguration;

/**
 * The Streamable HTTP endpoint of the Model Context Protocol. It has no sessions, so any replica can serve any request.
 * It is asynchronous, because a client cancels a request by disconnecting.
 */
@Hidden
@RestController
@ConditionalOnBooleanProperty("agent.mcp.enabled")
public class McpController {
    private final McpRequestHandler requestHandler;
    private final CallerResolver callerResolver;
    private final LimitProperties limits;
    private final AsyncTaskExecutor executor;
    private final CorsConfiguration allowedOrigins = new CorsConfiguration();

    McpController(
            McpRequestHandler requestHandler,
            CallerResolver callerResolver,
            LimitProperties limits,
            AsyncTaskExecutor executor,
            AgentSecurityProperties security) {
        this.requestHandler = requestHandler;
        this.callerResolver = callerResolver;
        this.limits = limits;
        this.executor = executor;
        allowedOrigins.setAllowedOrigins(security.allowedOrigins());
    }

    @PostMapping(path = McpProperties.PATH, produces = MediaType.APPLICATION_JSON_VALUE)
    public DeferredResult<ResponseEntity<byte[]>> handlePost(
            @RequestBody(required = false) @Nullable String body, @RequestHeader HttpHeaders headers) {
        validateOrigin(headers.getOrigin());
        Caller caller = callerResolver.getCurrentCaller();
        var deadline = new Deadline(limits.deadline());
        var exchange = new McpExchange(requestHandler, McpHeaders.from(headers), caller, deadline);
        var result = new DeferredResult<ResponseEntity<byte[]>>();
        // If the request completes before its result, the client has disconnected.
        result.onCompletion(deadline::cancel);
        executor.execute(() -> {
            try (deadline) {
                result.setResult(exchange.processBody(Objects.toString(body, "")));
            } catch (RuntimeException e) {
                result.setErrorResult(e);
            }
        });
        return result;
    }

    /** Prevents DNS rebinding. Only browsers send the header. */
    private void validateOrigin(@Nullable String origin) {
        if (origin != null && allowedOrigins.checkOrigin(origin) == null) {
            throw new ProblemException(ErrorCode.FORBIDDEN);
        }
    }
}
