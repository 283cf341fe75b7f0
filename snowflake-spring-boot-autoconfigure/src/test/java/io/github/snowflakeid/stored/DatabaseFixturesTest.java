package io.github.snowflakeid.stored;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.series.NumberSeries;
import io.github.snowflakeid.sql.IdSql;
import io.github.snowflakeid.testing.Database;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.Release;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** The series' table and the SQL sequence. Each fixture is a dump of the PostgreSQL database that a release used. */
@Tag("server")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class DatabaseFixturesTest {

    private static final String RELEASES = "io.github.snowflakeid.stored.Fixtures#sinceTheThird";
    private static final String SERIES = "series.sql";
    private static final String SEQUENCE = "sequence.sql";

    @AutoClose
    private final Database postgres = Database.postgres();

    @BeforeEach
    void startEmpty() {
        postgres.sql().execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
    }

    @ParameterizedTest
    @MethodSource(RELEASES)
    void everySeriesGoesOnWithItsNextNumber(Release release) throws IOException {
        load(release, SERIES);

        assertThat(DatabaseWriter.takeNumbers(postgres.url())).isEqualTo(texts(2));
    }

    /** It fails where today's code writes rows, or makes a table, that the release cannot carry on from. */
    @Test
    @Tag("full")
    void theLatestReleaseAndTodaysCodeTakeTurnsInASeries() {
        ApplicationContextRunner today = DatabaseWriter.application(postgres.url())
                .withPropertyValues(Stream.of("invoice", "Credit-Note", "order", "payslip", "receipt")
                        .map(name -> "snowflake.series." + name + ".chronological=true")
                        .toArray(String[]::new));
        DatabaseWriter.withEachSeries(today, DatabaseFixturesTest::leaveRowsThatTheReleaseDoesNotKnow);
        assertThat(postgres.sql().queryForList("SELECT period_key FROM snowflake_series", String.class))
                .contains("own", "tall", "t2020", "d2020", "t202006", "d202006", "t20200601", "d20200601");

        // The release begins each period beside those rows, and later goes on in a period that has some of its own.
        Release.runOnLatest(DatabaseWriter.class, "series", postgres.url());
        assertThat(DatabaseWriter.withEachSeries(today, NumberSeries::nextText)).isEqualTo(texts(2));
        Release.runOnLatest(DatabaseWriter.class, "series", postgres.url());
        assertThat(DatabaseWriter.withEachSeries(today, NumberSeries::nextText)).isEqualTo(texts(4));
    }

    /** The fixture is decades ahead of the clock, so only the stored sequence leads above its IDs. */
    @ParameterizedTest
    @MethodSource(RELEASES)
    void todaysScriptGoesOnAboveTheStoredIds(Release release) throws IOException {
        load(release, SEQUENCE);
        List<Long> stored = purchases();
        assertThat(IdLayout.TWITTER.decode(stored.get(0)).timestamp()).isInTheFuture();

        DatabaseWriter.makeIds(postgres.url());

        assertThat(purchases())
                .hasSize(6)
                .startsWith(stored.toArray(Long[]::new))
                .allSatisfy(id -> {
                    OffsetDateTime time =
                            postgres.sql().queryForObject("SELECT snowflake_time(?)", OffsetDateTime.class, id);
                    assertThat(IdLayout.TWITTER.decode(id).timestamp()).isEqualTo(time.toInstant());
                    assertThat(IdLayout.TWITTER.decode(id).workerId()).isEqualTo(DatabaseWriter.WORKER_ID);
                });
    }

    @ParameterizedTest
    @MethodSource(RELEASES)
    void theSequencesLayoutAndWorkerIdAreStillRespected(Release release, @TempDir Path marks) throws IOException {
        load(release, SEQUENCE);

        assertThatThrownBy(() -> postgres.sql().execute(IdSql.postgresql(IdLayout.DISCORD, 1)))
                .rootCause()
                .hasMessageContaining("another layout");
        DatabaseWriter.application(postgres.url())
                .withPropertyValues(
                        "snowflake.worker-id=" + DatabaseWriter.WORKER_ID, "snowflake.state-directory=" + marks)
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasStackTraceContaining("makes IDs under worker ID " + DatabaseWriter.WORKER_ID));
    }

    /** The primary key refuses a repeat. Each writer's statement begins before the script, and ends after it. */
    @ParameterizedTest
    @MethodSource(RELEASES)
    void todaysScriptReplacesTheReleasedOneUnderLoad(Release release) throws IOException {
        load(release, SEQUENCE);
        postgres.sql().execute("""
                DELETE FROM purchase;
                ALTER SEQUENCE snowflake_id_seq RESTART;
                CREATE TABLE upgraded ();
                CREATE FUNCTION is_upgraded() RETURNS boolean LANGUAGE plpgsql AS 'BEGIN RETURN EXISTS (SELECT FROM upgraded); END'
                """);
        Machine.together(4, writer -> {
            if (writer > 0) {
                return postgres.sql().update("""
                        INSERT INTO purchase WITH RECURSIVE steps (remaining) AS (
                            SELECT 5000 UNION ALL SELECT remaining - is_upgraded()::int FROM steps WHERE remaining > 0)
                        SELECT snowflake_next_id() FROM steps LIMIT 2000000
                        """);
            }
            await().until(() -> postgres.sql()
                    .queryForObject(
                            "SELECT count(*) = 3 FROM pg_locks WHERE relation = 'snowflake_id_seq'::regclass",
                            Boolean.class));
            postgres.sql().execute(IdSql.postgresql(IdLayout.TWITTER, DatabaseWriter.WORKER_ID));
            return postgres.sql().update("INSERT INTO upgraded DEFAULT VALUES");
        });

        assertThat(purchases()).hasSizeGreaterThan(15_000);
        // The release's start-up check reads this comment.
        assertThat(Fixtures.read(release, SEQUENCE))
                .contains(postgres.sql()
                        .queryForObject(
                                "SELECT format('COMMENT ON SEQUENCE public.snowflake_id_seq IS %L;', obj_description('snowflake_id_seq'::regclass))",
                                String.class));
    }

    @Test
    @EnabledIfSystemProperty(named = Release.WRITE_FIXTURES, matches = "true")
    void writeFixture() throws IOException {
        Release.runOnLatest(DatabaseWriter.class, "series", postgres.url());
        Fixtures.write(SERIES, dump(postgres));
        try (Database ahead = Database.postgres()) {
            ahead.withOwnClock().accept((int) Duration.ofDays(40 * 365).toSeconds());
            // The server reads its clock's offset only once a second.
            await().until(() -> ahead.sql()
                    .queryForObject("SELECT now()", OffsetDateTime.class)
                    .isAfter(OffsetDateTime.now(ZoneOffset.UTC).plusYears(39)));
            Release.runOnLatest(DatabaseWriter.class, "sql", ahead.url());
            Fixtures.write(SEQUENCE, dump(ahead));
        }
    }

    /** It takes no number in the periods that {@link DatabaseWriter#takeNumbers} uses. */
    private static String leaveRowsThatTheReleaseDoesNotKnow(NumberSeries series) {
        NumberSeries earlier = series.on(LocalDate.of(2020, 6, 1));
        String period = series.preview().period();
        if (period.equals("all")) {
            earlier.continueAfter(99);
            return "";
        }
        NumberSeries own = earlier.yearStarts(MonthDay.of(period.equals("2026") ? 4 : 1, 1));
        own.continueAfter(7);
        return own.nextText();
    }

    /** What {@link DatabaseWriter#takeNumbers} returns on its nth call. */
    private static List<String> texts(int n) {
        return List.of("" + (99 + n), "" + (99 + n), "2026-" + n, "2027-" + n, "202703-" + n, "20270331-" + n);
    }

    private List<Long> purchases() {
        return postgres.sql().queryForList("SELECT id FROM purchase ORDER BY id", Long.class);
    }

    private void load(Release release, String fixture) throws IOException {
        postgres.sql().execute(String.join("\n", Fixtures.read(release, fixture)));
    }

    /** Leaves out the dump's own comments and settings. */
    private static List<String> dump(Database database) {
        String address = "postgresql://postgres@127.0.0.1:" + database.port() + "/postgres";
        return Machine.run(List.of(Database.postgresProgram("pg_dump"), "--inserts", "--no-owner", address))
                .lines()
                .filter(line -> !line.matches("|(--|\\\\|SET |SELECT pg_catalog.set_config).*"))
                .toList();
    }
}
