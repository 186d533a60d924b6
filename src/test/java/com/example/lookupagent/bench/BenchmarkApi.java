package com.example.lookupagent.bench;

import com.example.lookupagent.support.LoopbackServer;
import com.example.lookupagent.text.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A shop's REST API on loopback, with one small record by id and a list of 101 rows in about 1 MB. */
final class BenchmarkApi implements AutoCloseable {
    private static final String RECORD = createSale(4000, 1);
    private static final String LIST = IntStream.rangeClosed(0, 100)
            .mapToObj(id -> createSale(id, 140))
            .collect(Collectors.joining(",", "[", "]"));

    private final LoopbackServer server = new LoopbackServer(exchange -> LoopbackServer.send(
            exchange, "application/json", exchange.getRequestURI().getPath().equals("/sales") ? LIST : RECORD));

    /** Returns the properties that declare a lookup by id and a list over this API. */
    List<String> getSettings() {
        Stream<String> common = Stream.of(
                        "description=Sales.", "http.source=shop", "columns=id,status", "owner=customer")
                .flatMap(key -> Stream.of("agent.tools.lookup-sale." + key, "agent.tools.list-sales." + key));
        Stream<String> specific = Stream.of(
                "agent.sources.shop.url=" + server.url(),
                "agent.tools.lookup-sale.id.name=sale_id",
                "agent.tools.lookup-sale.id.pattern=^H-\\d{4}$",
                "agent.tools.lookup-sale.http.get=/sales/{id}",
                "agent.tools.list-sales.http.get=/sales?customer={customer}&limit={limit}",
                "agent.tools.list-sales.limit=100",
                "agent.tools.list-sales.cue=my sales");
        return Stream.concat(common, specific).toList();
    }

    private static String createSale(int id, int lineCount) {
        List<?> lines = IntStream.range(0, lineCount)
                .mapToObj(line -> Map.of("id", line, "name", "Insulated mug, 350 ml", "quantity", 2, "price", "14.90"))
                .toList();
        return Json.write(Map.of("id", "H-" + id, "status", "paid", "customer", "buyer", "lines", lines));
    }

    @Override
    public void close() {
        server.close();
    }
}
