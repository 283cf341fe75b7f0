package io.github.snowflakeid.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.WorkerUnavailableException;
import io.github.snowflakeid.testing.FullPool;
import io.github.snowflakeid.testing.Ids;
import io.github.snowflakeid.testing.Proxy;
import io.github.snowflakeid.testing.Severable;
import io.github.snowflakeid.testing.StoreServer;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** The faults that every store must come through, with real processes against its real server. */
@Timeout(value = 30, unit = TimeUnit.MINUTES)
@Tag("full")
abstract class StoreFaults {

    abstract StoreServer startServer();

    @Test
    void mixedFaultsRepeatNoId() throws Exception {
        try (StoreServer server = startServer();
                MarkStore store = server.store();
                Rig rig = Rig.withRival(List.of(server.port()), ports -> Rig.storeOption(server, ports.get(0)))) {
            rig.awaitService();
            boolean trustsTheRivalsClock =
                    store.time().isEmpty() && store.newLease("default").isEmpty();
            rig.pausePastTheLease();
            rig.awaitService();
            rig.blackHole();
            rig.awaitService();
            rig.holder().proxies.forEach(Proxy::cut);
            rig.awaitExtension();

            server.wipe();
            Rig.waitUntil("the namespace is mended", () -> isMended(store));
            rig.awaitExtension();

            NodeProcess holder = rig.holder();
            server.crash();
            Rig.awaitRefusal(holder);
            server.start();
            rig.awaitService();

            // By this clock the holders' marks have passed. Only a store with a clock of its own can contradict it.
            NodeProcess rival = rig.rival();
            rival.stepClock(Rig.SOAK ? 35 : 6);
            if (trustsTheRivalsClock) {
                Rig.awaitIds(rival);
            }
            rig.awaitExtension();
            rival.stepClock(0);
            rig.awaitService();

            rig.killInABurst();
            rig.awaitService();
            rig.finish(getClass().getSimpleName() + ", mixed faults").assertClean(1_000_000);
        }
    }

    private static boolean isMended(MarkStore store) {
        try {
            return String.valueOf(store.read("default", "grace")).endsWith("closed");
        } catch (WorkerUnavailableException reconnecting) {
            return false;
        }
    }

    @Test
    @EnabledIfSystemProperty(named = "soak", matches = "true")
    void theLastWorkerIdOfAFullSizedPoolIsClaimed() {
        try (StoreServer server = startServer();
                MarkStore store = server.store()) {
            FullPool.hold(store, 1, 1_024);
            Severable link = new Severable();
            SnowflakeGenerator.Builder builder = SnowflakeGenerator.builder()
                    .strategy(link.to(store))
                    .namespace(FullPool.NAMESPACE)
                    .reclaimWhenEmpty(false);
            // The first claim in a namespace also writes its layout.
            builder.build().close();
            long callsBefore = link.calls();
            try (SnowflakeGenerator generator = builder.build()) {
                System.out.println("FIGURE " + getClass().getSimpleName() + ", a claim among 1,023 held: "
                        + (link.calls() - callsBefore) + " calls of the store");
                assertThat(Ids.workerOf(generator)).isZero();
            }
        }
    }
}
