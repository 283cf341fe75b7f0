package io.github.snowflakeid.autoconfigure;

import static io.github.snowflakeid.testing.Contexts.nextParts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.counter.IdCounter;
import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.Database;
import io.github.snowflakeid.testing.MongoServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The tests of an application that never asked for a store treat its database roughly, and must not notice ours. */
@ExtendWith(OutputCaptureExtension.class)
class TestSuiteTest {

    private final DataSource database =
            new DriverManagerDataSource("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");
    private final JdbcTemplate sql = new JdbcTemplate(database);

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"DELETE FROM snowflake_worker", "DROP ALL OBJECTS", "SHUTDOWN"})
    void aWipeCausesNoPauseAndNoWarning(String wipe, CapturedOutput output) {
        assertUnnoticed(application(), () -> sql.execute(wipe), output);
    }

    @Test
    void norDoesAWipeAfterWhichTheNextContextTakesTheSameWorkerId(CapturedOutput output) {
        ApplicationContextRunner application = Contexts.runner(directory)
                .withBean(DataSource.class, () -> database)
                .withPropertyValues("snowflake.max-worker-id=0");
        application.withPropertyValues("snowflake.counters.ticket.start=1000").run(cached -> {
            IdCounter tickets = cached.getBean(IdCounter.class);
            sql.execute("DELETE FROM snowflake_worker");
            application.withPropertyValues("snowflake.counters.ticket.start=1").run(next -> {
                for (long expected = 1000; expected < 1100; expected++) {
                    assertThat(tickets.next()).isEqualTo(expected);
                }
            });
        });
        assertThat(output.getAll()).doesNotContain("WARN", "ERROR");
    }

    @Test
    @Tag("server")
    void norDoesAScriptThatTruncatesOrFlywaysClean(CapturedOutput output) throws IOException {
        Path scripts = Files.createDirectory(directory.resolve("migrations"));
        Files.writeString(scripts.resolve("V1__note.sql"), "CREATE TABLE note (id bigint PRIMARY KEY)");
        try (Database postgres = Database.postgres()) {
            Flyway flyway = Flyway.configure()
                    .dataSource(new DriverManagerDataSource(postgres.url()))
                    .locations("filesystem:" + scripts)
                    .cleanDisabled(false)
                    .load();
            flyway.migrate();
            assertUnnoticed(on(postgres), () -> postgres.sql().execute("TRUNCATE note, snowflake_worker"), output);
            postgres.sql().execute("TRUNCATE snowflake_worker");
            assertUnnoticed(
                    on(postgres),
                    () -> {
                        flyway.clean();
                        assertThat(flyway.migrate().migrationsExecuted).isOne();
                    },
                    output);
        }
    }

    @Test
    @Tag("full")
    void norDoesADroppedMongoDatabase(CapturedOutput output) {
        try (MongoServer mongo = MongoServer.orContainer()) {
            assertUnnoticed(
                    withCounter()
                            .withConfiguration(Contexts.boots("MongoAutoConfiguration"))
                            .withPropertyValues(mongo.springProperties()),
                    mongo::wipe,
                    output);
        }
    }

    /** A container stops with its test class, and the cached context closes only when the whole run ends. */
    @Test
    @Tag("server")
    void aServerThatStopsBeforeTheContextClosesCausesNoWarning(CapturedOutput output) {
        try (Database postgres = Database.postgres()) {
            on(postgres).run(cached -> {
                assertThat(cached.getBean(IdCounter.class).next()).isEqualTo(1);
                postgres.crash();
                for (long expected = 2; expected < 10; expected++) {
                    assertThat(cached.getBean(IdCounter.class).next()).isEqualTo(expected);
                }
            });
        }
        assertThat(output.getAll()).doesNotContain("WARN", "ERROR");
    }

    /** A cached context lives through the wipe, and then another context starts. */
    private static void assertUnnoticed(ApplicationContextRunner application, Runnable wipe, CapturedOutput output) {
        application.withPropertyValues("snowflake.reserve-ahead=200ms").run(cached -> {
            IdCounter tickets = cached.getBean(IdCounter.class);
            List<Long> numbers = new ArrayList<>(List.of(tickets.next()));
            wipe.run();

            outliveTheReservation(cached);
            application.run(next -> {
                assertThat(next.getBean(IdGenerator.class).nextId()).isPositive();
                assertThat(next.getBean(IdCounter.class).next()).isEqualTo(1);
                for (int i = 0; i < 20; i++) {
                    numbers.add(tickets.next());
                }
            });
            assertThat(numbers).isSorted().doesNotHaveDuplicates();
            assertThat(cached.getBean(SnowflakeGenerator.class).status().storeLosses())
                    .isZero();
        });
        assertThat(output.getAll()).doesNotContain("WARN", "ERROR", "grace");
    }

    private static void outliveTheReservation(ConfigurableApplicationContext context) {
        Instant later = Instant.now().plusMillis(500);
        await().atMost(Duration.ofSeconds(30))
                .until(() -> nextParts(context).timestamp().isAfter(later));
    }

    @Test
    void cachedContextsOnOneDatabaseShareNoWorkerIdAndNoNumber(CapturedOutput output) {
        List<Integer> workers = new ArrayList<>();
        List<IdCounter> counters = new ArrayList<>();
        open(8, workers, counters);
        assertThat(workers).hasSize(8).doesNotHaveDuplicates();
        // A context that closes waits only briefly for its release.
        await().atMost(Duration.ofSeconds(30))
                .untilAsserted(() -> assertThat(sql.queryForList(
                                "SELECT entry_value FROM snowflake_worker WHERE entry_key LIKE 'marks/%'",
                                String.class))
                        .hasSize(8)
                        .allMatch(mark -> mark.endsWith("released")));
        assertThat(output.getAll()).doesNotContain("WARN", "ERROR");
    }

    private void open(int count, List<Integer> workers, List<IdCounter> counters) {
        if (count == 0) {
            List<Long> numbers = new ArrayList<>();
            for (int round = 0; round < 10; round++) {
                counters.forEach(counter -> numbers.add(counter.next()));
            }
            assertThat(numbers).doesNotHaveDuplicates();
            return;
        }
        application().withPropertyValues("snowflake.max-worker-id=7").run(context -> {
            workers.add(nextParts(context).workerId());
            counters.add(context.getBean(IdCounter.class));
            open(count - 1, workers, counters);
        });
    }

    private ApplicationContextRunner application() {
        return withCounter().withBean(DataSource.class, () -> database);
    }

    private ApplicationContextRunner on(Database server) {
        return withCounter()
                .withConfiguration(Contexts.boots("DataSourceAutoConfiguration"))
                .withPropertyValues("spring.datasource.url=" + server.url());
    }

    private ApplicationContextRunner withCounter() {
        return Contexts.runner(directory).withPropertyValues("snowflake.counters.ticket.max-block=2");
    }
}
