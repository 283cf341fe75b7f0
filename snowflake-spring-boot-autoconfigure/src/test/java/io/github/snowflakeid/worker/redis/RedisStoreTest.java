package io.github.snowflakeid.worker.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.awaitility.Awaitility.await;
import static org.mockito.Mockito.mock;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.Redis;
import io.lettuce.core.ReadFrom;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisStaticMasterReplicaConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** Redis through Lettuce. */
@Tag("full")
class RedisStoreTest extends RedisStoreContract {

    @BeforeAll
    static void startServer() {
        redis = Redis.start("--repl-diskless-sync-delay", "0");
    }

    @Override
    RedisConnectionFactory factory(int port) {
        return new LettuceConnectionFactory("127.0.0.1", port);
    }

    @Test
    void itUsesTheMasterThoughTheApplicationReadsFromReplicas() {
        try (Redis replica = Redis.start("--replicaof", "127.0.0.1", "" + redis.port())) {
            replica.awaitReply("INFO replication", "master_link_status:up");
            var servers = new RedisStaticMasterReplicaConfiguration("127.0.0.1", replica.port());
            servers.addNode("127.0.0.1", redis.port());
            var fromReplicas = LettuceClientConfiguration.builder()
                    .readFrom(ReadFrom.REPLICA)
                    .build();
            store.compareAndSet(namespace, "k", null, "a");

            try (MarkStore other =
                    new RedisMarkStore(new LettuceConnectionFactory(servers, fromReplicas), "snowflake")) {
                assertThat(other.read(namespace, "k")).isEqualTo("a");
            }
            assertThat(replica.send("INFO commandstats")).doesNotContain("cmdstat_eval");
        }
    }

    @Test
    void aFactoryOfAnotherKindIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new RedisMarkStore(mock(RedisConnectionFactory.class), "snowflake"))
                .withMessageContaining("LettuceConnectionFactory or a JedisConnectionFactory");
    }

    @Test
    @SuppressWarnings("deprecation")
    void marksStayWhenTheApplicationSwitchesItsDatabase() {
        LettuceConnectionFactory application = new LettuceConnectionFactory("127.0.0.1", redis.port());
        try (MarkStore ours = new RedisMarkStore(application, "snowflake")) {
            ours.compareAndSet(namespace, "k", null, "a");
            application.setDatabase(3);
            redis.send("CLIENT KILL TYPE normal");
            assertThat(await().ignoreExceptions().until(() -> ours.readAll(namespace), all -> true))
                    .containsEntry("k", "a");
        }
    }

    @Test
    void jedisFollowsASlotThatIsMigrating() {
        int bus = Machine.freePort();
        try (Redis from = Redis.cluster();
                Redis to = Redis.start(
                        "--cluster-enabled", "yes", "--cluster-port", "" + bus, "--cluster-announce-ip", "127.0.0.1")) {
            from.send("CLUSTER MEET 127.0.0.1 " + to.port() + " " + bus);
            to.awaitReply("CLUSTER INFO", "cluster_state:ok");
            from.awaitReply("CLUSTER NODES", lastLine(to.send("CLUSTER MYID")));
            var nodes = new RedisClusterConfiguration(List.of("127.0.0.1:" + from.port()));
            try (MarkStore ours = new RedisMarkStore(new JedisConnectionFactory(nodes), "snowflake")) {
                ours.compareAndSet("n", "k", null, "a");
                String slot = "CLUSTER SETSLOT "
                        + from.send("CLUSTER KEYSLOT snowflake:n").replaceAll("\\D", "");
                to.send(slot + " IMPORTING " + lastLine(from.send("CLUSTER MYID")));
                from.send(slot + " MIGRATING " + lastLine(to.send("CLUSTER MYID")));
                from.send("MIGRATE 127.0.0.1 " + to.port() + " snowflake:n 0 5000");
                assertThat(from.send("HGET snowflake:n k")).startsWith("-ASK");

                assertThat(ours.compareAndSet("n", "k", "a", "b")).isTrue();
                assertThat(ours.read("n", "k")).isEqualTo("b");
            }
        }
    }

    private static String lastLine(String reply) {
        return reply.strip().replaceAll("(?s).*\n", "");
    }
}
