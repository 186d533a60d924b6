package com.example.lookupagent.bench;

import com.example.lookupagent.support.Client;
import com.example.lookupagent.support.Database;
import com.example.lookupagent.support.Issuer;
import com.example.lookupagent.support.Response;
import com.example.lookupagent.support.ServiceProcess;
import com.example.lookupagent.support.StubModel;
import com.example.lookupagent.support.TestSettings;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;

/**
 * The training run that records the image's AOT cache. The service runs with production properties and answers
 * questions, so the cache contains the classes that the first request needs and method profiles for the JIT compiler.
 * The command-line arguments are passed to the JVM that is trained.
 */
public final class Training {
    private static final int ROUND_COUNT = Integer.getInteger("training.rounds", 500);
    private static final int CALLER_COUNT = 8;

    private Training() {}

    public static void main(String[] arguments) throws IOException {
        try (var database = new Database();
                var issuer = new Issuer();
                var model = new StubModel();
                var service = ServiceProcess.start(
                        List.of(arguments),
                        TestSettings.withFixture(model.url(), database.port(), issuer),
                        issuer.token("customer-1", ""),
                        ProcessBuilder.Redirect.INHERIT)) {
            try (var executor = Executors.newFixedThreadPool(CALLER_COUNT)) {
                IntStream.range(0, ROUND_COUNT)
                        .mapToObj(round ->
                                CompletableFuture.runAsync(() -> askQuestions(service.client(), round), executor))
                        .toList()
                        .forEach(CompletableFuture::join);
            }
        }
    }

    /** The JIT compiler optimizes for what the profiles show, so rare requests stay rare here. */
    private static void askQuestions(Client client, int round) {
        Client customer = client.streaming(round % 3 == 0);
        Response first = customer.ask(round % 2 == 0 ? "请问T-1042到哪了？" : "Where is ticket T-1043?")
                .assertAnswered();
        Response second = customer.ask("And my tickets?", first).assertAnswered();
        if (round % 10 == 0) {
            customer.forget(customer.ask("And T 1043? I paid with 4111 1111 1111 1111.", second)
                    .assertAnswered());
            client.post("{\"question\":\"When?\",\"context\":\"T-1042\",\"format\":\"structured\"}")
                    .assertAnswered();
            client.post("{").assertProblem(400, "invalid_request");
        }
    }
}
