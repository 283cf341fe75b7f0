package io.github.snowflakeid.worker.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.WorkerUnavailableException;
import io.github.snowflakeid.testing.Logs;
import io.github.snowflakeid.testing.Proxy;
import io.github.snowflakeid.testing.Redis;
import io.github.snowflakeid.worker.MarkStoreContract;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/** What the store must do on each server and with each client. */
abstract class RedisStoreContract extends MarkStoreContract {

    protected static Redis redis;

    /** A factory whose own time-out is a minute. */
    abstract RedisConnectionFactory factory(int port);

    @AfterAll
    static void stopServer() {
        if (redis != null) {
            redis.close();
            redis = null;
        }
    }

    @Override
    protected MarkStore newStore() {
        return new RedisMarkStore(factory(redis.port()), "snowflake");
    }

    @Override
    protected SnowflakeGenerator.Builder pool(int size) {
        return super.pool(size).reclaimWhenEmpty(false);
    }

    @Test
    void aNamespaceIsOneHashThatNeverExpires() {
        store.compareAndSet(namespace, "marks/7", null, "text");

        assertThat(redis.send("HGETALL snowflake:" + namespace)).isEqualTo("*2\r\n$7\r\nmarks/7\r\n$4\r\ntext\r\n");
        assertThat(redis.send("TTL snowflake:" + namespace)).isEqualTo(":-1\r\n");
    }

    @Test
    void anEmptyTextIsNotAnAbsentEntry() {
        assertThat(store.compareAndSet(namespace, "k", "", "a")).isFalse();
        assertThat(store.compareAndSet(namespace, "k", null, "")).isTrue();
        assertThat(store.compareAndSet(namespace, "k", null, "a")).isFalse();
        assertThat(store.read(namespace, "k")).isEmpty();
    }

    @Test
    void itTellsTheServersTime() {
        Instant before = Instant.now().minusMillis(1);

        assertThat(store.time().orElseThrow()).isBetween(before, Instant.now());
    }

    @Test
    void anEmptyNamespaceOpensAGrace() {
        open(super.pool(1).reclaimGrace(Duration.ofSeconds(1)));

        assertThat(store.read(namespace, "grace")).endsWith("closed");
    }

    @Test
    void onlyAPolicyThatCanDropTheKeyIsWarnedOfAndOnlyOnce() {
        try (Logs logs = new Logs();
                MarkStore second = newStore()) {
            redis.send("CONFIG SET maxmemory-policy volatile-lru");
            store.readAll(namespace);
            assertThat(logs.warnings()).isEmpty();

            redis.send("CONFIG SET maxmemory-policy allkeys-lfu");
            second.readAll(namespace);
            second.readAll(namespace);
            assertThat(logs.warnings()).singleElement().asString().contains("'allkeys-lfu'", "noeviction");
        } finally {
            redis.send("CONFIG SET maxmemory-policy noeviction");
        }
    }

    @Test
    void aMasterThatBecameAReplicaIsNotRead() {
        store.compareAndSet(namespace, "k", null, "old");
        try (Proxy silent = new Proxy(redis.port())) {
            silent.blackHole();
            redis.send("REPLICAOF 127.0.0.1 " + silent.port());

            assertThatThrownBy(() -> store.read(namespace, "k")).hasMessageContaining("READONLY");
            assertThatThrownBy(() -> store.readAll(namespace)).hasMessageContaining("READONLY");
            assertThatThrownBy(() -> store.compareAndSet(namespace, "k", "new", "newer"))
                    .isInstanceOf(WorkerUnavailableException.class)
                    .hasMessageContaining("READONLY");
        } catch (IOException e) {
            throw new AssertionError(e);
        } finally {
            redis.send("REPLICAOF NO ONE");
        }
    }

    @Test
    @Timeout(45)
    void aWriteThatTimedOutIsNeverSentAgainAndTheNextCallReconnects() throws IOException {
        try (Proxy proxy = new Proxy(redis.port())) {
            try (MarkStore relayed = new RedisMarkStore(factory(proxy.port()), "snowflake")) {
                relayed.compareAndSet(namespace, "k", null, "a");
                proxy.blackHole();
                assertThatThrownBy(() -> relayed.compareAndSet(namespace, "k", "a", "late"))
                        .isInstanceOf(WorkerUnavailableException.class);
                proxy.heal();

                assertThat(relayed.read(namespace, "k")).isEqualTo("a");
            }
            await().until(() -> proxy.openSockets() == 0);
        }
    }

    @Test
    void aFullServerIsNotTakenForOneThatIsDown() {
        redis.send("CONFIG SET maxmemory 1");
        try {
            assertThatThrownBy(() -> store.compareAndSet(namespace, "k", null, "a"))
                    .hasMessageContaining("Raise its maxmemory")
                    .hasMessageNotContaining("is running");
        } finally {
            redis.send("CONFIG SET maxmemory 0");
        }
    }
}
