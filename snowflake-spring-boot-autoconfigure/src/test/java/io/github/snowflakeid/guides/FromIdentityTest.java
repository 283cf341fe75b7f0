package io.github.snowflakeid.guides;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.github.snowflakeid.IdFormat;
import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.IdParts;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.guides.Releases.IntegerCustomer;
import io.github.snowflakeid.guides.Releases.IntegerPurchase;
import io.github.snowflakeid.guides.Releases.LongCustomer;
import io.github.snowflakeid.guides.Releases.LongPurchase;
import io.github.snowflakeid.guides.Releases.Sale;
import io.github.snowflakeid.guides.Releases.SnowflakeCustomer;
import io.github.snowflakeid.guides.Releases.SnowflakePurchase;
import io.github.snowflakeid.persistence.SnowflakeId;
import io.github.snowflakeid.sql.IdSql;
import io.github.snowflakeid.testing.ColumnReports;
import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.Database;
import io.github.snowflakeid.testing.Jpa;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.Page;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.exception.DataException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.StringUtils;

/** Runs the move off IDENTITY and the back-fill as the manual prints them, on one server of each kind. */
@Tag("full")
class FromIdentityTest {

    private static final Page GUIDE = new Page("migrating.md");
    private static final Page RECIPE = new Page("recipes.md");
    private static final IdLayout LAYOUT = IdLayout.TWITTER;

    @Nested
    class OnPostgres extends OnADatabase {

        OnPostgres() {
            super("PostgreSQL", Database::postgres, """
                    DROP SEQUENCE IF EXISTS purchase_seq;
                    CREATE SEQUENCE purchase_seq INCREMENT BY 50;
                    CREATE TABLE customer (id INT GENERATED ALWAYS AS IDENTITY PRIMARY KEY, writer VARCHAR(20));
                    CREATE TABLE event (id INT PRIMARY KEY, created_at TIMESTAMPTZ NOT NULL);
                    """);
        }

        @Override
        Instant instant(ResultSet row) throws SQLException {
            return row.getObject("issued", OffsetDateTime.class).toInstant();
        }

        @Test
        void startUpReportsEachNarrowType() {
            assertReported("\"", "INT", "NUMERIC(18)", "REAL", "DOUBLE PRECISION", "VARCHAR(18)");
            assertNotReported("\"", "NUMERIC", "TEXT", "VARCHAR");
        }

        @Test
        void aPreparedStatementFailsAfterStep1() {
            SessionFactory old = start(Map.of(), IntegerCustomer.class, IntegerPurchase.class);
            Runnable write = () -> old.inTransaction(session -> new IntegerPurchase().save(session));
            for (int i = 0; i < 20; i++) {
                write.run();
            }

            step("1.");

            assertThatThrownBy(write::run).hasStackTraceContaining("cached plan must not change result type");
        }

        @Test
        void aSerialColumnTakesBothKindsOfKeyUntilItsDefaultChanges() {
            run("DROP TABLE customer CASCADE; CREATE TABLE customer (id SERIAL PRIMARY KEY, writer VARCHAR(20))");
            step("1.");
            SessionFactory old = start(Map.of(), LongCustomer.class);
            newRelease(7)
                    .run(context -> context.getBean(SessionFactory.class)
                            .inTransaction(session -> session.persist(new SnowflakeCustomer())));
            old.inTransaction(session -> session.persist(new LongCustomer()));
            assertThat(keysOf("long")).containsExactly(1L);

            step("5.");
            JdbcTemplate script = server.sql();
            assertThat(script.queryForObject("INSERT INTO customer DEFAULT VALUES RETURNING id", Long.class))
                    .isGreaterThan(1L << 60);
        }
    }

    @Nested
    class OnMySql extends OnADatabase {

        OnMySql() {
            super("MySQL", Database::mySql, """
                    DROP TABLE IF EXISTS purchase_seq;
                    CREATE TABLE purchase_seq (next_val BIGINT);
                    INSERT INTO purchase_seq VALUES (1);
                    CREATE TABLE customer (id INT AUTO_INCREMENT PRIMARY KEY, writer VARCHAR(20));
                    CREATE TABLE event (id INT PRIMARY KEY, created_at TIMESTAMP(3) NOT NULL);
                    """);
        }

        @Override
        Instant instant(ResultSet row) throws SQLException {
            return row.getObject("issued", LocalDateTime.class).toInstant(ZoneOffset.UTC);
        }

        @Test
        void startUpReportsEachNarrowType() {
            assertReported("`", "INT UNSIGNED", "DECIMAL(18)", "FLOAT", "DOUBLE", "VARCHAR(18)");
            assertNotReported("`", "BIGINT(11)", "BIGINT UNSIGNED", "DECIMAL(19)", "VARCHAR(19)");
        }

