package io.github.snowflakeid.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.snowflakeid.testing.Database;
import io.github.snowflakeid.testing.Machine;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;

@Tag("full")
class SeriesFaultsIT {

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"PostgreSQL", "MySQL"})
    void killsAndACrashOfTheDatabaseLeaveEverySeriesWhole(String kind) {
        List<Process> writers = new ArrayList<>();
        try (Database database = kind.equals("MySQL") ? Database.mySql() : Database.postgres()) {
            JdbcTemplate sql = database.sql();
            sql.execute("CREATE TABLE invoice (writer INT, series VARCHAR(20), number BIGINT)");
            try {
                for (int i = 0; i < 2; i++) {
                    writers.add(Machine.start(
                            Machine.java(
                                    "-cp",
                                    System.getProperty("java.class.path"),
                                    SeriesWriter.class.getName(),
                                    database.url(),
                                    "" + i),
                            directory.resolve(i + ".log")));
                }
                awaitInvoices(sql, 0, 1);
                database.crash();
                database.start();
                awaitInvoices(sql, 0, 1);
                Machine.kill(writers.get(0));
                awaitInvoices(sql, 1);
            } finally {
                writers.forEach(Machine::kill);
            }

            assertThat(
                            sql.queryForList(
                                    "SELECT series FROM invoice GROUP BY series HAVING MIN(number) = 1 AND MAX(number) = COUNT(*) AND COUNT(DISTINCT number) = COUNT(*)"))
                    .hasSize(6);
        }
    }

    private static void awaitInvoices(JdbcTemplate sql, int... writers) {
        for (int writer : writers) {
            Callable<Long> count =
                    () -> sql.queryForObject("SELECT COUNT(*) FROM invoice WHERE writer = ?", Long.class, writer);
            long before = Machine.unchecked(count);
            await().atMost(Duration.ofSeconds(90)).until(count, now -> now > before + 200);
        }
    }
}
