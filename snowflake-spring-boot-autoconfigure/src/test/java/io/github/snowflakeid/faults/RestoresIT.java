package io.github.snowflakeid.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.testing.Fleet;
import io.github.snowflakeid.testing.MongoServer;
import io.github.snowflakeid.testing.Redis;
import io.github.snowflakeid.testing.RedisServer;
import io.github.snowflakeid.testing.ZooKeeperServer;
import io.github.snowflakeid.worker.mongodb.Driver;
import io.github.snowflakeid.worker.zookeeper.ZooKeeperMarkStore;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.curator.framework.CuratorFramework;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The restore that each store's own manual describes, under running instances. {@link ForgottenFleetIT} has etcd and PostgreSQL. */
@Tag("full")
@Timeout(180)
class RestoresIT {
    @Test
    void redisOnAnOlderFile() {
        try (Redis redis = Redis.start();
                MarkStore store = new RedisServer.Opener().apply("" + redis.port())) {
            holdersComeBack("Redis", store, redis::backUp, () -> {});
        }
    }

    @Test
    void zooKeeperOnAnOlderDirectory() {
        try (ZooKeeperServer server = new ZooKeeperServer();
                MarkStore store = server.store();
                CuratorFramework applications = server.connect()) {
            MarkStore onTheirs = new ZooKeeperMarkStore(applications, "/other");
            holdersComeBack(
                    "ZooKeeper",
                    store,
                    () -> {
                        Runnable restore = server.backUp();
                        // The server refuses a client that has seen more transactions than it has itself.
                        IntStream.range(0, 500).forEach(i -> onTheirs.compareAndSet("n", "k" + i, null, "v"));
                        return restore;
                    },
                    () -> assertThatThrownBy(() -> onTheirs.read("n", "k"))
                            .hasMessageContaining("restored from older data"));
        }
    }

    @Test
    void aNewReplicaSetAtTheSameAddressIsExplained() {
        try (MongoServer server = MongoServer.with("--replSet=set", "--oplogSize=16")) {
            String uri = server.uri() + "?replicaSet=set";
            initiate(server);
            // The restart holds an election, so the old set's term is later than the new one's.
            server.crash();
            server.start();
            try (Driver.Connection application = Driver.BLOCKING.connect(uri)) {
                await().atMost(Duration.ofMinutes(1))
                        .ignoreExceptions()
                        .until(() -> application.store().compareAndSet("n", "k", null, "v"));
                server.buildAnew();
                initiate(server);
                assertThatThrownBy(() -> application.store().read("n", "k")).hasMessageContaining("stop all instances");
            }
            try (Driver.Connection restarted = Driver.BLOCKING.connect(uri)) {
                assertThat(restarted.store().compareAndSet("n", "k", null, "v")).isTrue();
            }
        }
    }

    private static void initiate(MongoServer server) {
        server.admin("{replSetInitiate: {_id: 'set', members: [{_id: 0, host: '127.0.0.1:" + server.port() + "'}]}}");
        await().atMost(Duration.ofMinutes(1))
                .until(() -> server.admin("{hello: 1}").getBoolean("isWritablePrimary"));
    }

    /** The pool has room for exactly the newcomers, so one that trusted the backup would land on a holder. */
    private static void holdersComeBack(
            String name, MarkStore store, Supplier<Runnable> backUp, Runnable afterRestore) {
        try (Fleet fleet = new Fleet(() -> SnowflakeGenerator.builder()
                .strategy(store)
                .maxWorkerId(11)
                .reclaimWhenEmpty(false)
                .reserveAhead(Duration.ofMinutes(5)))) {
            fleet.add(2);
            Runnable restore = backUp.get();
            List<SnowflakeGenerator> forgotten = fleet.add(6);
            restore.run();
            afterRestore.run();
            await().atMost(Duration.ofSeconds(25))
                    .until(() ->
                            forgotten.stream().anyMatch(each -> each.status().storeLosses() > 0));
            fleet.add(4);
            fleet.awaitRounds(500);
            assertThat(forgotten).allMatch(each -> each.status().storeLosses() > 0);
            assertThat(fleet.finish(name + " restored")).isEqualTo(Fleet.Result.CLEAN);
        }
    }
}
