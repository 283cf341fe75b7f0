package io.github.snowflakeid.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.testing.Etcd;
import io.github.snowflakeid.testing.Ids;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.worker.etcd.EtcdStoreBuilder;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated
@Tag("full")
class FullPoolIT {

    @Test
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void concurrentClaimsFillThePoolAndTheNextIsRefused() {
        try (Etcd etcd = Etcd.cluster(1);
                MarkStore store = new EtcdStoreBuilder(List.of(etcd.endpoints())).build()) {
            claim(etcd, store, "warm-up", 10);
            claim(etcd, store, "hundred", 100);
            if (Rig.SOAK) {
                claim(etcd, store, "default", 1_024);
            }
        }
    }

    private static void claim(Etcd etcd, MarkStore store, String namespace, int size) {
        Supplier<SnowflakeGenerator.Builder> builder = () -> SnowflakeGenerator.builder()
                .strategy(store)
                .namespace(namespace)
                .acquireTimeout(Duration.ofMinutes(2))
                .maxWorkerId(size - 1);
        long requests = etcd.metric(0, "grpc_server_started_total");
        long start = System.nanoTime();

        List<SnowflakeGenerator> generators =
                Machine.together(size, i -> builder.get().build());

        long millis = (System.nanoTime() - start) / 1_000_000;
        requests = etcd.metric(0, "grpc_server_started_total") - requests;
        System.out.printf(
                "FIGURE %d claims on a pool of %d: %d ms in all, %.1f etcd requests each%n",
                size, size, millis, (double) requests / size);
        assertThat(generators.stream().map(Ids::workerOf))
                .doesNotHaveDuplicates()
                .hasSize(size);
        assertThatThrownBy(builder.get().acquireTimeout(Duration.ofSeconds(2))::build)
                .hasMessageContainingAll("The pool is full", size + " are held");
        generators.forEach(SnowflakeGenerator::close);
    }
}