        @Test
        void withoutStep3AnOldInstanceTakesTheNextSnowflakeId() {
            step("1.");

            assertThatThrownBy(this::writeInTurnsWithinOneTick).hasStackTraceContaining("Duplicate entry");
        }

        @Test
        void withStep3ItDoesNotEvenAfterACrash() {
            step("1.");
            step("3.");
            server.crash();
            server.start();

            writeInTurnsWithinOneTick();

            assertThat(keysOf("long"))
                    .singleElement()
                    .matches(id -> LAYOUT.decode(id).timestamp().toString().startsWith("2078"));
        }

        private void writeInTurnsWithinOneTick() {
            Instant now = Instant.now();
            try (SnowflakeGenerator ids = SnowflakeGenerator.builder()
                    .workerId(7)
                    .clock(() -> now)
                    .randomSequenceStart(false)
                    .build()) {
                SessionFactory old = start(Map.of(), LongCustomer.class);
                SessionFactory fresh = start(Map.of("snowflake.id-generator", ids), SnowflakeCustomer.class);
                fresh.inTransaction(session -> session.persist(new SnowflakeCustomer()));
                old.inTransaction(session -> session.persist(new LongCustomer()));
                fresh.inTransaction(session -> session.persist(new SnowflakeCustomer()));
            }
        }
    }

    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    abstract static class OnADatabase {

        private final String product;
        private final Supplier<Database> starter;
        private final String schema;
        private final List<SessionFactory> instances = new ArrayList<>();
        private ApplicationContextRunner runner;
        private JdbcTemplate sql;
        Database server;
        private HikariDataSource pool;

        OnADatabase(String product, Supplier<Database> starter, String schema) {
            this.product = product;
            this.starter = starter;
            this.schema = schema;
        }

        abstract Instant instant(ResultSet row) throws SQLException;

        @BeforeAll
        void startServer() {
            server = starter.get();
        }

        @AfterAll
        void stopServer() {
            if (server != null) {
                server.close();
            }
        }

        @BeforeEach
        void createSchema(@TempDir Path directory) {
            runner = Contexts.runner(directory);
            pool = Database.pool(server.url() + "&rewriteBatchedStatements=true");
            sql = new JdbcTemplate(pool);
            if (product.equals("PostgreSQL")) {
                sql.execute(IdSql.postgresql(LAYOUT, 1021));
            }
            run("DROP TABLE IF EXISTS purchase, customer, event, event_backfill;" + schema + """
                    CREATE TABLE purchase (id INT PRIMARY KEY, customer_id INT NOT NULL,
                        CONSTRAINT purchase_customer FOREIGN KEY (customer_id) REFERENCES customer (id));
                    """);
        }

        @AfterEach
        void stopInstances() {
            instances.forEach(SessionFactory::close);
            instances.clear();
            pool.close();
        }

        @Test
        void theStepsLoseNoWriteOfOldOrNewInstances() {
            SessionFactory first = start(Map.of(), IntegerCustomer.class, IntegerPurchase.class);
            sell(first, IntegerPurchase::new);
            List<Long> oldKeys = keysOf("integer");

            step("1.");
            pool.getHikariPoolMXBean().softEvictConnections();
            SessionFactory second = start(Map.of(), LongCustomer.class, LongPurchase.class);
            together(() -> sell(first, IntegerPurchase::new), () -> sell(second, LongPurchase::new));

            step("3.");
            assertThat(ColumnReports.of(newRelease(7))).isEmpty();
            newRelease(7)
                    .run(one -> newRelease(8)
                            .run(other -> together(
                                    () -> sell(second, LongPurchase::new),
                                    () -> sell(second, LongPurchase::new),
                                    () -> sell(one.getBean(SessionFactory.class), SnowflakePurchase::new),
                                    () -> sell(other.getBean(SessionFactory.class), SnowflakePurchase::new))));

            // The way back leads to the second release, but not to the first.
            sell(second, LongPurchase::new);
            assertThat(customers(second, LongCustomer.class)).hasSize(8 * 60);
            assertThatThrownBy(() -> customers(first, IntegerCustomer.class)).isInstanceOf(DataException.class);

            step("5.");
            newRelease(7).run(last -> sell(last.getBean(SessionFactory.class), SnowflakePurchase::new));
            Runnable script = () -> sql.update("INSERT INTO customer (writer) VALUES ('script')");
            if (product.equals("PostgreSQL")) {
                script.run();
                assertThat(keysOf("script"))
                        .singleElement()
                        .matches(id -> LAYOUT.decode(id).workerId() == 1021);
            } else {
                assertThatThrownBy(script::run).hasMessageContaining("doesn't have a default value");
            }
            assertThatThrownBy(() -> sql.update("INSERT INTO purchase VALUES (-1, -1)"))
                    .hasStackTraceContaining("purchase_customer");

            assertThat(sql.queryForObject(
                            "SELECT COUNT(*) FROM purchase p JOIN customer c ON c.id = p.customer_id", Integer.class))
                    .isEqualTo(9 * 60);
            assertThat(keysOf("integer")).containsAll(oldKeys);
            assertThat(keysOf("snowflake"))
                    .hasSize(3 * 60)
                    .allMatch(id -> List.of(7, 8).contains(LAYOUT.decode(id).workerId()));
            long issuedFrom = LAYOUT.minIdAt(Instant.parse("2020-01-01T00:00:00Z"));
            long issuedTo = LAYOUT.maxIdAt(Instant.parse("2078-01-01T00:00:00Z"));
            assertThat(keysOf("long")).noneMatch(id -> id >= issuedFrom && id <= issuedTo);
        }

        @Test
        void aNarrowColumnFailsOnlyAtTheFlushButStartUpReportsIt() {
            assertThat(ColumnReports.of(newRelease(7)))
                    .hasSize(3)
                    .anyMatch(report -> report.contains("'customer_id' of the table 'purchase'"))
                    .anyMatch(report -> report.matches(
                            ".*TABLE customer (MODIFY id BIGINT NOT NULL AUTO_INCREMENT|ALTER COLUMN id .* BIGINT);"));
            if (product.equals("PostgreSQL")) {
                step("3.");
            }

            newRelease(7).run(context -> {
                try (Session session = context.getBean(SessionFactory.class).openSession()) {
                    session.beginTransaction();
                    new SnowflakePurchase().save(session);
                    assertThatThrownBy(session::flush).hasStackTraceContaining("ut of range");
                    session.getTransaction().rollback();
                }
            });
        }

        @Test
        void sqlDecodesTheTimeAsTheLayoutDoes() {
            step("1.");
            step("3.");
            new Random(1)
                    .longs(100, 1, Long.MAX_VALUE)
                    .forEach(id -> sql.update("INSERT INTO customer (id) VALUES (?)", id));
            sql.update("INSERT INTO customer (id) VALUES (1), (?)", Long.MAX_VALUE);

            assertThat(sql.query(
                            product.equals("MySQL")
                                    ? new Page("ids-in-sql.md").block("MySQL", "sql")
                                    : "SELECT id, snowflake_time(id) AS issued FROM customer",
                            (row, number) -> Map.entry(row.getLong("id"), instant(row))))
                    .hasSize(102)
                    .allMatch(row -> LAYOUT.decode(row.getKey()).timestamp().equals(row.getValue()));
        }

        @Test
        void theBackFillSurvivesACrowdedTickACrashAndALiveGenerator() throws IOException {
            Instant crowded = Instant.parse("2019-05-05T05:05:05.005Z");
            List<Instant> times = new ArrayList<>(Collections.nCopies(4200, crowded));
            times.addAll(Collections.nCopies(5, crowded.plusMillis(1)));
            new Random(2)
                    .longs(300, -100_000_000_000L, 100_000_000_000L)
                    .forEach(n -> times.add(crowded.plusMillis(n)));
            Collections.shuffle(times, new Random(3));
            TransactionTemplate transactions = new TransactionTemplate(new DataSourceTransactionManager(pool));
            List<Object[]> rows = new ArrayList<>();
            times.forEach(time -> rows.add(new Object[] {rows.size(), Timestamp.from(time)}));
            transactions.execute(status -> sql.batchUpdate("INSERT INTO event VALUES (?, ?)", rows));
            run(RECIPE.block("Giving old rows", "sql"));
            Backfill job = new Backfill(sql, transactions, LAYOUT);

            // The job dies in its second batch, in the middle of the crowded tick.
            transactions.execute(status -> job.fillBatch());
            transactions.executeWithoutResult(status -> {
                job.fillBatch();
                status.setRollbackOnly();
            });
            runner.withPropertyValues(
                            "snowflake.strategy=hostname",
                            "snowflake.min-worker-id=1022",
                            "snowflake.max-worker-id=1022")
                    .run(context -> together(job::run, job::run, () -> insertLive(context.getBean(IdGenerator.class))));
            job.run();

            List<Long> refs =
                    sql.queryForList("SELECT ref FROM event WHERE id < 10000 ORDER BY created_at, id", Long.class);
            assertThat(refs).hasSameSizeAs(times).isSorted();
            List<IdParts> parts = refs.stream().map(LAYOUT::decode).toList();
            assertThat(parts).allMatch(part -> part.workerId() == Backfill.WORKER);
            Collections.sort(times);
            int overflow = times.indexOf(crowded) + 4096;
            Collections.fill(times.subList(overflow, overflow + 4200 - 4096), crowded.plusMillis(1));
            assertThat(parts.stream().map(IdParts::timestamp).toList()).isEqualTo(times);
            assertThat(sql.queryForList("SELECT ref FROM event WHERE id >= 10000", Long.class))
                    .extracting(id -> LAYOUT.decode(id).workerId())
                    .hasSize(100)
                    .containsOnly(1022, Backfill.WORKER);

            sql.update("INSERT INTO event (id, created_at) VALUES (-1, '2001-01-01')");
            assertThatThrownBy(job::run).hasMessageContaining("outside the layout");
        }

        /** Each live ID has a twin with no ID, created in the very same tick. */
        private void insertLive(IdGenerator ids) {
            for (int key = 10_000; key < 10_100; key += 2) {
                long id = ids.nextId();
                Timestamp time = Timestamp.from(LAYOUT.decode(id).timestamp());
                sql.update("INSERT INTO event VALUES (?, ?, ?), (?, ?, NULL)", key, time, id, key + 1, time);
            }
        }

        void assertReported(String quote, String... types) {
            for (String type : types) {
                List<String> reports = reportsFor(quote, type);
                assertThat(reports).as(type).hasSize(1);
                ColumnReports.statements(reports).forEach(sql::execute);
                assertThat(ColumnReports.of(withOddNames())).as(type).isEmpty();
            }
        }

        void assertNotReported(String quote, String... types) {
            for (String type : types) {
                assertThat(reportsFor(quote, type)).as(type).isEmpty();
            }
        }

        private List<String> reportsFor(String quote, String type) {
            sql.execute("DROP TABLE IF EXISTS `Odd; name`".replace("`", quote));
            sql.execute(("CREATE TABLE `Odd; name` (`select` " + type + " PRIMARY KEY)").replace("`", quote));
            return ColumnReports.of(withOddNames());
        }

        /** Two tables are missing, which on PostgreSQL spoils the transaction that the pool has begun. */
        private ApplicationContextRunner withOddNames() {
            return runner.withPropertyValues("snowflake.worker-id=7")
                    .withBean(HikariDataSource.class, () -> {
                        HikariDataSource manual = Database.pool(server.url());
                        manual.setAutoCommit(false);
                        return manual;
                    })
                    .withInitializer(context -> ((GenericApplicationContext) context)
                            .registerBean(
                                    LocalContainerEntityManagerFactoryBean.class,
                                    () -> Jpa.factory(
                                            context.getBean(HikariDataSource.class),
                                            Map.of(),
                                            Absent.class,
                                            Odd.class,
                                            Unmade.class)));
        }

        ApplicationContextRunner newRelease(int worker) {
            return runner.withPropertyValues("snowflake.worker-id=" + worker)
                    .withBean(
                            LocalContainerEntityManagerFactoryBean.class,
                            () -> Jpa.factory(pool, Map.of(), SnowflakeCustomer.class, SnowflakePurchase.class));
        }

        SessionFactory start(Map<String, ?> settings, Class<?>... entities) {
            LocalContainerEntityManagerFactoryBean factory = Jpa.factory(pool, settings, entities);
            factory.afterPropertiesSet();
            instances.add(factory.getObject().unwrap(SessionFactory.class));
            return instances.get(instances.size() - 1);
        }

        void step(String heading) {
            run(GUIDE.block(heading, "sql\n-- " + product));
        }

        List<Long> keysOf(String writer) {
            return sql.queryForList("SELECT id FROM customer WHERE writer = ?", Long.class, writer);
        }

        /** One connection runs the statements in turn, as a console does. */
        void run(String script) {
            try (SingleConnectionDataSource console = new SingleConnectionDataSource(server.url(), true)) {
                for (String statement : StringUtils.tokenizeToStringArray(script, ";")) {
                    new JdbcTemplate(console).execute(statement);
                }
            }
        }

        private static void sell(SessionFactory instance, Supplier<Sale> sales) {
            for (int i = 0; i < 60; i++) {
                instance.inTransaction(session -> sales.get().save(session));
            }
        }

        private static <T> List<T> customers(SessionFactory instance, Class<T> type) {
            return instance.fromTransaction(
                    session -> session.createQuery("from customer", type).getResultList());
        }

        private static void together(Runnable... writers) {
            Machine.together(writers.length, index -> {
                writers[index].run();
                return index;
            });
        }
    }

    @Entity(name = "Odd")
    @Table(name = "`Odd; name`")
    static class Odd {
        @Id
        @SnowflakeId
        @Column(name = "`select`")
        String id;
    }

    @Entity(name = "Absent")
    static class Absent {
        @Id
        @SnowflakeId(format = IdFormat.BASE32)
        String id;
    }

    @Entity(name = "Unmade")
    static class Unmade {
        @Id
        @SnowflakeId
        Long id;
    }
}
