package io.github.snowflakeid;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.testing.Database;
import io.github.snowflakeid.testing.Etcd;
import io.github.snowflakeid.testing.Ids;
import io.github.snowflakeid.testing.MapStore;
import io.github.snowflakeid.testing.ScriptedClock;
import io.github.snowflakeid.worker.jdbc.JdbcMarkStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.springframework.jdbc.core.JdbcTemplate;

/** What users have stored. Every later release must pass this with the files under stored/v1 unchanged. */
class StoredFormatsTest {

    private static final Path FIXTURES = Path.of("src/test/resources/stored/v1");

    /** The fixtures' usable mark is five seconds ahead of the scripted clock. */
    private static final Instant ABOVE_THE_MARK = Instant.parse("2026-01-01T00:00:05.001Z");

    private final SnowflakeGenerator.Builder builder =
            SnowflakeGenerator.builder().clock(new ScriptedClock()).randomSequenceStart(false);

    @Test
    void aMarkFile(@TempDir Path directory) throws IOException {
        String name = "default_1288834974657-1ms-t41n10s12_7.mark";
        Files.copy(FIXTURES.resolve(name), directory.resolve(name));

        assertResumes(builder.workerId(7).stateDirectory(directory), 7);
    }

    @Test
    void etcdValues() throws IOException {
        try (Etcd etcd = Etcd.start();
                MarkStore store = etcd.store()) {
            for (String line : Files.readAllLines(FIXTURES.resolve("etcd.tsv"))) {
                etcd.put(line.substring(0, line.indexOf('\t')), line.substring(line.indexOf('\t') + 1));
            }
            assertResumes(builder.strategy(store).namespace("Orders").maxWorkerId(2), 1);
        }
    }

    @Test
    void graceAndHolderEntries() throws IOException {
        MarkStore store = new MapStore();
        for (String line : Files.readAllLines(FIXTURES.resolve("grace-and-holder.tsv"))) {
            store.compareAndSet("default", line.split("\t", -1)[0], null, line.split("\t", -1)[1]);
        }
        try (SnowflakeGenerator generator = builder.strategy(store)
                .maxWorkerId(1)
                .reclaimGrace(Duration.ZERO)
                .build()) {
            assertThat(store.read("default", "grace"))
                    .isEqualTo("snowflake-grace/1 token=0123456789abcdef0123456789abcdef closed");
            assertThat(generator.workers().get(1).holder()).isEqualTo("host=web-1 pid=42 application=my shop");
        }
    }

    @Test
    void tableRows() throws IOException {
        try (var database = Database.pool("jdbc:h2:mem:fixture")) {
            new JdbcTemplate(database).execute(Files.readString(FIXTURES.resolve("table.sql")));
            assertResumes(
                    builder.strategy(new JdbcMarkStore(database, "snowflake_worker", false))
                            .namespace("Orders")
                            .maxWorkerId(1),
                    1);
        }
    }

    @ParameterizedTest
    @CsvFileSource(resources = "/stored/v1/hostnames.csv")
    void hostNameHashes(String name, int min, int max, int worker) {
        builder.strategy(WorkerIdStrategy.hostname(name)).minWorkerId(min).maxWorkerId(max);
        assertThat(Ids.workerOf(builder.build())).isEqualTo(worker);
    }

    @ParameterizedTest
    @CsvFileSource(resources = "/stored/v1/text-forms.csv")
    void textForms(String decimal, String base32, String base62) {
        long id = Long.parseLong(decimal);
        Map.of(IdFormat.DECIMAL, decimal, IdFormat.BASE32, base32, IdFormat.BASE62, base62)
                .forEach((format, text) -> {
                    assertThat(format.parse(text)).isEqualTo(id);
                    assertThat(format.format(id)).isEqualTo(text);
                });
    }

    @Test
    void layoutSignatures() {
        assertThat(Stream.of(
                        IdLayout.TWITTER,
                        IdLayout.DISCORD,
                        IdLayout.INSTAGRAM,
                        IdLayout.SONYFLAKE,
                        IdLayout.JAVASCRIPT))
                .map(layout -> layout.bits().signature())
                .containsExactly(
                        "1288834974657-1ms-t41n10s12",
                        "1420070400000-1ms-t41n10s12",
                        "1314220021721-1ms-t40n13s10",
                        "1409529600000-10ms-t39s8n16",
                        "1735689600000-1ms-t40n6s7");
    }

    private static void assertResumes(SnowflakeGenerator.Builder builder, int worker) {
        try (SnowflakeGenerator generator = builder.build()) {
            assertThat(generator.layout().decode(generator.nextId()))
                    .isEqualTo(new IdParts(ABOVE_THE_MARK, 0, worker, 0));
        }
    }
}
