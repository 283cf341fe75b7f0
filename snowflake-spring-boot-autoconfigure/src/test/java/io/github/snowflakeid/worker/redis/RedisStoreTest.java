package io.github.snowflakeid.worker.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.mockito.Mockito.mock;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.testing.Redis;
import io.lettuce.core.ReadFrom;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisStaticMasterReplicaConfiguration;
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
}
