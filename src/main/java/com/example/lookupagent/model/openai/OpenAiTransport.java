package com.example.lookupagent.model.openai;

import com.example.lookupagent.model.Deadline;
import com.openai.errors.OpenAIIoException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.X509TrustManager;
import okhttp3.ConnectionPool;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.ResponseBody;
import okio.Buffer;
import okio.ForwardingSource;
import okio.Okio;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;

/** The OkHttp client that the SDK uses. It adds what the SDK lacks: cancellation and a response size limit. */
final class OpenAiTransport implements AutoCloseable {
    /** The response body exceeded the size limit. */
    static final class ResponseTooLargeException extends IOException {}

    /** The SDK passes no per-request context to an interceptor, but runs it on the calling thread. */
    private static final ScopedValue<Deadline> DEADLINE = ScopedValue.newInstance();

    private static final String PROXY_AUTHORIZATION = "Proxy-Authorization";
    private static final String SSL_BUNDLE_NAME = "openai";

    /** Over HTTP/1.1, each concurrent request needs its own connection. */
    private static final int MAX_IDLE_CONNECTIONS = 4096;

    private static final int KEEP_ALIVE_SECONDS = 50;

    private static final int POOL_COUNT = 32;
    private static final int REQUESTS_PER_POOL = 100;

    /** OkHttp scans a whole pool for each request, so one pool would take quadratic time with HTTP/1.1. */
    private final List<ConnectionPool> pools = Stream.generate(
                    () -> new ConnectionPool(MAX_IDLE_CONNECTIONS, KEEP_ALIVE_SECONDS, TimeUnit.SECONDS))
            .limit(POOL_COUNT)
            .toList();

    private final AtomicInteger requestsInFlight = new AtomicInteger();
    private final OkHttpClient httpClient;
    private final long maxResponseBytes;

    OpenAiTransport(OpenAiProperties properties, Optional<SslBundles> sslBundles, long maxResponseBytes) {
        this.maxResponseBytes = maxResponseBytes;
        var builder = new OkHttpClient.Builder()
                .followRedirects(false)
                // Without pings, a half-open HTTP/2 connection would receive requests for minutes.
                .pingInterval(Duration.ofSeconds(10))
                // Fast fallback (Happy Eyeballs) uses a platform thread for each new connection.
                .fastFallback(false)
                .addInterceptor(this::applyDeadlineAndSizeLimit)
                .addNetworkInterceptor(OpenAiTransport::enableTcpNoDelay)
                .addNetworkInterceptor(this::preventAutomaticRetries);
        properties.findProxyUrl().ifPresent(proxyUrl -> configureProxy(builder, proxyUrl));
        if (sslBundles.isPresent() && sslBundles.get().getBundleNames().contains(SSL_BUNDLE_NAME)) {
            SslBundle bundle = sslBundles.get().getBundle(SSL_BUNDLE_NAME);
            var trustManager = (X509TrustManager) bundle.getManagers().getTrustManagers()[0];
            builder.sslSocketFactory(bundle.createSslContext().getSocketFactory(), trustManager);
        }
        httpClient = builder.build();
    }

    OkHttpClient getHttpClient() {
        return httpClient;
    }

    /** Runs one SDK call, which is cancelled when {@code deadline} ends, even while its response body is being read. */
    <T> T execute(Deadline deadline, Supplier<T> sdkCall) {
        requestsInFlight.incrementAndGet();
        try {
            return ScopedValue.where(DEADLINE, deadline).call(sdkCall::get);
        } catch (OpenAIIoException e) {
            throw OpenAiErrors.fromConnectionFailure(Objects.requireNonNullElse(e.getCause(), e), deadline);
        } finally {
            requestsInFlight.decrementAndGet();
        }
    }

    @Override
    public void close() {
        pools.forEach(ConnectionPool::evictAll);
    }

    /** Uses more pools as concurrency grows, so that a few requests share the open connections of the first. */
    private ConnectionPool selectPool() {
        int activePoolCount = Math.min(POOL_COUNT, 1 + requestsInFlight.get() / REQUESTS_PER_POOL);
        return pools.get(ThreadLocalRandom.current().nextInt(activePoolCount));
    }

    private Response applyDeadlineAndSizeLimit(Interceptor.Chain chain) throws IOException {
        okhttp3.Call call = chain.call();
        DEADLINE.get().onEnd(call::cancel);
        // The SDK disables OkHttp's recovery from a pooled connection that the server has closed.
        Response response = chain.withRetryOnConnectionFailure(true)
                .withConnectionPool(selectPool())
                .proceed(chain.request());
        ResponseBody body = response.body();
        var limitedSource = new ForwardingSource(body.source()) {
            private long totalBytes;

            @Override
            public long read(Buffer sink, long maxBytes) throws IOException {
                long byteCount = super.read(sink, maxBytes);
                totalBytes += byteCount;
                if (totalBytes > maxResponseBytes) {
                    call.cancel();
                    throw new ResponseTooLargeException();
                }
                return byteCount;
            }
        };
        return response.newBuilder()
                .body(ResponseBody.create(Okio.buffer(limitedSource), body.contentType(), body.contentLength()))
                .build();
    }

    /** A large request takes several writes, and Nagle's algorithm would delay the last one by 40 ms. */
    private static Response enableTcpNoDelay(Interceptor.Chain chain) throws IOException {
        Objects.requireNonNull(chain.connection()).socket().setTcpNoDelay(true);
        return chain.proceed(chain.request());
    }

    /** Only {@code RetryingModel} may retry, so that every attempt is counted. */
    private Response preventAutomaticRetries(Interceptor.Chain chain) throws IOException {
        try {
            Response response = chain.proceed(chain.request());
            if (response.code() != 408 && response.code() != 503) {
                return response;
            }
            // OkHttp retries a 408, and a 503 with "Retry-After: 0", unless that header is not an integer.
            String nonNumericRetryAfter = response.header("Retry-After", "") + ";";
            return response.newBuilder()
                    .header("Retry-After", nonNumericRetryAfter)
                    .build();
        } catch (IOException e) {
            // A server that closed one idle connection has usually closed all, and OkHttp would retry on each of them.
            if (!chain.call().isCanceled()) {
                pools.forEach(ConnectionPool::evictAll);
            }
            throw e;
        }
    }

    private static void configureProxy(OkHttpClient.Builder builder, HttpUrl proxyUrl) {
        builder.proxy(new Proxy(Proxy.Type.HTTP, InetSocketAddress.createUnresolved(proxyUrl.host(), proxyUrl.port())));
        if (!proxyUrl.username().isEmpty()) {
            String credentials = Credentials.basic(proxyUrl.username(), proxyUrl.password(), StandardCharsets.UTF_8);
            builder.proxyAuthenticator((_, challenge) -> {
                Request request = challenge.request();
                boolean wasRejected = request.header(PROXY_AUTHORIZATION) != null;
                return wasRejected
                        ? null
                        : request.newBuilder()
                                .header(PROXY_AUTHORIZATION, credentials)
                                .build();
            });
        }
    }
}
