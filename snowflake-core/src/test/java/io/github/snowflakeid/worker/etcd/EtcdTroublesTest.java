package io.github.snowflakeid.worker.etcd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.testing.Etcd;
import io.github.snowflakeid.testing.Machine;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("server")
class EtcdTroublesTest {

    @Test
    void anEtcdThatIsOutOfSpaceIsNamedAsTheCause() {
        try (Etcd etcd = Etcd.cluster(1, "--quota-backend-bytes=200000");
                MarkStore store = etcd.store()) {
            assertThat(catchThrowable(() -> etcd.put("/filler", "x".repeat(300_000))))
                    .hasStackTraceContaining("space exceeded");

            assertThatIllegalArgumentException()
                    .isThrownBy(SnowflakeGenerator.builder().strategy(store)::build)
                    .withMessageContainingAll("out of space", "alarm disarm");
        }
    }

    /** A JVM reads its hosts file's name only once, so this takes a process of its own. */
    @Test
    void theSecondAddressOfANameIsUsedWhenTheFirstIsDown(@TempDir Path directory) throws Exception {
        Path hosts = Files.writeString(directory.resolve("hosts"), "127.0.0.2 etcd.test\n127.0.0.1 etcd.test\n");
        try (Etcd etcd = Etcd.start()) {
            Machine.run(Machine.java(
                    "-Djdk.net.hosts.file=" + hosts,
                    "-cp",
                    System.getProperty("java.class.path"),
                    Claim.class.getName(),
                    "etcd.test:" + etcd.port(0)));

            assertThat(etcd.keys("/snowflake/default/marks/")).hasSize(1);
        }
    }

    static final class Claim {
        public static void main(String[] endpoints) {
            try (MarkStore store = new EtcdStoreBuilder(List.of(endpoints)).build()) {
                SnowflakeGenerator.builder()
                        .strategy(store)
                        .acquireTimeout(Duration.ofSeconds(15))
                        .build()
                        .close();
            }
        }
    }
}
