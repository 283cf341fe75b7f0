package io.github.snowflakeid.worker.etcd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.etcd.jetcd.KeyValue;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.WorkerUnavailableException;
import io.github.snowflakeid.internal.Hostname;
import io.github.snowflakeid.testing.Etcd;
import io.github.snowflakeid.testing.Ids;
import io.github.snowflakeid.testing.Logs;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.Proxy;
import io.github.snowflakeid.testing.ScriptedClock;
import io.github.snowflakeid.worker.MarkStoreContract;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("server")
class EtcdStoreTest extends MarkStoreContract {

    @AutoClose
    private static Etcd etcd;

    @BeforeAll
    static void start() {
        etcd = Etcd.start();
    }

    @Override
    protected MarkStore newStore() {
        return etcd.store();
    }

    @Test
    void aLeaseOutlivesSeveralTtls() {
        open(pool(1));
        KeyValue owner = etcd.keys(owners()).get(0);
        assertThat(owner.getValue().toString())
                .contains("pid=" + ProcessHandle.current().pid(), Hostname.ofThisHost());

        await().during(Duration.ofSeconds(5))
                .atMost(Duration.ofSeconds(30))
                .pollInterval(Duration.ofMillis(500))
                .failFast(() -> etcd.keys(owners()).get(0).getCreateRevision() != owner.getCreateRevision())
                .until(() -> etcd.keys(owners()).get(0).getLease() == owner.getLease());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anOwnerRegistersAgainAfterItsLeaseOrKeyIsRemoved(boolean revoke) {
        SnowflakeGenerator generator = open(pool(8));
        int worker = Ids.workerOf(generator);
        if (revoke) {
            etcd.revokeLeasesOf(owners());
        } else {
            etcd.delete(owners());
        }

        await().until(() -> !etcd.keys(owners()).isEmpty());
        assertThat(Ids.workerOf(generator)).isEqualTo(worker);
        assertThat(generator.status().storeFailures()).isZero();
    }

    @Test
    void aLiveOwnerKeepsItsWorkerFromARivalWhoseClockIsAhead() {
        open(pool(1));
        InstantSource ahead = InstantSource.offset(InstantSource.system(), Duration.ofHours(1));

        assertThatThrownBy(pool(1).clock(ahead).acquireTimeout(Duration.ofMillis(300))::build)
                .hasMessageContaining("1 are held");
    }

    @Test
    void aHolderThatIsCutOffAndItsRivalShareNoIdAndItRecovers() throws IOException {
        ScriptedClock clock = new ScriptedClock();
        try (Proxy proxy = new Proxy(etcd.port(0));
                MarkStore distant = through(proxy);
                SnowflakeGenerator holder =
                        onOneTimeline(clock).strategy(distant).build()) {
            proxy.blackHole();
            SnowflakeGenerator rival = open(onOneTimeline(clock));
            List<Long> held = new ArrayList<>();
            List<Long> rivals = new ArrayList<>();
            for (int second = 0; second < 8; second++) {
                rivals.add(rival.nextId());
                if (second < 5) {
                    held.add(holder.nextId());
                } else if (second > 5) {
                    assertThatThrownBy(holder::nextId).isInstanceOf(WorkerUnavailableException.class);
                }
                clock.move(1_000);
            }
            rival.close();
            proxy.heal();

            held.add(await().atMost(Duration.ofSeconds(30)).ignoreExceptions().until(holder::nextId, id -> true));
            assertThat(held).isSorted().doesNotContainAnyElementsOf(rivals);
            assertThat(Collections.min(rivals)).isGreaterThan(held.get(4));
            assertThat(held.get(5)).isGreaterThan(Collections.max(rivals));
        }
    }

    @Test
    void aDelegatingWrapperKeepsTheLeaseAndTheDescription() {
        MarkStore wrapper = (MarkStore) java.lang.reflect.Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {MarkStore.class},
                (proxy, method, arguments) -> method.invoke(store, arguments));
        open(pool(1).strategy(wrapper));

        assertThat(etcd.keys(owners())).hasSize(1);
        assertThat(wrapper.description()).contains(etcd.endpoints());
    }

    @Test
    void aWrapperThatDropsTheLeaseIsWarnedOf() {
        try (Logs logs = new Logs()) {
            open(pool(1).strategy(new MarkStore() {
                @Override
                public Map<String, String> readAll(String name) {
                    return store.readAll(name);
                }

                @Override
                public boolean compareAndSet(String name, String key, String expected, String value) {
                    return store.compareAndSet(name, key, expected, value);
                }
            }));
            assertThat(logs.warnings()).singleElement().asString().contains("forward newLease");
        }
    }

    @Test
    void anUnreachableEtcdStopsStartUp() {
        try (MarkStore nowhere = new EtcdStoreBuilder(List.of("127.0.0.1:" + Machine.freePort())).build()) {
            assertThatThrownBy(pool(1).strategy(nowhere).acquireTimeout(Duration.ofSeconds(2))::build)
                    .isInstanceOf(WorkerUnavailableException.class)
                    .hasMessageContainingAll("snowflake.etcd.endpoints", "refused");
        }
    }

    private SnowflakeGenerator.Builder onOneTimeline(InstantSource clock) {
        return pool(1).clock(clock).randomSequenceStart(false).reserveAhead(Duration.ofSeconds(5));
    }

    private static MarkStore through(Proxy proxy) {
        return new EtcdStoreBuilder(List.of("127.0.0.1:" + proxy.port()))
                .leaseTtl(Duration.ofSeconds(2))
                .build();
    }

    private String owners() {
        return "/snowflake/" + namespace + "/owners/";
    }
}
