package com.example;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.testing.FatJar;
import io.github.snowflakeid.testing.KubernetesServer;
import io.github.snowflakeid.testing.MongoServer;
import io.github.snowflakeid.testing.RedisServer;
import io.github.snowflakeid.testing.StoreServer;
import io.github.snowflakeid.testing.ZooKeeperServer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The application was processed with no settings, so each strategy can only come from run time. */
class AheadOfTimeIT {

    // The application has clients of these two whatever its strategy, and they must not use their default addresses.
    @AutoClose
    private static final MongoServer mongo = new MongoServer();

    @AutoClose
    private static final RedisServer redis = new RedisServer();

    @Test
    void mongodb() {
        assertClaimsAndReleases("mongodb", mongo);
    }

    @Test
    void redis() {
        assertClaimsAndReleases("redis", redis);
    }

    @Test
    void kubernetes() {
        try (KubernetesServer server = new KubernetesServer()) {
            assertClaimsAndReleases("kubernetes", server, server.springProperties());
        }
    }

    @Test
    void zookeeper() {
        try (ZooKeeperServer server = new ZooKeeperServer()) {
            assertClaimsAndReleases("zookeeper", server, server.springProperties());
        }
    }

    private static void assertClaimsAndReleases(String strategy, StoreServer server, String... settings) {
        String[] choice = {"spring.aot.enabled=true", "snowflake.max-worker-id=0", "snowflake.strategy=" + strategy};
        String[] options = Stream.of(mongo.springProperties(), redis.springProperties(), settings, choice)
                .flatMap(Stream::of)
                .map(setting -> "-D" + setting)
                .toArray(String[]::new);

        assertThat(FatJar.run("stores", 0, options))
                .containsSubsequence("AOT-processed", "strategy " + strategy, "issued ", "state=HELD");
        try (MarkStore store = server.store()) {
            assertThat(store.read("default", "marks/0")).endsWith("released");
        }
    }
}
