package io.github.snowflakeid.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.testing.Database;
import io.github.snowflakeid.testing.Ids;
import io.github.snowflakeid.testing.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.ds.PGSimpleDataSource;

/** True copies of one JVM, made by {@code fork()} between the two hooks of a checkpoint. */
@Tag("full")
@EnabledOnOs(OS.LINUX)
class CopiesIT {

    private static final List<String> NAMES = List.of("before", "copy00", "copy01", "copy10", "copy11");

    @TempDir
    Path directory;

    @Test
    void fourCopiesRepeatNoIdAndNoNumber() throws IOException {
        String home = System.getenv("JAVA_25_HOME");
        assumeTrue(home != null && !home.isEmpty(), "JAVA_25_HOME is not set.");
        // Copies share the position in an open jar, and would spoil each other's reading of it.
        String classes = directory.resolve("classes").toString();
        for (Class<?> type : List.of(SnowflakeGenerator.class, PGSimpleDataSource.class)) {
            Machine.run(List.of(
                    home + "/bin/jar",
                    "--extract",
                    "--dir",
                    classes,
                    "--file",
                    Machine.location(type).toString()));
        }
        Machine.run(List.of(
                home + "/bin/javac",
                "-proc:none",
                "-cp",
                classes,
                "-d",
                classes,
                Path.of("src/test/resources/copies/Copies.java")
                        .toAbsolutePath()
                        .toString()));
        Path log = directory.resolve("log");
        try (Database database = Database.postgres()) {
            // A copy has only the thread that forked, so it can neither compile nor collect garbage.
            Process process = Machine.start(
                    List.of(
                            home + "/bin/java",
                            "-Xint",
                            "-XX:+UnlockExperimentalVMOptions",
                            "-XX:+UseEpsilonGC",
                            "-Xmx1g",
                            "--enable-native-access=ALL-UNNAMED",
                            "-cp",
                            classes,
                            "Copies",
                            database.url()),
                    log);
            try {
                await().atMost(Duration.ofSeconds(60))
                        .untilAsserted(() -> assertThat(NAMES)
                                .as(Files.readString(log))
                                .allMatch(name -> Files.exists(directory.resolve(name + ".numbers"))));
            } finally {
                Machine.kill(process);
            }
        }

        Ids.assertRisingAndDistinct(read(".ids"));
        Ids.assertRisingAndDistinct(read(".numbers"));
    }

    private List<long[]> read(String suffix) {
        return NAMES.stream()
                .map(name -> Machine.unchecked(() -> Files.readAllLines(directory.resolve(name + suffix))).stream()
                        .mapToLong(Long::parseLong)
                        .toArray())
                .toList();
    }
}
