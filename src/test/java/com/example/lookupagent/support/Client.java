package com.example.lookupagent.support;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.text.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;

/** An HTTP client that calls a running service with one bearer token. */
public record Client(String url, String token, boolean streams) {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public Client withToken(String newToken) {
        return new Client(url, newToken, streams);
    }

    public Client streaming(boolean enabled) {
        return new Client(url, token, enabled);
    }

    public Response ask(String question) {
        return post(Json.write(Map.of("question", question)));
    }

    public Response ask(String question, Response previous) {
        return post(Json.write(Map.of("question", question, "conversation", previous.conversation())));
    }

    public Response forget(Response lastResponse) {
        return send(request("/v1/conversations/forget")
                .POST(HttpRequest.BodyPublishers.ofString(
                        Json.write(Map.of("conversation", lastResponse.conversation())))));
    }

    public Response forgetCaller(String body) {
        return send(request("/v1/callers/forget").POST(HttpRequest.BodyPublishers.ofString(body.replace('\'', '"'))));
    }

    public Response post(String body) {
        return send(request("/v1/answers").POST(HttpRequest.BodyPublishers.ofString(body)));
    }

    public Response get(String path) {
        return send(request(path));
    }

    public HttpRequest.Builder request(String path) {
        var request = HttpRequest.newBuilder(URI.create(url + path))
                .timeout(Duration.ofMinutes(2))
                .header("Content-Type", "application/json")
                .header("Accept", streams ? "text/event-stream" : "*/*");
        return token == null ? request : request.header("Authorization", "Bearer " + token);
    }

    public static Response send(HttpRequest.Builder request) {
        return Response.of(exchange(request));
    }

    public static HttpResponse<String> exchange(HttpRequest.Builder request) {
        try {
            return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    public static String readUntil(Socket socket, String expected) throws IOException {
        var received = new StringBuilder();
        while (received.indexOf(expected) < 0) {
            int nextByte = socket.getInputStream().read();
            assertThat(nextByte).as("the stream ended after: %s", received).isNotNegative();
            received.append((char) nextByte);
        }
        return received.toString();
    }

    /** Sends {@code question} on a raw socket, for tests that read slowly, stop reading or disconnect. */
    public Socket open(String question) throws IOException {
        return open(question, "text/event-stream");
    }

    public Socket open(String question, String accept) throws IOException {
        byte[] body = Json.MAPPER.writeValueAsBytes(Map.of("question", question));
        Socket socket = new Socket();
        socket.setReceiveBufferSize(4096);
        socket.setSoTimeout(15_000);
        socket.connect(new InetSocketAddress(
                InetAddress.getLoopbackAddress(), URI.create(url).getPort()));
        String requestHead = "POST /v1/answers HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer " + token
                + "\r\nContent-Type: application/json\r\nAccept: " + accept + "\r\nContent-Length: " + body.length
                + "\r\n\r\n";
        socket.getOutputStream().write(requestHead.getBytes(StandardCharsets.UTF_8));
        socket.getOutputStream().write(body);
        return socket;
    }
}
