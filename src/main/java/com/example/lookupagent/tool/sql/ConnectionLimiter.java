package com.example.lookupagent.tool.sql;

import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.security.Caller;
import com.example.lookupagent.tool.LookupExecution;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.zaxxer.hikari.HikariDataSource;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import javax.sql.DataSource;
import org.springframework.boot.jdbc.DataSourceUnwrapper;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.CannotGetJdbcConnectionException;

/**
 * A fair queue for the connection pool. Each caller has one position in it, however many of their queries are waiting, so
 * one caller's backlog does not delay others, and a caller with no competition gets every connection.
 */
final class ConnectionLimiter {
    private final LoadingCache<List<String>, Lock> callerLocks =
            Caffeine.newBuilder().weakValues().executor(Runnable::run).build(_ -> new ReentrantLock(true));
    private final Semaphore permits;

    /** While the pool cannot connect, a long queue is a symptom of that outage and not of overload. */
    private volatile boolean lastConnectionFailed;

    ConnectionLimiter(DataSource dataSource) {
        var pool = DataSourceUnwrapper.unwrap(dataSource, HikariDataSource.class);
        permits = new Semaphore(pool == null ? Integer.MAX_VALUE : pool.getMaximumPoolSize(), true);
    }

    /** Runs the query once a connection is free. Throws {@code overloaded} if none is within the lookup's queue time. */
    void executeWithPermit(Caller caller, Runnable query) {
        acquirePermit(caller);
        try {
            query.run();
            lastConnectionFailed = false;
        } catch (DataAccessException e) {
            lastConnectionFailed = e instanceof CannotGetJdbcConnectionException;
            throw e;
        } finally {
            permits.release();
        }
    }

    private void acquirePermit(Caller caller) {
        LookupExecution execution = LookupExecution.current();
        long startNanos = System.nanoTime();
        execution.markQueued();
        if (!tryAcquirePermit(caller, execution)) {
            throw lastConnectionFailed
                    ? new CannotGetJdbcConnectionException("The connection pool cannot connect to the database")
                    : ProblemException.overloaded();
        }
        execution.recordQueueTime(Duration.ofNanos(System.nanoTime() - startNanos));
    }

    private boolean tryAcquirePermit(Caller caller, LookupExecution execution) {
        Lock callerLock = callerLocks.get(Arrays.asList(caller.tenant(), caller.id()));
        try {
            if (!callerLock.tryLock(execution.getRemainingQueueTime().toNanos(), TimeUnit.NANOSECONDS)) {
                return false;
            }
            try {
                return permits.tryAcquire(execution.getRemainingQueueTime().toNanos(), TimeUnit.NANOSECONDS);
            } finally {
                callerLock.unlock();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }
}
