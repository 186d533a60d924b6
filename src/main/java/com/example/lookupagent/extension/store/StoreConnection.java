package com.example.lookupagent.extension.store;

import com.example.lookupagent.error.InvalidPropertyException;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/**
 * Tracks whether the store is usable. It is down from the first command that fails or times out, or when its socket closes.
 * Commands then return immediately, and a reconnection is attempted every second.
 */
class StoreConnection implements AutoCloseable {
    /** One or more Redis commands. Each may use only one key, because a cluster keeps keys on different nodes. */
    interface Command<T> extends Function<RedisClusterAsyncCommands<String, String>, CompletionStage<T>> {}

    /** Creates the command that must succeed on a new connection before the store is up. */
    interface ConnectionCheck {
        Command<?> createCommand(List<String> shardHashTags);
    }

    private sealed interface State {}

    private record Up(RedisSession session) implements State {}

    private enum Down implements State {
        /** No failure has occurred: the service is starting, or the server has closed an idle connection. */
        CONNECTING,
        /** A failure has been logged. */
        FAILED,
        /** The service is shutting down. */
        CLOSED
    }

    private static final Logger log = LoggerFactory.getLogger(StoreConnection.class);

    /** An unknown or forbidden command. Redis 6 also wraps a script's transient OOM and READONLY errors in ERR. */
    private static final Pattern PERMANENT_ERROR = Pattern.compile("(?s)(ERR|NOPERM) (?!.*-(OOM|READONLY)).*");

    private final AtomicReference<State> state = new AtomicReference<>(Down.CONNECTING);
    private final ScheduledExecutorService reconnectExecutor =
            Executors.newSingleThreadScheduledExecutor(new CustomizableThreadFactory("store-"));
    private final RedisConnector connector;

    StoreConnection(RedisConnector connector) {
        this.connector = connector;
    }

    /** Connects. An unreachable store may recover, but one that rejects a command of the check stops start-up. */
    @SuppressWarnings("FutureReturnValueIgnored") // The task runs until close().
    void start(ConnectionCheck check) {
        Optional<String> permanentError = connect(check).filter(PERMANENT_ERROR.asMatchPredicate());
        if (permanentError.isPresent()) {
            throw new InvalidPropertyException(
                    StoreProperties.URL_PROPERTY,
                    "names a store that rejects a required command (see docs/store.md): " + permanentError.get());
        }
        reconnectExecutor.scheduleWithFixedDelay(() -> reconnectIfDown(check), 1, 1, TimeUnit.SECONDS);
    }

    boolean isUp() {
        return state.get() instanceof Up(RedisSession session) && session.isOpen();
    }

    /** Returns the command's result, or empty if the store is down or the command fails. */
    <T> CompletableFuture<Optional<T>> send(Command<T> command) {
        if (!(state.get() instanceof Up up)) {
            return CompletableFuture.completedFuture(Optional.empty());
        }
        return CompletableFuture.completedFuture(up.session().commands())
                .thenCompose(command)
                .handle((result, failure) -> {
                    if (failure != null && state.compareAndSet(up, Down.FAILED)) {
                        // Only the error's code, such as OOM, is logged. The rest can contain the command's arguments.
                        logOutage(failure, findServerError(failure).orElse("").replaceFirst("(?s)\\W.*", ""));
                        reconnectExecutor.execute(up.session()::close);
                    }
                    return Optional.ofNullable(result);
                });
    }

    private void reconnectIfDown(ConnectionCheck check) {
        switch (Objects.requireNonNull(state.get())) {
            case Up up -> {
                if (!up.session().isOpen() && state.compareAndSet(up, Down.CONNECTING)) {
                    up.session().close();
                    connect(check);
                }
            }
            case Down.CONNECTING, Down.FAILED -> connect(check);
            case Down.CLOSED -> {}
        }
    }

    /** Opens and checks a connection. Returns the server's error reply to the check, which contains no caller's data. */
    private Optional<String> connect(ConnectionCheck check) {
        RedisSession session;
        try {
            session = connector.connect();
        } catch (RuntimeException e) {
            recordConnectFailure(e);
            return Optional.empty();
        }
        try {
            Command<?> command = check.createCommand(session.shardHashTags());
            command.apply(session.commands()).toCompletableFuture().join();
        } catch (RuntimeException e) {
            session.close();
            recordConnectFailure(e);
            return findServerError(e);
        }
        State previous = state.getAndUpdate(current -> current == Down.CLOSED ? current : new Up(session));
        if (previous == Down.FAILED) {
            log.info("The store is up again");
        }
        return Optional.empty();
    }

    private void recordConnectFailure(RuntimeException failure) {
        if (state.compareAndSet(Down.CONNECTING, Down.FAILED)) {
            logOutage(failure, findServerError(failure).orElse(""));
        }
    }

    private static void logOutage(Throwable failure, String serverError) {
        String type =
                NestedExceptionUtils.getMostSpecificCause(failure).getClass().getSimpleName();
        log.warn("The store is down, so each replica enforces its own limits: {} {}", type, serverError);
    }

    private static Optional<String> findServerError(Throwable failure) {
        return NestedExceptionUtils.getMostSpecificCause(failure) instanceof RedisCommandExecutionException error
                ? Optional.ofNullable(error.getMessage())
                : Optional.empty();
    }

    @Override
    public void close() {
        state.set(Down.CLOSED);
        reconnectExecutor.shutdownNow();
        connector.close();
    }
}
