package com.example.lookupagent.support;

import com.example.lookupagent.security.Caller;
import com.example.lookupagent.tool.Result;
import com.example.lookupagent.tool.Tool;
import jakarta.validation.constraints.Min;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A Java tool for tests. It covers a required scope, an optional argument and a blocking lookup. */
public final class LookupLocker extends Tool<LookupLocker.Arguments> {
    public record Arguments(
            @Min(1) int lockerNumber, @Nullable String site) {}

    record Locker(String holder) {}

    /** A lookup of locker 99 blocks until it acquires a permit from this semaphore. */
    public static final Semaphore SLOW_LOOKUP_PERMITS = new Semaphore(0);

    public LookupLocker() {
        super("lookup_locker", "Who holds a locker.", Arguments.class);
    }

    @Override
    public boolean isOfferedTo(Caller caller) {
        return caller.has("lockers:read");
    }

    /** Throws for locker 13 and returns {@code NOT_FOUND} for locker 404. */
    @Override
    public Result run(Arguments arguments, Caller caller) {
        if (arguments.lockerNumber() == 13) {
            throw new IllegalStateException("ROW-SECRET");
        }
        if (arguments.lockerNumber() == 99) {
            SLOW_LOOKUP_PERMITS.acquireUninterruptibly();
        }
        return arguments.lockerNumber() == 404
                ? Result.NOT_FOUND
                : new Result(true, new Locker("Holder " + arguments.lockerNumber() + " at " + arguments.site()));
    }

    @Override
    public List<Arguments> named(String question) {
        return Pattern.compile("locker #(\\d{1,3})")
                .matcher(question)
                .results()
                .map(match -> new Arguments(Integer.parseInt(match.group(1)), null))
                .toList();
    }

    public static StubResponse.Call locker(int number) {
        return StubResponse.call("lookup_locker", "{\"locker_number\":" + number + ",\"site\":null}");
    }
}
