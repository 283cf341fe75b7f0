package io.github.snowflakeid.series;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.Machine;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.dao.TransientDataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** What holds on each database. Every check reads the stored invoices. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class SeriesContract {

    static final String INVOICES =
            "CREATE TABLE invoice (id BIGINT PRIMARY KEY, tenant VARCHAR(40), number BIGINT, text VARCHAR(300))";

    private final AtomicLong ids = new AtomicLong();
    private JdbcTemplate sql;

    @TempDir
    static Path directory;

    abstract String url();

    @BeforeEach
    void emptyTheDatabase() {
        sql = new JdbcTemplate(new DriverManagerDataSource(url()));
        sql.execute("DROP TABLE IF EXISTS invoice");
        sql.execute("DROP TABLE IF EXISTS snowflake_series");
        sql.execute(INVOICES);
    }

    @ParameterizedTest
    @CsvSource({"READ_UNCOMMITTED, 10", "READ_COMMITTED, 10", "REPEATABLE_READ, 10", "SERIALIZABLE, 10", "DEFAULT, 1"})
    void racesForNewScopesAndRollbacksLeaveNoGap(String isolation, int pool) {
        application("spring.datasource.hikari.maximum-pool-size=" + pool).run(context -> {
            TransactionTemplate transactions = transactions(context);
            transactions.setIsolationLevelName("ISOLATION_" + isolation);

            Machine.together(8, thread -> {
                for (int i = 0; i < 15; i++) {
                    String tenant = "t" + i / 5;
                    boolean rollsBack = (thread + i) % 5 == 0;
                    retried(() -> transactions.executeWithoutResult(transaction -> {
                        save(tenant, series(context).scope(tenant).next());
                        if (rollsBack) {
                            transaction.setRollbackOnly();
                        }
                    }));
                }
                return thread;
            });
        });

        assertThat(List.of("t0", "t1", "t2")).allSatisfy(tenant -> assertUnbroken(tenant, 32));
    }

    @Test
    void aSavepointTakesItsNumbersBackEvenTheFirst() {
        application().run(context -> {
            TransactionTemplate nested = transactions(context);
            nested.setPropagationBehavior(TransactionDefinition.PROPAGATION_NESTED);
            transactions(context).executeWithoutResult(outer -> {
                for (int i = 0; i < 6; i++) {
                    boolean rollsBack = i % 2 == 0;
                    nested.executeWithoutResult(inner -> {
                        save("a", series(context).next());
                        if (rollsBack) {
                            inner.setRollbackOnly();
                        }
                    });
                }
            });
        });

        assertUnbroken("a", 3);
    }

    @Test
    void anyTextIsAScopeOfItsOwn() {
        List<String> scopes = List.of(
                "a",
                "A",
                "á",
                "a ",
                "",
                "-",
                "\0",
                "\ud800",
                "\ud801",
                "'; DROP TABLE invoice; --",
                "{number}$1",
                "😀".repeat(100),
                "x".repeat(199),
                "x".repeat(200));
        application("snowflake.series.invoice.format={scope}/{number}")
                .run(context -> transactions(context).executeWithoutResult(transaction -> {
                    assertThat(scopes)
                            .allSatisfy(scope -> assertThat(
                                            series(context).scope(scope).nextText())
                                    .isEqualTo(scope + "/1"));
                    assertThat(series(context).next()).isEqualTo(1);
                    assertThatThrownBy(series(context)::nextText).hasMessageContaining("Call scope(key)");
                    assertThatIllegalArgumentException()
                            .isThrownBy(() -> series(context).scope("x".repeat(201)));
                }));

        assertThat(sql.queryForList("SELECT last_number FROM snowflake_series", Long.class))
                .hasSize(scopes.size() + 1)
                .containsOnly(1L);
    }

    @ParameterizedTest
    @CsvSource({
        "01-01, yyyy, 2026-1 2027-1 2026-2 2027-2",
        "04-01, yyyy, 2026-1 2026-2 2026-3 2027-1",
        "04-01, yyyyMM, 202612-1 202701-2 202612-3 202704-1"
    })
    void aDocumentsDateDecidesItsYear(String yearStarts, String pattern, String expected) {
        application(
                        "snowflake.series.invoice.reset=yearly",
                        "snowflake.series.invoice.year-starts=" + yearStarts,
                        "snowflake.series.invoice.format={date:" + pattern + "}-{number}")
                .run(context -> {
                    for (String date : List.of("2026-12-31", "2027-01-01", "2026-12-31", "2027-04-01")) {
                        transactions(context)
                                .executeWithoutResult(transaction -> context.getBean(JdbcTemplate.class)
                                        .update(
                                                "INSERT INTO invoice (id, text) VALUES (?, ?)",
                                                ids.incrementAndGet(),
                                                series(context)
                                                        .on(LocalDate.parse(date))
                                                        .nextText()));
                    }
                });

        assertThat(sql.queryForList("SELECT text FROM invoice ORDER BY id", String.class))
                .containsExactly(expected.split(" "));
    }

    @Test
    void itContinuesAfterAnotherSystemsNumbersAndIsNeverLowered() {
        application()
                .run(context -> transactions(context).executeWithoutResult(transaction -> {
                    series(context).continueAfter(41);
                    save("a", series(context).next());
                    series(context).continueAfter(7);
                    save("a", series(context).next());
                    save("a", series(context).scope("other").next());
                }));

        assertThat(sql.queryForList("SELECT number FROM invoice ORDER BY id", Long.class))
                .containsExactly(42L, 43L, 1L);
    }

    @Test
    void aChangedResetIsRefusedEachTime() {
        application()
                .run(context -> transactions(context)
                        .executeWithoutResult(transaction -> series(context).next()));

        application("snowflake.series.invoice.reset=yearly", "snowflake.series.invoice.format={date:yyyy}{number}")
                .run(context -> {
                    for (int i = 0; i < 2; i++) {
                        transactions(context)
                                .executeWithoutResult(transaction -> assertThatThrownBy(series(context)::next)
                                        .hasMessageContaining("would begin again"));
                    }
                });
    }

    @Test
    void aWaitForTheRowEndsWithTheTransactionsTimeOut() {
        application().run(context -> {
            transactions(context).executeWithoutResult(first -> series(context).next());
            transactions(context).executeWithoutResult(holder -> {
                series(context).next();
                TransactionTemplate second = transactions(context);
                second.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
                second.setTimeout(1);

                assertThatThrownBy(
                                () -> second.execute(waiter -> series(context).next()))
                        .isInstanceOf(TransientDataAccessException.class);
            });
        });
    }

    @Test
    void aDeadlockIsSpringsUsualExceptionAndItsRetryLeavesNoGap() {
        AtomicInteger conflicts = new AtomicInteger();
        application().run(context -> {
            transactions(context)
                    .executeWithoutResult(first -> List.of("t0", "t1")
                            .forEach(tenant ->
                                    save(tenant, series(context).scope(tenant).next())));
            CountDownLatch both = new CountDownLatch(2);
            conflicts.set(Machine.together(
                            2,
                            thread -> retried(() -> transactions(context).executeWithoutResult(transaction -> {
                                save(
                                        "t" + thread,
                                        series(context).scope("t" + thread).next());
                                both.countDown();
                                Machine.unchecked(() -> both.await(30, TimeUnit.SECONDS));
                                save(
                                        "t" + (1 - thread),
                                        series(context)
                                                .scope("t" + (1 - thread))
                                                .next());
                            })))
                    .stream()
                    .mapToInt(Integer::intValue)
                    .sum());
        });

        assertThat(conflicts).hasPositiveValue();
        assertThat(List.of("t0", "t1")).allSatisfy(tenant -> assertUnbroken(tenant, 3));
    }

    /** Returns how many conflicts it met. */
    private static int retried(Runnable transaction) {
        for (int conflicts = 0; ; conflicts++) {
            try {
                transaction.run();
                return conflicts;
            } catch (TransientDataAccessException e) {
                assertThat(conflicts).isLessThan(1_000);
            }
        }
    }

    private void assertUnbroken(String tenant, int last) {
        assertThat(sql.queryForList("SELECT number FROM invoice WHERE tenant = ? ORDER BY number", Long.class, tenant))
                .isEqualTo(LongStream.rangeClosed(1, last).boxed().toList());
    }

    private void save(String tenant, long number) {
        new JdbcTemplate((DataSource) TransactionSynchronizationManager.getResourceMap()
                        .keySet()
                        .iterator()
                        .next())
                .update(
                        "INSERT INTO invoice (id, tenant, number) VALUES (?, ?, ?)",
                        ids.incrementAndGet(),
                        tenant,
                        number);
    }

    private ApplicationContextRunner application(String... properties) {
        return onJdbc(directory)
                .withPropertyValues("spring.datasource.url=" + url(), "snowflake.jdbc.initialize-schema=always")
                .withPropertyValues(properties);
    }

    static ApplicationContextRunner onJdbc(Path directory) {
        return Contexts.runner(directory)
                .withConfiguration(Contexts.boots(
                        "DataSourceAutoConfiguration",
                        "DataSourceTransactionManagerAutoConfiguration",
                        "TransactionAutoConfiguration",
                        "JdbcTemplateAutoConfiguration"))
                .withPropertyValues("snowflake.worker-id=1", "snowflake.series.invoice.start=1");
    }

    static NumberSeries series(ApplicationContext context) {
        return context.getBean(NumberSeries.class);
    }

    static TransactionTemplate transactions(ApplicationContext context) {
        return new TransactionTemplate(context.getBean(PlatformTransactionManager.class));
    }
}
