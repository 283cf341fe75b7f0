package io.github.snowflakeid.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.WorkerUnavailableException;
import io.github.snowflakeid.testing.Fleet;
import io.github.snowflakeid.testing.ZooKeeperServer;
import io.github.snowflakeid.worker.zookeeper.ZooKeeperMarkStore;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 10, unit = TimeUnit.MINUTES)
@Tag("full")
class ZooKeeperEnsembleIT {

    @Test
    void aFleetAndItsNewcomersComeThroughTheLeadersDeath() {
        List<ZooKeeperServer> servers = ZooKeeperServer.ensembleOfThree();
        String all =
                servers.stream().map(server -> server.address(server.port())).collect(Collectors.joining(","));
        List<MarkStore> stores = new CopyOnWriteArrayList<>();
        try (Fleet fleet = new Fleet(() -> {
            MarkStore store = new ZooKeeperMarkStore(all, "/snowflake");
            stores.add(store);
            return SnowflakeGenerator.builder().strategy(store).maxWorkerId(7).acquireTimeout(Duration.ofMinutes(2));
        })) {
            List<SnowflakeGenerator> holders = fleet.add(4);
            servers.stream()
                    .filter(server -> server.report().contains("Mode: leader"))
                    .findFirst()
                    .orElseThrow()
                    .crash();
            fleet.add(4);

            // The pool is full, so these can start only on worker IDs that were freed under the new leader.
            Rig.waitUntil("every client is back", () -> stores.stream().allMatch(ZooKeeperEnsembleIT::answers));
            fleet.stop(holders.subList(0, 2));
            fleet.add(2);
            fleet.awaitRounds(500);

            assertThat(fleet.finish("ZooKeeper, the leader's death")).isEqualTo(Fleet.Result.CLEAN);
        } finally {
            stores.parallelStream().forEach(MarkStore::close);
            servers.forEach(ZooKeeperServer::close);
        }
    }

    private static boolean answers(MarkStore store) {
        try {
            return store.read("default", "layout") != null;
        } catch (WorkerUnavailableException reconnecting) {
            return false;
        }
    }
}
