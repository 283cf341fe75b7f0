package io.github.snowflakeid.worker.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.zaxxer.hikari.HikariDataSource;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.testing.Database;
import io.github.snowflakeid.testing.Ids;
import io.github.snowflakeid.testing.Machine;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.jdbc.core.JdbcTemplate;

/** HSQLDB, Derby and SQLite, under Hikari. */
class EmbeddedDatabasesTest {

    @TempDir
    static Path directory;

    static Stream<String> urls() {
        UUID name = UUID.randomUUID();
        return Stream.of(
                "jdbc:hsqldb:mem:" + name,
                "jdbc:derby:memory:" + name + ";create=true;user=sa",
                "jdbc:sqlite:" + directory.resolve(name + ".db"));
    }

    @ParameterizedTest
    @MethodSource("urls")
    void generatorsThatStartTogetherCreateTheTableAndGetAWorkerEach(String url) {
        try (HikariDataSource pool = Database.pool(url)) {
            MarkStore store = new JdbcMarkStore(pool, "snowflake_worker", true);
            List<SnowflakeGenerator> fleet = Machine.together(
                    4,
                    i -> SnowflakeGenerator.builder()
                            .strategy(store)
                            .maxWorkerId(3)
                            .build());
            try {
                assertThat(fleet.stream().map(Ids::workerOf)).containsExactlyInAnyOrder(0, 1, 2, 3);
                assertThat(store.time()).isEmpty();
            } finally {
                fleet.forEach(SnowflakeGenerator::close);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("urls")
    void theAdvisedStatementMakesATableInWhichOneOfManyWritersWins(String url) {
        try (HikariDataSource pool = Database.pool(url)) {
            MarkStore store = new JdbcMarkStore(pool, "snowflake_worker", false);
            SettingException missing = catchThrowableOfType(SettingException.class, () -> store.readAll("n"));
            assertThat(missing.problem()).contains("there is no such table");
            String fix = missing.fix();
            new JdbcTemplate(pool).execute(fix.substring(fix.indexOf("CREATE TABLE"), fix.length() - 1));

            for (String expected : Arrays.asList(null, "again")) {
                List<Boolean> won = Machine.together(8, i -> store.compareAndSet("n", "k", expected, "v" + i));

                assertThat(won).containsOnlyOnce(true);
                assertThat(store.compareAndSet("n", "k", "v" + won.indexOf(true), "again"))
                        .isTrue();
            }
        }
    }
}
