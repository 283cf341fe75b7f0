package io.github.snowflakeid.worker.etcd;

import io.etcd.jetcd.Client;
import io.etcd.jetcd.ClientBuilder;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.MethodDescriptor;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A jetcd client whose calls have a deadline, move past a dead member, and resume promptly after an outage. */
final class EtcdConnection implements AutoCloseable {

    /** gRPC backs off for many seconds in a long outage, while a new client connects at once. */
    private static final long RECONNECT_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final ClientBuilder builder;
    private final EtcdEndpoints endpoints;
    private final Duration timeout;
    private final ReentrantLock lock = new ReentrantLock();
    private @Nullable Client client;
    private long lastSignOfLife;
    private boolean closed;
    private volatile boolean everAnswered;

    EtcdConnection(ClientBuilder builder, EtcdEndpoints endpoints, Duration timeout) {
        this.endpoints = endpoints;
        this.timeout = timeout;
        this.builder = builder.waitForReady(false)
                .connectTimeout(timeout)
                // jetcd's one retry is for an expired token.
                .retryMaxAttempts(1)
                .retryDelay(1)
                .keepaliveTime(Duration.ofSeconds(10))
                .keepaliveTimeout(Duration.ofSeconds(2))
                .keepaliveWithoutCalls(false)
                .maxInboundMessageSize(64 << 20)
                .interceptor(new ClientInterceptor() {
                    @Override
                    public <Q, R> ClientCall<Q, R> interceptCall(
                            MethodDescriptor<Q, R> method, CallOptions options, Channel next) {
                        return next.newCall(method, options.withDeadlineAfter(deadlineMillis(), TimeUnit.MILLISECONDS));
                    }
                });
    }

    /** Runs a request that is safe to send twice. Each attempt goes to the next member. */
    <T> T call(Function<Client, CompletableFuture<T>> request) {
        for (int attempt = 1; ; attempt++) {
            Client used = EtcdFailures.explainingClashes(this::client);
            try {
                T answer = EtcdFailures.explainingClashes(() -> request.apply(used))
                        .get(deadlineMillis() + 500, TimeUnit.MILLISECONDS);
                answered();
                return answer;
            } catch (ExecutionException | TimeoutException e) {
                if (attempt >= Math.min(3, endpoints.addresses().size())) {
                    dropIfSilent(used);
                    throw EtcdFailures.explain(
                            e instanceof ExecutionException && e.getCause() != null ? e.getCause() : e, endpoints);
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw EtcdFailures.explain(e, endpoints);
            }
        }
    }

    /** The first call also loads gRPC and TLS, which takes seconds on a busy host. */
    private long deadlineMillis() {
        return everAnswered ? timeout.toMillis() : Math.max(timeout.toMillis(), 8_000);
    }

    private Client client() {
        lock.lock();
        try {
            if (closed) {
                throw new IllegalStateException("The etcd store is closed");
            }
            if (client == null) {
                client = builder.build();
                lastSignOfLife = System.nanoTime();
            }
            return client;
        } finally {
            lock.unlock();
        }
    }

    private void answered() {
        everAnswered = true;
        lock.lock();
        try {
            lastSignOfLife = System.nanoTime();
        } finally {
            lock.unlock();
        }
    }

    private void dropIfSilent(Client used) {
        lock.lock();
        try {
            if (client == used && System.nanoTime() - lastSignOfLife > RECONNECT_NANOS) {
                client = null;
                used.close();
            }
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void close() {
        lock.lock();
        try {
            closed = true;
            if (client != null) {
                client.close();
                client = null;
            }
        } finally {
            lock.unlock();
        }
    }

    @Override
    public String toString() {
        return "etcd at " + endpoints + " (snowflake.etcd.endpoints)";
    }
}
