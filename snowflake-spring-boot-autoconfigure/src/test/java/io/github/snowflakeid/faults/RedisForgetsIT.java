package io.github.snowflakeid.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.testing.Fleet;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.Redis;
import io.github.snowflakeid.worker.redis.RedisMarkStore;
import io.lettuce.core.resource.ClientResources;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisSentinelConfiguration;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/**
 * Redis loses marks under a fleet in which every instance has its own client, half of them Lettuce and half Jedis. The
 * pool is small, so a newcomer that did not wait would land on a holder.
 */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
@Tag("full")
class RedisForgetsIT {

    private static final int HOLDERS = 16;
    private static final int NEWCOMERS = 8;

    private final ClientResources threads = ClientResources.create();
    private final List<MarkStore> stores = new CopyOnWriteArrayList<>();

    /** Only the very first start skips the grace, to save time. */
    private volatile boolean firstStart = true;

    @AfterEach
    void closeClients() {
        stores.forEach(MarkStore::close);
        threads.shutdown().syncUninterruptibly();
    }

    @Test
    void flushAll() {
        try (Redis redis = Redis.start();
                Fleet fleet = fleet(new RedisStandaloneConfiguration("127.0.0.1", redis.port()))) {
            List<SnowflakeGenerator> holders = fleet.add(HOLDERS);

            assertThat(redis.send("FLUSHALL")).startsWith("+OK");

            assertThat(newcomersArrive(fleet, holders, "FLUSHALL")).isEqualTo(Fleet.Result.CLEAN);
        }
    }

    /**
     * The soak's outage is long enough for a client's own back-off to outgrow the grace. It would also outlast a small
     * pool's default reservation, after which calls are rightly refused.
     */
    @Test
    void aRestartWithNoPersistence() {
        try (Redis redis = Redis.start();
                Fleet fleet = new Fleet(() -> instance(new RedisStandaloneConfiguration("127.0.0.1", redis.port()))
                        .reserveAhead(Duration.ofMinutes(5)))) {
            List<SnowflakeGenerator> holders = fleet.add(HOLDERS);

            redis.kill();
            long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(Rig.SOAK ? 40 : 0);
            Rig.waitUntil(
                    "every holder has missed the server",
                    () -> System.nanoTime() > end
                            && holders.stream().allMatch(each -> each.status().storeFailures() > 0));
            redis.restart();

            assertThat(newcomersArrive(fleet, holders, "restart")).isEqualTo(Fleet.Result.CLEAN);
        }
    }

    /** The replica misses the claims of half of the holders. A master that survives goes on taking writes for a while. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSentinelFailoverThatLosesWrites(boolean masterDies) {
        try (Redis master = Redis.start("--repl-diskless-sync-delay", "0");
                Redis replica = Redis.start("--replicaof", "127.0.0.1", "" + master.port())) {
            replica.awaitReply("INFO replication", "master_link_status:up");
            try (Redis sentinel = Redis.sentinel(master);
                    Fleet fleet =
                            fleet(new RedisSentinelConfiguration("main", Set.of("127.0.0.1:" + sentinel.port())))) {
                fleet.add(HOLDERS / 2);
                sentinel.awaitReply("SENTINEL REPLICAS main", "master-link-status\r\n$2\r\nok");
                replica.send("CONFIG SET masteruser nobody masterauth wrong\r\nCLIENT KILL TYPE master");
                List<SnowflakeGenerator> lost = fleet.add(HOLDERS / 2);
                assertThat(replica.send("HLEN snowflake:default")).isNotEqualTo(master.send("HLEN snowflake:default"));

                if (masterDies) {
                    master.kill();
                } else {
                    sentinel.awaitReply("SENTINEL FAILOVER main", "+OK");
                }
                sentinel.awaitReply("SENTINEL GET-MASTER-ADDR-BY-NAME main", "" + replica.port());
                // The namespace is not empty, so a newcomer can know of the loss only once a holder has noticed it.
                Rig.waitUntil(
                        "a holder has noticed",
                        () -> replica.send("HGET snowflake:default grace").contains("open"));

                assertThat(newcomersArrive(fleet, lost, masterDies ? "failover" : "failover from a live master"))
                        .isEqualTo(Fleet.Result.CLEAN);
            }
        }
    }

    private Fleet.Result newcomersArrive(Fleet fleet, List<SnowflakeGenerator> holders, String title) {
        firstStart = false;
        long start = System.nanoTime();
        Machine.together(2, task -> {
            if (task == 0) {
                return fleet.add(NEWCOMERS);
            }
            Rig.waitUntil(
                    "every holder is back",
                    () -> holders.stream().allMatch(each -> each.status().storeLosses() > 0));
            System.out.println("FIGURE Redis, " + title + ": the holders were back after "
                    + (System.nanoTime() - start) / 1_000_000 + " ms");
            return holders;
        });
        fleet.awaitRounds(500);
        return fleet.finish("Redis, " + title);
    }

    private Fleet fleet(RedisConfiguration servers) {
        return new Fleet(() -> instance(servers));
    }

    private SnowflakeGenerator.Builder instance(RedisConfiguration servers) {
        SnowflakeGenerator.Builder builder =
                SnowflakeGenerator.builder().strategy(newStore(servers)).maxWorkerId(31);
        return firstStart ? builder.reclaimWhenEmpty(false) : builder;
    }

    private synchronized MarkStore newStore(RedisConfiguration servers) {
        RedisConnectionFactory factory;
        if (stores.size() % 2 == 0) {
            factory = new LettuceConnectionFactory(
                    servers,
                    LettuceClientConfiguration.builder()
                            .clientResources(threads)
                            .build());
        } else if (servers instanceof RedisSentinelConfiguration sentinel) {
            factory = new JedisConnectionFactory(sentinel);
        } else {
            factory = new JedisConnectionFactory((RedisStandaloneConfiguration) servers);
        }
        MarkStore store = new RedisMarkStore(factory, "snowflake");
        stores.add(store);
        return store;
    }
}
