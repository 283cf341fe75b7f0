package io.github.snowflakeid.worker.etcd;

import io.etcd.jetcd.Client;
import io.etcd.jetcd.ClientBuilder;
import io.github.snowflakeid.internal.run.Checkpoints;
import io.github.snowflakeid.internal.run.OwnClient;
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
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/** A jetcd client whose calls have a deadline, move past a dead member, and resume promptly after an outage. */
final class EtcdConnection implements AutoCloseable, Checkpoints.Member {

    /** gRPC backs off for many seconds in a long outage, while a new client connects at once. */
    private static final long RECONNECT_NANOS = TimeUnit.SECONDS.toNanos(2);

    private static final long EVENT_LOOP_NANOS = TimeUnit.SECONDS.toNanos(4);

    private final OwnClient<Client> client;
    private final EtcdEndpoints endpoints;
    private final Duration timeout;
    private volatile long lastSignOfLife;
    private volatile boolean everAnswered;

    EtcdConnection(ClientBuilder builder, EtcdEndpoints endpoints, Duration timeout) {
        this.endpoints = endpoints;
        this.timeout = timeout;
        builder.waitForReady(false)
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
        client = OwnClient.of(
                () -> {
                    lastSignOfLife = System.nanoTime();
                    return builder.build();
                },
                Client::close);
        Checkpoints.join(Checkpoints.Stage.CLIENTS, this);
    }

    /** Runs a request that is safe to send twice. Each attempt goes to the next member. */
    <T> T call(Function<Client, CompletableFuture<T>> request) {
        for (int attempt = 1; ; attempt++) {
            Client used = EtcdFailures.explainingClashes(client::get);
            try {
                T answer = EtcdFailures.explainingClashes(() -> request.apply(used))
                        .get(deadlineMillis() + 500, TimeUnit.MILLISECONDS);
                everAnswered = true;
                lastSignOfLife = System.nanoTime();
                return answer;
            } catch (ExecutionException | TimeoutException e) {
                if (attempt >= Math.min(3, endpoints.addresses().size())) {
                    if (System.nanoTime() - lastSignOfLife > RECONNECT_NANOS) {
                        client.discard(used);
                    }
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

    /**
     * gRPC closes its selectors a second after its last channel, and only the end of their threads tells of that. They
     * stay if the application uses them too.
     */
    @Override
    public void suspend() {
        client.suspend();
        long start = System.nanoTime();
        while (System.nanoTime() - start < EVENT_LOOP_NANOS
                && Thread.getAllStackTraces().keySet().stream()
                        .anyMatch(thread -> thread.getName().matches("grpc-\\w+-worker-ELG.*"))) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
        }
    }

    @Override
    public void resume() {
        client.resume();
    }

    @Override
    public void close() {
        client.close();
    }

    @Override
    public String toString() {
        return "etcd at " + endpoints + " (snowflake.etcd.endpoints)";
    }
}
