package io.github.snowflakeid.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.counter.IdCounter;
import io.github.snowflakeid.counter.IdCounters;
import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.PostgresDatabase;
import io.github.snowflakeid.testing.ScriptedClock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.support.TransactionTemplate;

/** The jdbc store beside an application whose transactions hold every connection of its pool. */
@Tag("server")
class BusyPoolTest {

    @RegisterExtension
    static final PostgresDatabase DATABASE = new PostgresDatabase(
            "CREATE TABLE ticket (pool INT, tenant INT, number BIGINT, PRIMARY KEY (pool, tenant, number))");

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(ints = {1, 10})
    void twoHundredTransactionsGetNumbersOfADeclaredCounterAndOfNewTenants(int pool) {
        application(
                        "spring.datasource.hikari.maximum-pool-size=" + pool,
                        "spring.datasource.hikari.connection-timeout=150000",
                        "snowflake.counters.ticket.start=1")
                .run(context -> {
                    JdbcTemplate sql = context.getBean(JdbcTemplate.class);
                    Machine.together(
                            200,
                            tenant -> context.getBean(TransactionTemplate.class)
                                    .execute(transaction -> sql.update(
                                            "INSERT INTO ticket VALUES (?, -1, ?), (?, ?, ?)",
                                            pool,
                                            context.getBean(IdCounter.class).next(),
                                            pool,
                                            tenant,
                                            context.getBean(IdCounters.class)
                                                    .builder("tenant " + tenant)
                                                    .build()
                                                    .next())));

                    assertThat(sql.queryForObject("SELECT COUNT(*) FROM ticket WHERE pool = ?", Integer.class, pool))
                            .isEqualTo(400);
                });
    }

    @Test
    void theGeneratorRenewsWhileTheApplicationHoldsItsWholePool() {
        ScriptedClock clock = new ScriptedClock();
        clock.set(System.currentTimeMillis());
        application("spring.datasource.hikari.maximum-pool-size=1", "snowflake.namespace=held")
                .withBean(SnowflakeGeneratorCustomizer.class, () -> builder -> builder.clock(clock))
                .run(context -> context.getBean(TransactionTemplate.class).executeWithoutResult(transaction -> {
                    IdGenerator ids = context.getBean(IdGenerator.class);
                    long before = ids.nextId();
                    clock.move(3_600_000);
                    assertThat(ids.nextId()).isGreaterThan(before);
                }));
    }

    /**
     * H2 reports an ended session in a way that Hikari does not take for a broken connection, and Hikari does not test
     * a connection that was just used. So the store's own retries could keep the dead one in the pool. The system
     * property makes every connection count as just used.
     */
    @Test
    void theStoreGetsPastADeadConnectionAndFollowsAChangeOfThePoolsLogin() {
        String url = "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1";
        application(
                        "spring.datasource.url=" + url,
                        "spring.datasource.username=sa",
                        "spring.datasource.password=old",
                        "spring.datasource.hikari.maximum-pool-size=1")
                .withSystemProperties("com.zaxxer.hikari.aliveBypassWindowMs=600000")
                .run(context -> {
                    IdCounters counters = context.getBean(IdCounters.class);
                    counters.builder("before").build().next();
                    context.getBean(HikariDataSource.class).setPassword("new");
                    JdbcTemplate admin = new JdbcTemplate(new DriverManagerDataSource(url, "sa", "old"));
                    admin.execute(
                            "ALTER USER sa SET PASSWORD 'new'; SELECT ABORT_SESSION(SESSION_ID) FROM INFORMATION_SCHEMA.SESSIONS WHERE SESSION_ID <> SESSION_ID()");

                    assertThat(counters.builder("after")
                                    .acquireTimeout(Duration.ofSeconds(10))
                                    .build()
                                    .next())
                            .isEqualTo(1);
                });
    }

    private ApplicationContextRunner application(String... properties) {
        return Contexts.runner(directory)
                .withConfiguration(Contexts.boots(
                        "DataSourceAutoConfiguration",
                        "DataSourceTransactionManagerAutoConfiguration",
                        "TransactionAutoConfiguration",
                        "JdbcTemplateAutoConfiguration"))
                .withPropertyValues(
                        "spring.datasource.url=" + DATABASE.url(),
                        "snowflake.strategy=jdbc",
                        "snowflake.jdbc.initialize-schema=always")
                .withPropertyValues(properties);
    }
}
