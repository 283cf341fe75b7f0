package io.github.snowflakeid.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.alibaba.druid.pool.DruidDataSource;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.util.Credentials;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.counter.IdCounters;
import io.github.snowflakeid.internal.run.Checkpoints;
import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.Database;
import io.github.snowflakeid.testing.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.apache.commons.dbcp2.BasicDataSource;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.cloud.context.config.annotation.RefreshScope;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;

/** The jdbc store reaches the application's place, and is as available as the application's pool. */
@Tag("full")
@ExtendWith(OutputCaptureExtension.class)
class StoreConnectionsTest {

    private static final AtomicInteger COUNTERS = new AtomicInteger();

    private static Database server;
    private static Path serverLog;

    /** Each test has a user, who must give a password, and a schema of that name. */
    private final String user = "u" + UUID.randomUUID().toString().replace("-", "");

    private final String other = user + "_other";
    private final List<AutoCloseable> pools = new ArrayList<>();

    @TempDir
    Path directory;

    @BeforeAll
    static void startServer() throws IOException {
        server = Database.postgres();
        Path rules = Path.of(server.sql().queryForObject("SHOW hba_file", String.class));
        Machine.require(Files.exists(rules), "A database server that is not in a container");
        serverLog = rules.getParent().resolveSibling("log");
        Files.writeString(rules, "host all postgres 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n");
        server.sql().execute("SELECT pg_reload_conf()");
    }

    @AfterAll
    static void stopServer() {
        if (server != null) {
            server.close();
        }
    }

    @BeforeEach
    void createUser() {
        admin("CREATE ROLE %1$s LOGIN PASSWORD 'first'; CREATE SCHEMA AUTHORIZATION %1$s;"
                + " CREATE SCHEMA %1$s_other AUTHORIZATION %1$s");
    }

    @AfterEach
    void closePools() throws Exception {
        for (AutoCloseable pool : pools) {
            pool.close();
        }
    }

    @Test
    void aConnectionIsAddedOnlyWhileThePoolIsHeld(CapturedOutput output) {
        HikariDataSource pool = pool(new HikariDataSource());
        // The store's two threads could exhaust a smaller pool by themselves.
        pool.setMaximumPoolSize(3);
        application(pool).run(context -> {
            patiently().until(() -> pool.getHikariPoolMXBean().getTotalConnections() == 3);
            assertThat(newCounter(context)).isEqualTo(1);
            assertThat(sessions()).isEqualTo(3);
            try (Connection first = pool.getConnection();
                    Connection second = pool.getConnection()) {
                assertThat(first).isNotSameAs(second);
                assertThat(whileHeld(pool, () -> newCounter(context))).isEqualTo(1);
            }
            patiently()
                    .until(() -> sessions() == 3 && pool.getHikariPoolMXBean().getActiveConnections() == 0);
        });
        assertQuiet(output);
    }

    @Test
    void aSpareIsSetUpAsThePoolsConnectionsAre() {
        HikariDataSource pool = pool(new HikariDataSource());
        pool.setConnectionInitSql("SET search_path = " + other);
        application(pool).run(context -> {
            assertThat(whileHeld(pool, () -> newCounter(context))).isEqualTo(1);
            assertThat(schemasWithTheTable()).containsExactly(other);
        });
    }

