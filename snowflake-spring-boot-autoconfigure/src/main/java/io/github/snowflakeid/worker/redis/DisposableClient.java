package io.github.snowflakeid.worker.redis;

import io.github.snowflakeid.internal.SettingException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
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
    record Running(RedisConnectionFactory factory, Runnable destroy) {}

    private final Supplier<Running> clients;
    private final AtomicReference<@Nullable CompletableFuture<Running>> current = new AtomicReference<>();
    private volatile boolean closed;

    private DisposableClient(Supplier<Running> clients) {
        this.clients = clients;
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
        CompletableFuture<Running> client = client();
        try (RedisConnection connection = client.copy()
                .orTimeout(2 * TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
                .join()
                .factory()
                .getConnection()) {
            return call.apply(connection);
        } catch (RuntimeException e) {
            // A client that another thread is still connecting is left to that thread.
            if (client.isDone()) {
                drop(client);
            }
            throw e;
        }
    }

    /** Threads that arrive while one connects share its outcome, and do not each wait out a time-out in turn. */
    private CompletableFuture<Running> client() {
        if (closed) {
            throw new IllegalStateException("The store is closed");
        }
        CompletableFuture<Running> fresh = new CompletableFuture<>();
        CompletableFuture<Running> existing = current.compareAndExchange(null, fresh);
        if (existing != null) {
            return existing;
        }
        try {
            fresh.complete(connect());
        } catch (RuntimeException | Error e) {
            fresh.completeExceptionally(e);
            drop(fresh);
            throw e;
        }
        if (closed) {
            drop(fresh);
        }
        return fresh;
    }

    private Running connect() {
        Running client = clients.get();
        try (RedisConnection connection = client.factory().getConnection()) {
            // Lettuce connects only when the native connection is first needed.
            connection.getNativeConnection();
            return client;
        } catch (RuntimeException e) {
            client.destroy().run();
            throw e;
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void drop(CompletableFuture<Running> client) {
        if (current.compareAndSet(client, null)) {
            client.thenAccept(made -> made.destroy().run());
        }
    }

    @Override
    public void close() {
        closed = true;
        CompletableFuture<Running> client = current.get();
        if (client != null) {
            drop(client);
        }
    }
}
