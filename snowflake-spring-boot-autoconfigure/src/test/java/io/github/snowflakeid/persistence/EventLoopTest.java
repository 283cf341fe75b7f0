package io.github.snowflakeid.persistence;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.MongoServer;
import io.github.snowflakeid.testing.PostgresDatabase;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The reactive adapters wait for an ID on a thread that is meant for it. */
@Tag("server")
@Tag("full")
class EventLoopTest {

    @RegisterExtension
    static final PostgresDatabase postgres = new PostgresDatabase("CREATE TABLE note (id BIGINT PRIMARY KEY)");

    @TempDir
    Path marks;

    /** BlockHound needs a flag and cannot be removed again, so it gets a JVM of its own. */
    @Test
    void noEventLoopWaitsWhileTheStoreIsDown() {
        try (MongoServer mongo = MongoServer.orContainer()) {
            String output = Machine.run(
                    List.of(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-XX:+AllowRedefinitionToAddDeleteMethods",
                            "-XX:+IgnoreUnrecognizedVMOptions",
                            "-XX:+EnableDynamicAgentLoading",
                            "-XX:TieredStopAtLevel=1",
                            "-cp",
                            System.getProperty("java.class.path"),
                            WatchedApplication.class.getName(),
                            marks.toString(),
                            postgres.r2dbcUrl(),
                            mongo.uri()),
                    Duration.ofMinutes(3));

            assertThat(output.lines().filter(line -> line.startsWith("store ")))
                    .containsExactly(
                            "store up /handler: an ID, not blocked",
                            "store up /r2dbc: an ID, not blocked",
                            "store up /mongo: an ID, not blocked",
                            "store down /handler: WorkerUnavailableException, not blocked",
                            "store down /r2dbc: WorkerUnavailableException, not blocked",
                            "store down /mongo: WorkerUnavailableException, not blocked",
                            "store down /careless: WorkerUnavailableException, blocked");
        }
    }
}
