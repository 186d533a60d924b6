package com.example.lookupagent.support;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.text.Json;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** A parsed HTTP response. For an SSE stream, {@code body} and {@code status} come from the last event. */
public record Response(int status, JsonNode body, List<Event> events, HttpResponse<String> http) {
    public record Event(String name, JsonNode data) {}

    private static final Pattern EVENT = Pattern.compile("(?md)^event: (\\w+)\ndata: (.*)\n\n");

    static Response of(HttpResponse<String> http) {
        String contentType = http.headers().firstValue("Content-Type").orElse("");
        if (!contentType.startsWith("text/event-stream")) {
            return new Response(
                    http.statusCode(),
                    Json.MAPPER.readTree(contentType.contains("json") ? http.body() : ""),
                    List.of(),
                    http);
        }
        List<Event> events = EVENT.matcher(http.body())
                .results()
                .map(event -> new Event(event.group(1), Json.MAPPER.readTree(event.group(2))))
                .toList();
        Event lastEvent = events.get(events.size() - 1);
        assertThat(events)
                .filteredOn(event -> event.name().matches("answer|error"))
                .containsExactly(lastEvent);
        return new Response(
                lastEvent.name().equals("answer")
                        ? 200
                        : lastEvent.data().path("status").asInt(),
                lastEvent.data(),
                events,
                http);
    }

    public Response assertAnswered() {
        assertThat(status).as(http.body()).isEqualTo(200);
        if (!events.isEmpty()) {
            assertThat(getTextAfterLastReset().strip()).isEqualTo(answer());
            assertThat(events)
                    .filteredOn(event -> event.name().equals("lookup"))
                    .extracting(Event::data)
                    .containsExactlyInAnyOrderElementsOf(body.path("lookups"));
        }
        return this;
    }

    public Response assertProblem(int expectedStatus, String code) {
        assertThat(List.of(
                        status, body.path("status").asInt(0), body.path("code").asString("")))
                .as(http.body())
                .containsExactly(expectedStatus, expectedStatus, code);
        assertThat(body.toString()).doesNotContain("UPSTREAM-MESSAGE", "SECRET", "Exception");
        assertThat(getTextAfterLastReset()).isEmpty();
        if (events.isEmpty()) {
            assertThat(header("Content-Type")).startsWith("application/problem+json");
        }
        return this;
    }

    public String answer() {
        return text("/answer");
    }

    public String conversation() {
        return text("/conversation");
    }

    public String text(String pointer) {
        return body.at(pointer).asString();
    }

    public String header(String name) {
        return http.headers().firstValue(name).orElse(null);
    }

    public List<String> eventNames() {
        return events.stream().map(Event::name).toList();
    }

    private String getTextAfterLastReset() {
        return events.stream()
                .skip(eventNames().lastIndexOf("reset") + 1L)
                .filter(event -> event.name().equals("delta"))
                .map(event -> event.data().path("text").asString())
                .collect(Collectors.joining());
    }
}
