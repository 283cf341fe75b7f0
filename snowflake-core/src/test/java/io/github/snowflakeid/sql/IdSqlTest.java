package io.github.snowflakeid.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.internal.Layouts;
import io.github.snowflakeid.testing.Database;
import io.github.snowflakeid.testing.Ids;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.worker.jdbc.JdbcMarkStore;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

@Tag("server")
@Timeout(120)
class IdSqlTest {
    private static final IdLayout LAYOUT = IdLayout.TWITTER;
    static Database server;
    private final JdbcTemplate sql = server.sql();

    @BeforeAll
    static void start() {
        server = Database.postgres();
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @BeforeEach
    void emptySchema() {
        sql.execute("DROP SCHEMA IF EXISTS public, a, b CASCADE; CREATE SCHEMA public");
    }

    static Stream<IdLayout> presets() {
        return Stream.of(
                IdLayout.TWITTER,
                IdLayout.DISCORD,
                IdLayout.INSTAGRAM,
                IdLayout.SONYFLAKE,
                IdLayout.JAVASCRIPT,
                LAYOUT.toBuilder().timestampBits(31).tick(Duration.ofSeconds(1)).build());
    }

    @ParameterizedTest
    @MethodSource("presets")
    void javaAndSqlAgreeAndWriteIntoOneTable(IdLayout layout) {
        install(sql, layout);
        Instant before = Instant.now().minus(layout.tick());
        try (HikariDataSource pool = Database.pool(server.url());
                SnowflakeGenerator ids =
                        SnowflakeGenerator.builder().layout(layout).workerId(30).build()) {
            JdbcTemplate pooled = new JdbcTemplate(pool);
            Machine.together(
                    4,
                    writer -> IntStream.range(0, 100)
                            .map(i -> writer < 2
                                    ? pooled.update("INSERT INTO item VALUES (?)", ids.nextId())
                                    : pooled.update("INSERT INTO item DEFAULT VALUES"))
                            .sum());
            assertThat(pooled.queryForList("SELECT id FROM item", Long.class).stream()
                            .map(layout::decode))
                    .allMatch(parts -> parts.timestamp().isAfter(before)
                            && parts.timestamp().isBefore(Instant.now().plusSeconds(1)))
                    .filteredOn(parts -> parts.workerId() == 31)
                    .hasSize(200);

            new Random(1).longs(200, 0, layout.clampedMaxIdAt(Instant.MAX)).forEach(id -> {
                Instant time = layout.decode(id).timestamp();
                Instant anyTime =
                        time.plus(Duration.ofDays(id % 40_000 - 20_000)).plusNanos(id % 10_000 * 1_000);
                assertThat(pooled.queryForObject("SELECT snowflake_time(?)", OffsetDateTime.class, id)
                                .toInstant())
                        .isEqualTo(time);
                for (Instant each : List.of(time, anyTime)) {
                    assertThat(pooled.queryForObject(
                                    "SELECT snowflake_min_id(?)", Long.class, each.atOffset(ZoneOffset.UTC)))
                            .isEqualTo(layout.clampedMinIdAt(each));
                }
            });
        }
    }

    /** A tick has only 64 IDs here, so the writers outrun the clock. */
    @Test
    void manyConnectionsOverflowTheTicks() {
        IdLayout narrow = LAYOUT.toBuilder().sequenceBits(6).build();
        install(sql, narrow);
        Machine.together(
                16, i -> sql.update("INSERT INTO item SELECT snowflake_next_id() FROM generate_series(1, 6000)"));
        assertThat(sql.queryForObject(
                        "SELECT max(n) FROM (SELECT count(*) n FROM item GROUP BY snowflake_time(id)) ticks",
                        Integer.class))
                .isEqualTo(64);
    }

    @Test
    void aClockThatStepsBackAndACrashRepeatNothing() {
        try (Database own = Database.postgres()) {
            IntConsumer clock = own.withOwnClock();
            JdbcTemplate there = own.sql();
            install(there, LAYOUT);
            fill(there);
            long before = there.queryForObject("SELECT max(id) FROM item", Long.class);
            clock.accept(-60);
            await().until(() ->
                    there.queryForObject("SELECT clock_timestamp() < snowflake_time(?)", Boolean.class, before));
            fill(there);
            own.crash();
            own.start();
            fill(there);
            assertThat(there.queryForObject("SELECT count(*) FROM item WHERE id > ?", Integer.class, before))
                    .isEqualTo(2 * 20_000);
            // With the clock behind, the sequence alone counts, so whole milliseconds are used up.
            assertThat(there.queryForObject("SELECT count(*) FROM item WHERE id & 4095 = 4095", Integer.class))
                    .isGreaterThan(4);
        }
    }

    @Test
    void noLockOutlivesACallOrItsCancellation() throws SQLException {
        install(sql, LAYOUT);
        try (Connection connection = DriverManager.getConnection(server.url());
                Statement statement = connection.createStatement()) {
            statement.execute("SET statement_timeout = 20");
            for (int i = 0; i < 30; i++) {
                assertThatThrownBy(
                                () -> statement.execute(
                                        "SELECT count(snowflake_next_id()) FROM generate_series(1, 3000) a, generate_series(1, 3000) b"))
                        .hasMessageContaining("timeout");
            }
            // A sequence that is behind the clock makes the next call take the lock.
            statement.execute(
                    "SET statement_timeout = 0; SELECT setval('snowflake_id_seq', 1); BEGIN; SELECT snowflake_next_id()");
            assertThat(sql.queryForObject("SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'", Integer.class))
                    .isZero();
            fill(sql);
        }
    }

    @Test
    void aRestoredDumpGoesOnAboveItsIdsWhateverTheClockSays() {
        install(sql, LAYOUT);
        sql.execute("SELECT setval('snowflake_id_seq', snowflake_min_id(now() + interval '1 day'))");
        fill(sql);
        long highest = sql.queryForObject("SELECT max(id) FROM item", Long.class);
        server.backUp().run();
        assertThat(sql.queryForObject("INSERT INTO item DEFAULT VALUES RETURNING id", Long.class))
                .isGreaterThan(highest);
    }

    @Test
    @Tag("full")
    void itWorksThroughPgBouncerInTransactionMode() {
        install(sql, LAYOUT);
        try (Database pooler = server.pgBouncer("default_pool_size = 4")) {
            JdbcTemplate pooled = new JdbcTemplate(new DriverManagerDataSource(pooler.url() + "&prepareThreshold=0"));
            Machine.together(
                    12,
                    i -> pooled.update("INSERT INTO item SELECT snowflake_next_id() FROM generate_series(1, 2000)"));
            assertThat(sql.queryForObject("SELECT count(*) FROM item", Integer.class))
                    .isEqualTo(24_000);
            assertThat(sql.queryForObject("SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'", Integer.class))
                    .isZero();
        }
    }

    @Test
    void theScriptRunsAgainButNotWithAnotherLayoutOrAHeldWorker() {
        install(sql, LAYOUT);
        long first = sql.queryForObject("SELECT snowflake_next_id()", Long.class);
        sql.execute(IdSql.postgresql(LAYOUT, 31));
        assertThat(new JdbcTemplate(new DriverManagerDataSource(server.url() + "&currentSchema=pg_catalog"))
                        .queryForObject("SELECT public.snowflake_next_id()", Long.class))
                .isGreaterThan(first);
        assertThatThrownBy(() -> sql.execute(IdSql.postgresql(IdLayout.DISCORD, 31)))
                .hasStackTraceContaining("another layout");
        try (SnowflakeGenerator holder = SnowflakeGenerator.builder()
                .strategy(new JdbcMarkStore(sql.getDataSource(), "snowflake_worker", true))
                .build()) {
            assertThatThrownBy(() -> sql.execute(IdSql.postgresql(LAYOUT, Ids.workerOf(holder))))
                    .hasStackTraceContaining("An application holds worker ID");
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> IdSql.postgresql(LAYOUT, 1024))
                .withMessageContaining("0 to 1023");
    }

    @Test
    void aWorkerIdHasOneOwnerAmongAllSchemas() {
        sql.execute("CREATE SCHEMA a; CREATE SCHEMA b");
        runIn("a", 31);
        assertThatThrownBy(() -> runIn("b", 31))
                .rootCause()
                .hasMessageContaining("a.snowflake_id_seq already makes IDs");
        assertThat(sql.queryForObject("SELECT to_regclass('b.snowflake_id_seq')::text", String.class))
                .isNull();
        runIn("b", 30);
        try (SnowflakeGenerator holder = SnowflakeGenerator.builder()
                .namespace("orders")
                .maxWorkerId(9)
                .strategy(new JdbcMarkStore(sql.getDataSource(), "snowflake_worker", true))
                .build()) {
            assertThatThrownBy(() -> runIn("b", Ids.workerOf(holder)))
                    .rootCause()
                    .hasMessageContaining("An application holds");
        }
    }

    @Test
    void ofTwoMigrationsAtOnceTheSecondIsRefused() throws SQLException {
        sql.execute("CREATE SCHEMA a; CREATE SCHEMA b");
        try (Connection first = DriverManager.getConnection(server.url() + "&currentSchema=a");
                Statement statement = first.createStatement()) {
            statement.execute("BEGIN;" + IdSql.postgresql(LAYOUT, 31));
            CompletableFuture<Void> second = CompletableFuture.runAsync(() -> runIn("b", 31));
            await().atMost(Duration.ofSeconds(60))
                    .until(() -> second.isDone()
                            || sql.queryForObject("SELECT bool_or(NOT granted) FROM pg_locks", Boolean.class));
            statement.execute("COMMIT");
            assertThatThrownBy(second::join).rootCause().hasMessageContaining("already makes IDs");
        }
    }

    @Test
    void aRenamedSchemaKeepsItsSequenceAndACopyIsRefused() {
        sql.execute("CREATE SCHEMA a");
        runIn("a", 31);
        long ahead = sql.queryForObject("SELECT setval('a.snowflake_id_seq', 1::bigint << 62)", Long.class);
        sql.execute("ALTER SCHEMA a RENAME TO b");
        assertThat(sql.queryForObject("SELECT b.snowflake_next_id()", Long.class))
                .isGreaterThan(ahead);
        sql.execute("CREATE SCHEMA a");
        runIn("a", 30);
        assertThat(sql.queryForObject("SELECT b.snowflake_next_id()", Long.class))
                .isGreaterThan(ahead);

        sql.execute("COMMENT ON SEQUENCE a.snowflake_id_seq IS '" + Layouts.sqlSignature(LAYOUT) + " node=31'");
        assertThatThrownBy(() -> sql.execute("SELECT b.snowflake_next_id()"))
                .rootCause()
                .hasMessageContaining("exactly one");
    }

    @Test
    void writersThatOutrunTheLayoutStayWithinAQuarterOfASecond() {
        install(sql, IdLayout.SONYFLAKE);
        sql.execute("ALTER TABLE item ADD made timestamptz DEFAULT clock_timestamp()");
        Machine.together(16, i -> sql.update("INSERT INTO item SELECT FROM generate_series(1, 2000)"));
        assertThat(sql.queryForObject("SELECT max(snowflake_time(id) - made) <= '251 ms' FROM item", Boolean.class))
                .isTrue();
    }

    @Test
    void theLowBitsVaryWhenEachCallBeginsATick() {
        install(sql, LAYOUT);
        assertThat(sql.queryForObject(
                        "SELECT count(DISTINCT id % 16) FROM (SELECT setval('snowflake_id_seq', 1), snowflake_next_id() id FROM generate_series(1, 1000)) ids",
                        Integer.class))
                .isEqualTo(16);
    }

    @Test
    void aSequenceFarAheadWarnsOnceAndTheManualsStepsBringItBack() throws SQLException {
        install(sql, LAYOUT);
        try (Connection connection = DriverManager.getConnection(server.url());
                Statement statement = connection.createStatement()) {
            statement.execute("INSERT INTO item DEFAULT VALUES");
            assertThat((Throwable) statement.getWarnings()).isNull();
            sql.execute("SELECT setval('snowflake_id_seq', snowflake_min_id(now() + interval '10 years'))");
            statement.execute("INSERT INTO item SELECT FROM generate_series(1, 3)");
            assertThat((Throwable) statement.getWarnings()).hasMessageContaining("ahead of the clock");
            assertThat((Throwable) statement.getWarnings().getNextWarning()).isNull();
        }
        sql.execute(IdSql.postgresql(LAYOUT, 30) + "ALTER SEQUENCE snowflake_id_seq RESTART");
        assertThat(LAYOUT.decode(sql.queryForObject("INSERT INTO item DEFAULT VALUES RETURNING id", Long.class))
                        .timestamp())
                .isBefore(Instant.now().plusSeconds(1));
    }

    private static void runIn(String schema, int workerId) {
        new JdbcTemplate(new DriverManagerDataSource(server.url() + "&currentSchema=" + schema))
                .execute(IdSql.postgresql(LAYOUT, workerId));
    }

    @Test
    void theCommandLinePrintsTheScript() {
        assertThat(Machine.run(Machine.java(
                        "-cp",
                        System.getProperty("java.class.path"),
                        IdSql.class.getName(),
                        "worker-id=5",
                        "preset=Discord",
                        "epoch=2024-01-01T00:00:00Z")))
                .isEqualTo(IdSql.postgresql(
                        IdLayout.DISCORD.toBuilder()
                                .epoch(Instant.parse("2024-01-01T00:00:00Z"))
                                .build(),
                        5));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> IdSql.main(new String[] {"worker-id=5", "eopch=1"}))
                .withMessageContaining("'eopch' is no key");
    }

    private static void install(JdbcTemplate sql, IdLayout layout) {
        sql.execute(IdSql.postgresql(layout, 31));
        sql.execute("CREATE TABLE item (id bigint PRIMARY KEY DEFAULT snowflake_next_id())");
    }

    /** The primary key refuses a repeat. */
    private static void fill(JdbcTemplate sql) {
        Machine.together(
                4, i -> sql.update("INSERT INTO item SELECT snowflake_next_id() FROM generate_series(1, 5000)"));
    }
}
