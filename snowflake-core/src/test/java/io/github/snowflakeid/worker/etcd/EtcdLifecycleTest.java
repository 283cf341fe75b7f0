package io.github.snowflakeid.worker.etcd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.testing.Etcd;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.Proxy;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("server")
class EtcdLifecycleTest {

    @Test
    void aHundredCyclesLeakNoThreadConnectionOrLease() throws IOException {
        try (Etcd etcd = Etcd.cluster(1);
                Proxy proxy = new Proxy(etcd.port(0))) {
            cycle(proxy);
            Set<Thread> before = Thread.getAllStackTraces().keySet();

            for (int i = 0; i < 100; i++) {
                cycle(proxy);
            }

            await().atMost(Duration.ofSeconds(30)).pollInSameThread().untilAsserted(() -> {
                assertThat(proxy.openSockets()).isZero();
                assertThat(Thread.getAllStackTraces().keySet())
                        .filteredOn(thread -> !before.contains(thread))
                        .isEmpty();
            });
            assertThat(etcd.metric(0, "etcd_debugging_lease_revoked_total"))
                    .isEqualTo(etcd.metric(0, "etcd_debugging_lease_granted_total"))
                    .isEqualTo(101);
            assertThat(etcd.metric(0, "etcd_debugging_server_lease_expired_total"))
                    .isZero();
        }
    }

    @Test
    void closeReturnsWhileEtcdIsSilentAndItsThreadEndsWithTheStore() throws Exception {
        try (Etcd etcd = Etcd.start();
                Proxy proxy = new Proxy(etcd.port(0))) {
            Set<Thread> before = Thread.getAllStackTraces().keySet();
            // Far longer than the test's own time limit.
            try (MarkStore store =
                    builder(proxy).requestTimeout(Duration.ofMinutes(10)).build()) {
                SnowflakeGenerator generator =
                        SnowflakeGenerator.builder().strategy(store).build();
                proxy.blackHole();
                generator.close();
                assertThat(generator.status().refusal()).get().asString().contains("closed");
            }
            await().until(() -> Thread.getAllStackTraces().keySet().stream()
                    .noneMatch(thread ->
                            !before.contains(thread) && thread.getName().equals("snowflake-marks")));
        }
    }

    @Test
    void aDeadIpv6MemberDoesNotHideAWorkingOne() {
        try (Etcd etcd = Etcd.start();
                MarkStore store = new EtcdStoreBuilder(
                                List.of("[::1]:" + Machine.freePort(), "localhost:" + etcd.port(0)))
                        .build()) {
            assertThat(store.compareAndSet("default", "k", null, "v")).isTrue();
        }
    }

    private static void cycle(Proxy proxy) {
        try (MarkStore store = builder(proxy).build();
                SnowflakeGenerator generator =
                        SnowflakeGenerator.builder().strategy(store).build()) {
            assertThat(generator.nextId()).isPositive();
        }
    }

    private static EtcdStoreBuilder builder(Proxy proxy) {
        return new EtcdStoreBuilder(List.of("127.0.0.1:" + proxy.port()));
    }
}
