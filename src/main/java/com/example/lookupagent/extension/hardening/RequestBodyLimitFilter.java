package com.example.lookupagent.extension.hardening;

import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.security.Caller;
import com.example.lookupagent.security.CallerResolver;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Arrays;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.http.HttpHeaders;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;
import org.springframework.web.servlet.HandlerExceptionResolver;

/**
 * Buffers a request's body before it is parsed, with limits on its size, its read time and the memory of all bodies being
 * read. It counts bytes, so the limits also apply to a chunked body. It runs after Spring Security, so the body of an
 * unauthenticated request is never buffered.
 */
@Component
class RequestBodyLimitFilter extends OncePerRequestFilter {
    static final Duration READ_TIMEOUT = Duration.ofSeconds(20);

    private static final int MAX_BODY_BYTES = 128 * 1024;

    /** A chat client resends every earlier message, each with its token and its lookups. */
    private static final int MAX_CHAT_BODY_BYTES = 1024 * 1024;

    /** The memory that a request uses besides its body, mostly Tomcat's buffers. */
    private static final int REQUEST_OVERHEAD_BYTES = 96 * 1024;

    private static final long MAX_TOTAL_BYTES = Runtime.getRuntime().maxMemory() / 6;
    private static final long MAX_BYTES_PER_CALLER = MAX_TOTAL_BYTES / 4;

    private final BodyMemoryLimiter memoryLimiter = new BodyMemoryLimiter(MAX_TOTAL_BYTES, MAX_BYTES_PER_CALLER);
    private final HandlerExceptionResolver exceptionResolver;
    private final CallerResolver callerResolver;

    RequestBodyLimitFilter(
            @Qualifier("handlerExceptionResolver") HandlerExceptionResolver exceptionResolver,
            CallerResolver callerResolver) {
        this.exceptionResolver = exceptionResolver;
        this.callerResolver = callerResolver;
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        boolean hasBody =
                request.getContentLengthLong() > 0 || request.getHeader(HttpHeaders.TRANSFER_ENCODING) != null;
        if (!hasBody) {
            chain.doFilter(request, response);
            return;
        }
        byte[] body;
        try {
            body = readBody(request);
        } catch (ProblemException e) {
            exceptionResolver.resolveException(request, response, null, e);
            return;
        }
        chain.doFilter(new BufferedRequest(request, body), response);
    }

    private byte[] readBody(HttpServletRequest request) {
        int maxBytes = request.getServletPath().equals("/v1/chat") ? MAX_CHAT_BODY_BYTES : MAX_BODY_BYTES;
        long contentLength = request.getContentLengthLong();
        if (contentLength > maxBytes) {
            throw new ProblemException(ErrorCode.REQUEST_TOO_LARGE);
        }
        // For a chunked body, one extra byte shows whether it exceeds the limit.
        int capacity = contentLength < 0 ? maxBytes + 1 : (int) contentLength;
        Caller caller = callerResolver.getCurrentCaller();
        memoryLimiter.reserve(caller, REQUEST_OVERHEAD_BYTES + capacity);
        try {
            byte[] body = readWithTimeout(request.getInputStream(), capacity);
            if (body.length > maxBytes) {
                throw new ProblemException(ErrorCode.REQUEST_TOO_LARGE);
            }
            return body;
        } catch (IOException e) {
            throw ProblemException.invalid("The request body is incomplete, or reading it timed out.");
        } finally {
            memoryLimiter.release(caller, REQUEST_OVERHEAD_BYTES + capacity);
        }
    }

    /** Tomcat's timeout applies to a single read, so a client that sends one byte at a time never reaches it. */
    private static byte[] readWithTimeout(InputStream input, int capacity) throws IOException {
        long deadlineNanos = System.nanoTime() + READ_TIMEOUT.toNanos();
        byte[] buffer = new byte[capacity];
        int length = 0;
        while (length < capacity) {
            if (System.nanoTime() - deadlineNanos > 0) {
                throw new SocketTimeoutException();
            }
            int byteCount = input.read(buffer, length, capacity - length);
            if (byteCount < 0) {
                return Arrays.copyOf(buffer, length);
            }
            length += byteCount;
        }
        return buffer;
    }
}
