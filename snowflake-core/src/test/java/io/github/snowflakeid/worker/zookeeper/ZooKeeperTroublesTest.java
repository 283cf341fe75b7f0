package io.github.snowflakeid.worker.zookeeper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.WorkerUnavailableException;
import io.github.snowflakeid.testing.Ids;
import io.github.snowflakeid.testing.Proxy;
import io.github.snowflakeid.testing.ZooKeeperServer;
import java.io.IOException;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.state.ConnectionState;
import org.apache.zookeeper.CreateMode;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A store on an application's client that retries for ever, behind a link that fails. */
@Timeout(120)
@Tag("full")
class ZooKeeperTroublesTest {

    private static ZooKeeperServer server;
    private static CuratorFramework operator;

    private final String namespace = "t" + UUID.randomUUID();
    private final MarkStore direct = new ZooKeeperMarkStore(operator, "/snowflake");
    private final Proxy proxy = new Proxy(server.port());
    private final CuratorFramework curator = ZooKeeperServer.client(server.address(proxy.port()))
            .sessionTimeoutMs(6_000)
            .build();
    private MarkStore store;

    @BeforeAll
    static void start() {
        server = new ZooKeeperServer();
        operator = server.connect();
    }

    @AfterAll
    static void stop() {
        operator.close();
        server.close();
    }

    @BeforeEach
    void connect() throws InterruptedException {
        curator.start();
        assertThat(curator.blockUntilConnected(60, TimeUnit.SECONDS)).isTrue();
        store = new ZooKeeperMarkStore(curator, "/snowflake");
    }

    @AfterEach
    void disconnect() throws IOException {
        proxy.close();
        curator.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aWriteWhoseReplyIsLostIsNeitherConfirmedNorDenied(boolean exists) {
        direct.compareAndSet(namespace, exists ? "k" : "another", null, "old");
        proxy.before("the new value", proxy::blackHole);

        assertThatThrownBy(() -> store.compareAndSet(namespace, "k", exists ? "old" : null, "the new value"))
                .isInstanceOf(WorkerUnavailableException.class)
                .hasMessageContaining("Check the connect string");
        proxy.heal();
        await().ignoreExceptions().until(() -> "the new value".equals(store.read(namespace, "k")));
    }

    @Test
    void aDelayedWriteMissesAnEntryThatWasDeletedAndMadeAgain() {
        direct.compareAndSet(namespace, "k", null, "ours");
        proxy.before("the late value", () -> {
            try {
                operator.delete().deletingChildrenIfNeeded().forPath("/snowflake/" + namespace + "/k");
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
            direct.compareAndSet(namespace, "k", null, "a stranger's");
        });

        assertThat(store.compareAndSet(namespace, "k", "ours", "the late value"))
                .isFalse();
        assertThat(direct.read(namespace, "k")).isEqualTo("a stranger's");
    }

    @Test
    void aHolderServesThroughAnExpiredSessionAndKeepsItsWorker() throws Exception {
        CountDownLatch lost = new CountDownLatch(1);
        curator.getConnectionStateListenable().addListener((client, state) -> {
            if (state == ConnectionState.LOST) {
                lost.countDown();
            }
        });
        String sign = "/" + namespace;
        curator.create().withMode(CreateMode.EPHEMERAL).forPath(sign);
        try (SnowflakeGenerator holder = SnowflakeGenerator.builder()
                .strategy(store)
                .namespace(namespace)
                .build()) {
            int worker = Ids.workerOf(holder);
            proxy.blackHole();
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> operator.checkExists().forPath(sign) == null);
            assertThat(Ids.workerOf(holder)).isEqualTo(worker);

            proxy.heal();
            assertThat(lost.await(60, TimeUnit.SECONDS)).isTrue();
            await().atMost(Duration.ofMinutes(1))
                    .ignoreExceptions()
                    .until(() -> store.time().isPresent());
            assertThat(Ids.workerOf(holder)).isEqualTo(worker);
            assertThat(holder.status().storeLosses()).isZero();
        }
        assertThat(direct.readAll(namespace).values()).anyMatch(mark -> mark.endsWith(" released"));
    }
}