    static class Refreshed {
        @Bean
        @RefreshScope
        HikariDataSource dataSource(Supplier<HikariDataSource> pools) {
            return pools.get();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theStoreFollowsARefreshToACopiedDatabase(boolean held) {
        admin("CREATE DATABASE %1$s OWNER %1$s");
        AtomicReference<String> database = new AtomicReference<>(user);
        Supplier<HikariDataSource> current = () -> {
            HikariDataSource pool = pool(new HikariDataSource());
            pool.setJdbcUrl(url(database.get()));
            return pool;
        };
        application()
                .withConfiguration(Contexts.boots("RefreshAutoConfiguration"))
                .withBean(Supplier.class, () -> current)
                .withUserConfiguration(Refreshed.class)
                .run(context -> {
                    DataSource dataSource = context.getBean(DataSource.class);
                    assertThat(whileHeld(dataSource, () -> newCounter(context))).isEqualTo(1);
                    database.set(other);
                    context.getBean(org.springframework.cloud.context.scope.refresh.RefreshScope.class)
                            .refreshAll();
                    admin("CREATE DATABASE %1$s_other TEMPLATE %1$s OWNER %1$s");

                    Supplier<Long> next = () -> next(context, "moved", 10);
                    assertThat(held ? whileHeld(dataSource, next) : next.get()).isEqualTo(1);
                    assertThat(rows(other)).isGreaterThan(rows(user));
                    application(current.get())
                            .withPropertyValues("snowflake.state-directory=" + directory.resolve("second"))
                            .run(second -> assertThat(next(second, "moved", 10)).isGreaterThan(next.get()));
                });
    }

    @Test
    void aUserWithNoConnectionToSpareIsServedThroughThePoolAfterARestart() {
        admin("ALTER ROLE %s CONNECTION LIMIT 1");
        HikariDataSource pool = pool(new HikariDataSource());
        application(pool).run(context -> {
            server.crash();
            server.start();
            pool.getHikariPoolMXBean().softEvictConnections();

            CompletableFuture<Long> number = whileHeld(pool, () -> {
                CompletableFuture<Long> waiting = CompletableFuture.supplyAsync(() -> newCounter(context));
                patiently().until(() -> logged("too many connections for role") > 0);
                return waiting;
            });
            assertThat(number.get(30, TimeUnit.SECONDS)).isEqualTo(1);
        });
    }

    @Test
    void eachLoginUsesTheTokenThatThePoolWouldUse() {
        AtomicReference<String> token = new AtomicReference<>("first");
        HikariDataSource pool = pool(new HikariDataSource() {
            @Override
            public Credentials getCredentials() {
                return Credentials.of(user, token.get());
            }
        });
        pool.setPassword("never valid");
        application(pool).run(context -> {
            leaveTheStoreToCounters(context);
            for (String next : List.of("second", "third")) {
                admin("ALTER ROLE %s PASSWORD '" + next + "'");
                token.set(next);
                assertThat(whileHeld(pool, () -> newCounter(context))).isEqualTo(1);
                patiently().until(() -> sessions() == 1);
            }
        });
        assertThat(failedLogins()).isZero();
    }

    @Test
    void aPasswordThatTheApplicationLearnsLateIsUsedAsSoonAsItDoes() {
        HikariDataSource pool = pool(new HikariDataSource());
        application(pool).run(context -> {
            leaveTheStoreToCounters(context);
            admin("ALTER ROLE %s PASSWORD 'second'");
            assertThat(newCounter(context)).isEqualTo(1);
            assertThat(failedLogins()).isZero();

            // Only a login can tell that the password is stale, and one is enough.
            long number = whileHeld(pool, () -> {
                assertThatThrownBy(() -> next(context, "starved", 2)).isInstanceOf(RuntimeException.class);
                patiently().until(() -> failedLogins() > 0);
                pool.setPassword("second");
                return newCounter(context);
            });
            assertThat(number).isEqualTo(1);
            assertThat(failedLogins()).isEqualTo(1);
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aWrapperThatChoosesNothingIsServedWhileThePoolIsHeld(boolean lazy, CapturedOutput output) {
        HikariDataSource pool = pool(new HikariDataSource());
        application(lazy ? new LazyConnectionDataSourceProxy(pool) : new DelegatingDataSource(pool))
                .run(context ->
                        assertThat(whileHeld(pool, () -> newCounter(context))).isEqualTo(1));
        assertQuiet(output);
    }

    @ParameterizedTest
    @ValueSource(strings = {"SET search_path = %s_other", "SET ROLE %1$s_other; SET search_path = %1$s"})
    void aWrapperThatChoosesASchemaOrAUserIsNeverBypassed(String choice, CapturedOutput output) {
        admin("CREATE ROLE %1$s_other ROLE %1$s; GRANT ALL ON SCHEMA %1$s TO %1$s_other");
        HikariDataSource pool = pool(new HikariDataSource());
        application(new DelegatingDataSource(pool) {
                    @Override
                    public Connection getConnection() throws SQLException {
                        return after(choice, super.getConnection());
                    }
                })
                .run(context -> {
                    assertQuiet(output);
                    whileHeld(
                            pool,
                            () -> assertThatThrownBy(() -> next(context, "starved", 1))
                                    .isInstanceOf(RuntimeException.class));
                    assertThat(newCounter(context)).isEqualTo(1);
                    assertThat(schemasWithTheTable()).containsExactly(choice.contains("ROLE") ? user : other);
                });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSchemaThatATenantLeftOnAConnectionIsNeverUsed(boolean wrapped) {
        HikariDataSource pool = pool(new HikariDataSource());
        application(wrapped ? new DelegatingDataSource(pool) : pool).run(context -> {
            after("SET search_path = %s_other", pool.getConnection()).close();
            if (wrapped) {
                // A build that gives up before the store has answered does not know the reason yet.
                patiently().until(() -> {
                    Throwable refusal = catchThrowable(() -> next(context, "astray", 1));
                    assertThat(refusal).isNotNull();
                    return refusal.getMessage().contains("Reset the schema");
                });
                after("RESET search_path", pool.getConnection()).close();
            }
            assertThat(newCounter(context)).isEqualTo(1);
            assertThat(schemasWithTheTable()).containsExactly(user);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"DBCP2", "Druid"})
    void anotherPoolIsSharedWithNoWarning(String kind, CapturedOutput output) {
        DataSource pool = kind.equals("Druid") ? druid() : dbcp();
        pools.add((AutoCloseable) pool);
        application(pool).run(context -> {
            assertThat(newCounter(context)).isEqualTo(1);
            assertThat(sessions()).isEqualTo(1);
            assertQuiet(output);
            whileHeld(
                    pool,
                    () -> assertThatThrownBy(() -> next(context, "starved", 1))
                            .hasMessageContaining("@SnowflakeDataSource"));
            assertThat(newCounter(context)).isEqualTo(1);
        });
    }

    @Test
    void aCheckpointFindsNoConnectionOpenAndThePoolFillsAgain() {
        HikariDataSource pool = pool(new HikariDataSource());
        application(pool).run(context -> {
            whileHeld(pool, () -> newCounter(context));
            try {
                Checkpoints.suspendAll();
                patiently().until(() -> sessions() == 0);
            } finally {
                Checkpoints.resumeAll();
            }
            assertThat(pool.getMinimumIdle()).isEqualTo(1);
            assertThat(newCounter(context)).isEqualTo(1);
        });
    }

    private ApplicationContextRunner application() {
        return Contexts.runner(directory)
                .withPropertyValues("snowflake.strategy=jdbc", "snowflake.jdbc.initialize-schema=always");
    }

    private ApplicationContextRunner application(DataSource dataSource) {
        return application().withBean(DataSource.class, () -> dataSource);
    }

    private static String url(String database) {
        return "jdbc:postgresql://127.0.0.1:" + server.port() + "/" + database;
    }

    private HikariDataSource pool(HikariDataSource pool) {
        pool.setJdbcUrl(url("postgres"));
        pool.setUsername(user);
        pool.setPassword("first");
        pool.setMaximumPoolSize(1);
        pools.add(pool);
        return pool;
    }

    private DataSource dbcp() {
        BasicDataSource pool = new BasicDataSource();
        pool.setUrl(url("postgres"));
        pool.setUsername(user);
        pool.setPassword("first");
        pool.setMaxTotal(1);
        return pool;
    }

    private DataSource druid() {
        DruidDataSource pool = new DruidDataSource();
        pool.setUrl(url("postgres"));
        pool.setUsername(user);
        pool.setPassword("first");
        pool.setValidationQuery("SELECT 1");
        pool.setMaxActive(1);
        return pool;
    }

    private static ConditionFactory patiently() {
        return await().atMost(Duration.ofSeconds(60));
    }

    /** The generator's thread could otherwise wait behind the counters', and log in at a moment that no test chose. */
    private void leaveTheStoreToCounters(ApplicationContext context) {
        context.getBean(SnowflakeGenerator.class).close();
        patiently().until(() -> sessions() == 1);
    }

    /** The first use of a counter is always logged. */
    private static void assertQuiet(CapturedOutput output) {
        assertThat(output.getAll().lines().filter(line -> !line.contains("is new to its store")))
                .noneMatch(line -> line.contains("WARN") || line.contains("ERROR"));
    }

    private static long newCounter(ApplicationContext context) {
        return next(context, "counter " + COUNTERS.incrementAndGet(), 20);
    }

    private static long next(ApplicationContext context, String counter, int timeoutSeconds) {
        return context.getBean(IdCounters.class)
                .builder(counter)
                .acquireTimeout(Duration.ofSeconds(timeoutSeconds))
                .build()
                .next();
    }

    /** Holds the pool's last connection, which is its only one unless the test says otherwise. */
    private static <T> T whileHeld(DataSource pool, Supplier<T> work) throws SQLException {
        try (Connection held = pool.getConnection()) {
            assertThat(held.isValid(5)).isTrue();
            return work.get();
        }
    }

    private Connection after(String sql, Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql.formatted(user));
        }
        return connection;
    }

    private void admin(String sql) {
        server.sql().execute(sql.formatted(user));
    }

    private int sessions() {
        return server.sql().queryForObject("SELECT COUNT(*) FROM pg_stat_activity WHERE usename = ?", int.class, user);
    }

    private int rows(String database) {
        return new JdbcTemplate(new DriverManagerDataSource(url(database) + "?user=postgres"))
                .queryForObject("SELECT COUNT(*) FROM snowflake_worker", int.class);
    }

    private List<String> schemasWithTheTable() {
        return server.sql()
                .queryForList(
                        "SELECT schemaname FROM pg_tables WHERE tablename = 'snowflake_worker' AND schemaname IN (?, ?)",
                        String.class,
                        user,
                        other);
    }

    private long failedLogins() {
        return logged("password authentication failed for user");
    }

    private long logged(String text) {
        return Machine.unchecked(() -> Files.readAllLines(serverLog)).stream()
                .filter(line -> line.contains(text + " \"" + user + "\""))
                .count();
    }
}
