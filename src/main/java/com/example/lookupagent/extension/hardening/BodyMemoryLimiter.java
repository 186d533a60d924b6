package com.example.lookupagent.extension.hardening;

import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.security.Caller;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Limits the memory of request bodies that are still being read, in total and for each caller. */
final class BodyMemoryLimiter {
    private record CallerKey(@Nullable String tenant, String id) {
        static CallerKey of(Caller caller) {
            return new CallerKey(caller.tenant(), caller.id());
        }
    }

    private final long maxTotalBytes;
    private final long maxBytesPerCaller;
    private final Map<CallerKey, Long> bytesByCaller = new HashMap<>();
    private long totalBytes;

    BodyMemoryLimiter(long maxTotalBytes, long maxBytesPerCaller) {
        this.maxTotalBytes = maxTotalBytes;
        this.maxBytesPerCaller = maxBytesPerCaller;
    }

    /** Reserves memory, or throws {@code overloaded} if a limit is already exceeded. */
    synchronized void reserve(Caller caller, long bytes) {
        var key = CallerKey.of(caller);
        if (totalBytes > maxTotalBytes || bytesByCaller.getOrDefault(key, 0L) > maxBytesPerCaller) {
            throw ProblemException.overloaded();
        }
        totalBytes += bytes;
        bytesByCaller.merge(key, bytes, Long::sum);
    }

    synchronized void release(Caller caller, long bytes) {
        totalBytes -= bytes;
        bytesByCaller.computeIfPresent(
                CallerKey.of(caller), (_, reserved) -> reserved == bytes ? null : reserved - bytes);
    }
}
