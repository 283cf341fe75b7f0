package io.github.snowflakeid.worker.etcd;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.etcd.jetcd.Client;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.testing.Machine;
import java.time.Duration;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The ways in which mismatched jars surface. The consumer matrix provokes one with a real old gRPC. */
class EtcdClashTest {

    private static LinkageError clash() {
        return new NoSuchMethodError("io.grpc.Gone.method()");
    }

    static Stream<Function<Client, CompletableFuture<Object>>> clashes() {
        return Stream.of(
                client -> {
                    throw clash();
                },
                client -> {
                    throw new IllegalStateException(clash());
                },
                client -> {
                    throw new ServiceConfigurationError("no provider", clash());
                },
                client -> CompletableFuture.failedFuture(clash()),
                client -> CompletableFuture.failedFuture(new IllegalStateException("Panic!", clash())));
    }

    @ParameterizedTest
    @MethodSource("clashes")
    void aClashIsAFailureThatWaitingCannotCure(Function<Client, CompletableFuture<Object>> request) {
        assertThatThrownBy(() -> call(request))
                .isInstanceOf(SettingException.class)
                .hasMessageContainingAll("NoSuchMethodError: io.grpc.Gone.method()", "io.grpc:grpc-bom")
                .hasRootCauseInstanceOf(NoSuchMethodError.class);
    }

    @Test
    void anotherFailureIsNotCalledAClash() {
        RuntimeException other = new IllegalStateException("other");

        assertThatThrownBy(() -> call(client -> {
                    throw other;
                }))
                .isSameAs(other);
    }

    private static void call(Function<Client, CompletableFuture<Object>> request) {
        EtcdEndpoints endpoints = EtcdEndpoints.parse(List.of("127.0.0.1:" + Machine.freePort()), false);
        try (EtcdConnection connection =
                new EtcdConnection(Client.builder().target(endpoints.target()), endpoints, Duration.ofSeconds(2))) {
            connection.call(request);
        }
    }
}
