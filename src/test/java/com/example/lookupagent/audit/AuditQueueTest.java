package com.example.lookupagent.audit;

import static com.example.lookupagent.support.LookupLocker.locker;
import static com.example.lookupagent.support.StubResponse.textResponse;
import static com.example.lookupagent.support.StubResponse.toolCallResponse;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.support.Client;
import com.example.lookupagent.support.LookupLocker;
import com.example.lookupagent.support.ServiceTest;
import java.io.ByteArrayOutputStream;
import java.io.FilterOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class AuditQueueTest extends ServiceTest {
    @Test
    void shedsLoadAndLosesNoAuditLineWhileLogOutputIsBlocked() {
        var writePermit = new Semaphore(0);
        var written = new ByteArrayOutputStream();
        PrintStream originalOut = System.out;
        Client customer = caller(service(), "audited-caller", "lockers:read");
        model.enqueue(toolCallResponse(locker(99)), textResponse("Hello."), textResponse("Again."));
        // A failed startup in another test may have reinitialized the shared logging system.
        service().context().getBean(AuditQueue.class).onApplicationEvent(null);
        System.setOut(new PrintStream(
                new FilterOutputStream(written) {
                    @Override
                    public void write(byte[] bytes, int offset, int length) {
                        writePermit.acquireUninterruptibly();
                        writePermit.release();
                        written.write(bytes, offset, length);
                    }
                },
                true,
                StandardCharsets.UTF_8));
        try {
            LoggerFactory.getLogger("test").info("This line blocks the appender thread");
            await().until(writePermit::hasQueuedThreads);
            var inFlight = CompletableFuture.supplyAsync(() -> customer.ask("?"));
            await().until(LookupLocker.SLOW_LOOKUP_PERMITS::hasQueuedThreads);
            IntStream.range(0, 50_000)
                    .forEach(n -> LoggerFactory.getLogger("test").warn("Noise"));

            customer.ask("?").assertProblem(503, "overloaded");
            // The in-flight request now logs its audit line, while other lines are being dropped.
            LookupLocker.SLOW_LOOKUP_PERMITS.release();
            String traceId = inFlight.join().assertAnswered().text("/trace_id");

            writePermit.release();
            await().until(() -> customer.ask("?").status() == 200);
            await().untilAsserted(() ->
                    assertThat(written.toString(StandardCharsets.UTF_8)).contains(traceId));
        } finally {
            writePermit.release();
            System.setOut(originalOut);
        }
    }
}
