package io.github.snowflakeid.worker.redis;

import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.internal.run.OwnClient;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/**
 * The store's own client. After any failure it is thrown away, and the next call makes another. So no command is sent
 * late, no back-off grows during an outage, and the master is looked up afresh.
 */
final class DisposableClient implements AutoCloseable {

    static final Duration TIMEOUT = Duration.ofSeconds(3);

    /** A running factory, and what ends it. */
    record Running(RedisConnectionFactory factory, Runnable destroy) {
        <T> T use(Function<RedisConnection, T> call) {
            try (RedisConnection connection = factory.getConnection()) {
                return call.apply(connection);
            }
        }
    }

    /** Makes clients of one library. */
    interface Maker {
        Running start();

        /** A client of the node to which a cluster sent the failed command, if the library did not follow by itself. */
        default Optional<Running> askedInstead(RuntimeException failure) {
            return Optional.empty();
        }
    }

    private final Maker maker;

    /** Threads that arrive while one connects share its outcome, and do not each wait out a time-out in turn. */
    private final OwnClient<Attempt> attempts = OwnClient.of(Attempt::new, Attempt::end);

    private DisposableClient(Maker maker) {
        this.maker = maker;
    }

    static DisposableClient withSettingsOf(RedisConnectionFactory settings) {
        if (settings instanceof LettuceConnectionFactory lettuce) {
            return new DisposableClient(new LettuceClients(lettuce));
        }
        if (settings instanceof JedisConnectionFactory jedis) {
            return new DisposableClient(new JedisClients(jedis));
        }
        throw new SettingException(
                "strategy",
                "redis",
                "it cannot copy the settings of a " + settings.getClass().getName() + ".",
                "Give it a LettuceConnectionFactory or a JedisConnectionFactory.");
    }

    <T> T use(Function<RedisConnection, T> call) {
        Attempt attempt = attempts.get();
        try {
            return followingAsk(attempt.await(), call);
        } catch (RuntimeException | Error e) {
            // A client that another thread is still connecting is left to that thread.
            if (attempt.outcome.isDone()) {
                attempts.discard(attempt);
            }
            throw e;
        }
    }

    /** While a slot migrates, its old node refuses commands for keys that have moved, so sending again is safe. */
    private <T> T followingAsk(Running client, Function<RedisConnection, T> call) {
        try {
            return client.use(call);
        } catch (RuntimeException e) {
            Running target = maker.askedInstead(e).orElseThrow(() -> e);
            try {
                return target.use(connection -> {
                    connection.execute("ASKING");
                    return call.apply(connection);
                });
            } finally {
                target.destroy().run();
            }
        }
    }

    private Running connect() {
        Running client = maker.start();
        try {
            // Lettuce connects only when the native connection is first needed.
            client.use(RedisConnection::getNativeConnection);
            return client;
        } catch (RuntimeException e) {
            client.destroy().run();
            throw e;
        }
    }

    @Override
    public void close() {
        attempts.close();
    }

    /** One client, which the first caller connects. */
    private final class Attempt {
        private final AtomicBoolean begun = new AtomicBoolean();
        private final CompletableFuture<Running> outcome = new CompletableFuture<>();

        Running await() {
            if (!begun.getAndSet(true)) {
                try {
                    outcome.complete(connect());
                } catch (RuntimeException | Error e) {
                    outcome.completeExceptionally(e);
                    throw e;
                }
            }
            return outcome.copy()
                    .orTimeout(2 * TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        }

        /** A client that takes longer than this to connect is destroyed once it has. */
        void end() {
            if (!begun.getAndSet(true)) {
                outcome.completeExceptionally(new IllegalStateException("The client was closed"));
            }
            outcome.thenAccept(client -> client.destroy().run())
                    .copy()
                    .orTimeout(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
                    .exceptionally(failure -> null)
                    .join();
        }
    }
}
