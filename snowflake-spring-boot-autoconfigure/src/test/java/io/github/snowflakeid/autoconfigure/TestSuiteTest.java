package io.github.snowflakeid.autoconfigure;

import static io.github.snowflakeid.testing.Contexts.nextParts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.counter.IdCounter;
import io.github.snowflakeid.testing.Contexts;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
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
        application().withPropertyValues("snowflake.reserve-ahead=200ms").run(cached -> {
            IdCounter tickets = cached.getBean(IdCounter.class);
            List<Long> numbers = new ArrayList<>(List.of(tickets.next()));
            sql.execute(wipe);
            Instant later = Instant.now().plusMillis(500);
            await().atMost(Duration.ofSeconds(30))
                    .until(() -> nextParts(cached).timestamp().isAfter(later));
            application().run(next -> {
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

    @Test
    void cachedContextsOnOneDatabaseShareNoWorkerIdAndNoNumber(CapturedOutput output) {
        List<Integer> workers = new ArrayList<>();
        List<IdCounter> counters = new ArrayList<>();
        open(8, workers, counters);
        assertThat(workers).hasSize(8).doesNotHaveDuplicates();
        assertThat(sql.queryForList(
                        "SELECT entry_value FROM snowflake_worker WHERE entry_key LIKE 'marks/%'", String.class))
                .hasSize(8)
                .allMatch(mark -> mark.endsWith("released"));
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
        return Contexts.runner(directory)
                .withBean(DataSource.class, () -> database)
                .withPropertyValues("snowflake.counters.ticket.max-block=2");
    }
}
