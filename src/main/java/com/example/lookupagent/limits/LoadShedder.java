package com.example.lookupagent.limits;

import com.example.lookupagent.error.ProblemException;
import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.bulkhead.BulkheadRegistry;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.stereotype.Component;

/** Rejects a request at once if this replica has too many in flight, or if they hold too much memory. Nothing queues. */
@Component
public class LoadShedder {
    public static final String BULKHEAD = "answers";

    /** The measured size of an answer's buffers and stack. */
    private static final int BYTES_PER_REQUEST = 112 * 1024;

    /** The measured memory that one byte of JSON needs as strings, trees and a model request. */
    private static final int BYTES_PER_JSON_BYTE = 6;

    /** No request is admitted above 55% of the heap. */
    private final long admissionLimitBytes = Runtime.getRuntime().maxMemory() / 100 * 55;

    /** Requests in flight may grow by another fifth. */
    private final long hardLimitBytes = admissionLimitBytes + admissionLimitBytes / 5;

    private final AtomicLong reservedBytes = new AtomicLong();
    private final Bulkhead bulkhead;

    LoadShedder(BulkheadRegistry bulkheads, MeterRegistry meters) {
        this.bulkhead = bulkheads.bulkhead(BULKHEAD);
        meters.gauge("agent.memory.held.ratio", reservedBytes, bytes -> (double) bytes.get() / admissionLimitBytes);
    }

    /** Admits a request that holds {@code jsonBytes} of JSON, or throws {@code overloaded}. */
    public Permit acquirePermit(int jsonBytes) {
        if (reservedBytes.get() > admissionLimitBytes || !bulkhead.tryAcquirePermission()) {
            throw ProblemException.overloaded();
        }
        var permit = new Permit();
        permit.addBytes(BYTES_PER_REQUEST + (long) jsonBytes * BYTES_PER_JSON_BYTE);
        return permit;
    }

    /** One request's bulkhead permit and reserved memory. Closing it releases both. */
    public final class Permit implements AutoCloseable {
        private long bytes;

        /** Reserves memory for more JSON, or throws {@code overloaded}. */
        public void reserveMemory(int jsonBytes) {
            if (addBytes((long) jsonBytes * BYTES_PER_JSON_BYTE) > hardLimitBytes) {
                throw ProblemException.overloaded();
            }
        }

        private long addBytes(long count) {
            bytes += count;
            return reservedBytes.addAndGet(count);
        }

        @Override
        public void close() {
            reservedBytes.addAndGet(-bytes);
            bulkhead.onComplete();
        }
    }
}
