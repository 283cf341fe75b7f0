package io.github.snowflakeid.worker.zookeeper;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.testing.ZooKeeperServer;
import io.github.snowflakeid.worker.MarkStoreContract;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.curator.framework.CuratorFramework;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("full")
class ZooKeeperStoreTest extends MarkStoreContract {

    @AutoClose
    private static ZooKeeperServer server;

    @BeforeAll
    static void start() {
        server = new ZooKeeperServer();
    }

    @Override
    protected MarkStore newStore() {
        return server.store();
    }

    @Test
    void theStoredFormIsPinned() throws Exception {
        store.compareAndSet("Or.ders_1-a", "marks/7", null, "first");
        store.compareAndSet("Or.ders_1-a", "marks/7", "first", "second");
        assertThat(store.time().orElseThrow()).isBetween(Instant.now().minusSeconds(60), Instant.now());

        try (CuratorFramework curator = server.connect()) {
            String path = "/snowflake/Or%2Eders_1-a/marks%2F7";
            assertThat(curator.getData().forPath(path)).asString().isEqualTo("second");
            assertThat(curator.checkExists().forPath(path).getEphemeralOwner()).isZero();
            assertThat(curator.getChildren().forPath(path)).hasSize(1);
            assertThat(curator.getData().forPath("/snowflake/%clock")).isEmpty();
        }
    }

    @Test
    void dotsAreNamespacesAndEveryAsciiCharacterIsAKey() throws Exception {
        List.of(".", "..").forEach(dots -> store.compareAndSet(dots, dots, null, dots));
        List.of(".", "..").forEach(dots -> assertThat(store.readAll(dots)).isEqualTo(Map.of(dots, dots)));

        Map<String, String> written = new HashMap<>();
        for (int i = 0; i < 640; i++) {
            written.put(Character.toString(i % 128).repeat(1 + i / 128), "v" + i);
        }
        written.forEach((key, value) -> store.compareAndSet(namespace, key, null, value));
        try (CuratorFramework curator = server.connect()) {
            curator.create().forPath("/snowflake/" + namespace + "/100% foreign");
        }
        assertThat(store.readAll(namespace)).isEqualTo(written);
    }
}
