package io.github.snowflakeid.series;

import static io.github.snowflakeid.testing.Contexts.assertFailure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.snowflakeid.counter.IdCounters.Reset;
import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.Machine;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.MonthDay;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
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

    private static final String[] YEARLY = {
        "snowflake.series.invoice.reset=yearly", "snowflake.series.invoice.format={date:yyyy}-{number}"
    };
    private static final LocalDate DAY = LocalDate.of(2027, 1, 15);

    private final AtomicLong ids = new AtomicLong();
    JdbcTemplate sql;

    @TempDir
    static Path directory;

    abstract String url();

    /** For a test in which a writer must go on waiting until the test frees the row. */
    String urlForLongWaits() {
        return url();
    }

    /** The query that counts the sessions which wait for a lock. */
    abstract String waiters();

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

        assertThat(rows()).hasSize(scopes.size() + 1).containsOnly("never all 1");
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
    void aBatchIsWholeOrTakesNothing() {
        application(YEARLY).run(context -> {
            NumberSeries series = series(context).on(DAY);
            assertThat(committed(context, () -> series.issue(0))).isEmpty();
            assertThat(rows()).isEmpty();

            assertThat(committed(context, () -> series.issue(2))).containsExactly(of2027(1), of2027(2));
            assertThat(issued(context, series)).isEqualTo(of2027(3));
            assertThat(committed(context, () -> series.issue(1))).containsExactly(of2027(4));
            transactions(context).executeWithoutResult(transaction -> {
                series.issue(10);
                transaction.setRollbackOnly();
            });
            refused(context, () -> series.issue(-1), "-1");
            refused(context, () -> series.issue(100_001), "100001");
            assertThat(rows()).containsExactly("yearly 2027 4");

            assertThat(committed(context, () -> series.issue(100_000)))
                    .isEqualTo(LongStream.rangeClosed(5, 100_004)
                            .mapToObj(SeriesContract::of2027)
                            .toList());
        });

        assertThat(rows()).containsExactly("yearly 2027 100004");
    }

    @Test
    void previewAndLastNeedNoTransactionAndWaitForNoLock() {
        application(YEARLY).run(context -> {
            NumberSeries series = series(context).on(DAY);
            assertThat(series.last()).isEmpty();
            assertThat(series.preview()).isEqualTo(of2027(1));
            assertThat(sql.queryForList("SELECT * FROM snowflake_series")).isEmpty();
            issued(context, series);

            transactions(context).executeWithoutResult(holder -> {
                series.issue();
                assertThat(series.last()).hasValue(2);
                assertThat(series.preview()).isEqualTo(of2027(3));
                assertThat(elsewhere(series::last).join()).hasValue(1);
                assertThat(elsewhere(series::preview).join()).isEqualTo(of2027(2));
            });

            transactions(context).executeWithoutResult(reader -> {
                assertThat(series.preview()).isEqualTo(of2027(3));
                assertThat(elsewhere(() -> issued(context, series)).join()).isEqualTo(of2027(3));
            });
            assertThat(series.on(DAY.plusYears(1)).last()).isEmpty();
            assertThat(series.scope("other").last()).isEmpty();
        });

        assertThat(rows()).containsExactly("yearly 2027 3");
    }

    @Test
    void viewsChainInAnyOrder(@TempDir Path state) {
        List<UnaryOperator<NumberSeries>> views = new ArrayList<>(List.of(
                series -> series.scope("a"),
                series -> series.format("{scope}/{date:yy}-{end:yy}/{number:4}"),
                series -> series.zone(ZoneId.of("Asia/Kolkata")),
                series -> series.reset(Reset.YEARLY),
                series -> series.yearStarts(MonthDay.of(4, 1)),
                series -> series.range(101, 999)));
        Random random = new Random(28);
        at(() -> Instant.parse("2026-03-31T19:00:00Z"), state).run(context -> {
            for (int number = 101; number <= 130; number++) {
                Collections.shuffle(views, random);
                NumberSeries series = series(context);
                for (UnaryOperator<NumberSeries> view : views) {
                    series = view.apply(series);
                }
                DocumentNumber expected =
                        new DocumentNumber(number, "2026", LocalDate.of(2026, 4, 1), "a/26-27/0" + number);
                assertThat(series.preview()).isEqualTo(expected);
                assertThat(issued(context, series)).isEqualTo(expected);
            }

            assertThat(issued(context, series(context)))
                    .isEqualTo(new DocumentNumber(1, "all", LocalDate.of(2026, 3, 31), "1"));
        });

        assertThat(rows()).containsExactly("never all 1", "yearly--04-01 2026 130");
    }

    @Test
    void aMalformedFormatIsRefusedAtOnceAndOneThatDoesNotFitTheResetAtUse() {
        application().run(context -> {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> series(context).format("{numbr}"))
                    .withMessageContainingAll("invoice", "{numbr}");

            NumberSeries repeating =
                    series(context).format("{date:yyyy}-{number}").reset(Reset.MONTHLY);
            refused(context, repeating::issue, "texts would repeat");
            refused(context, repeating::next, "texts would repeat");
            refused(context, repeating::preview, "texts would repeat");
            refused(context, series(context).format("{end:yy}-{number}")::issue, "never resets");
            refused(context, series(context).format("{scope}-{number}")::issue, "scope(key)");
        });

        assertThat(sql.queryForList("SELECT * FROM snowflake_series")).isEmpty();
    }

    @Test
    void aRangeBeginsAtItsFirstAndIsRefusedPastItsLast() {
        application().run(context -> {
            NumberSeries approved = series(context).range(11, 14);
            refused(context, () -> approved.issue(5), "range");
            assertThat(rows()).isEmpty();
            assertThat(approved.last()).isEmpty();

            assertThat(committed(context, () -> approved.issue(3)))
                    .extracting(DocumentNumber::number)
                    .containsExactly(11L, 12L, 13L);
            refused(context, () -> approved.issue(2), "range");
            assertThat(committed(context, approved::next)).isEqualTo(14);
            refused(context, approved::next, "range");
            refused(context, approved::preview, "range");
            assertThat(rows()).containsExactly("never all 14");

            refused(context, () -> series(context).range(21, 22).issue(3), "range");
            assertThat(rows()).containsExactly("never all 14");
            assertThat(committed(context, () -> series(context).range(21, 22).issue(2)))
                    .extracting(DocumentNumber::number)
                    .containsExactly(21L, 22L);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> series(context).range(5, 4));
        });

        assertThat(rows()).containsExactly("never all 22");
    }

    @Test
    void aChronologicalSeriesRefusesAnEarlierDateInItsScopeAndPeriod() {
        application(YEARLY)
                .withPropertyValues("snowflake.series.invoice.chronological=true")
                .run(context -> {
                    NumberSeries series = series(context).on(DAY);
                    NumberSeries earlier = series.on(DAY.minusDays(1));
                    issued(context, series);
                    refused(context, earlier::issue, DAY.toString());
                    refused(context, () -> earlier.issue(3), DAY.toString());
                    refused(context, earlier::preview, DAY.toString());
                    transactions(context).executeWithoutResult(transaction -> {
                        series.on(DAY.plusDays(5)).issue();
                        transaction.setRollbackOnly();
                    });
                    refused(
                            context,
                            () -> series.on(DAY.plusDays(5)).range(1, 1).issue(),
                            "range");

                    assertThat(issued(context, series)).isEqualTo(of2027(2));
                    issued(context, series.on(DAY.minusYears(1)));
                    issued(context, earlier.scope("other"));
                    issued(context, series.scope("till").reset(Reset.DAILY).format("{date:yyMMdd}{number}"));
                });

        assertThat(rows()).containsExactly("daily 2027-01-15 1", "yearly 2026 1", "yearly 2027 1", "yearly 2027 2");
    }

    /** Each writer reads first, so that a database which keeps a snapshot has one from before the wait. */
    @Test
    void rivalsCannotMakeAChronologicalSeriesDatesFall() {
        application("snowflake.series.invoice.chronological=true")
                .run(context -> Machine.together(4, thread -> {
                    Random random = new Random(thread);
                    JdbcTemplate own = context.getBean(JdbcTemplate.class);
                    for (int i = 0; i < 20; i++) {
                        NumberSeries series = series(context).on(DAY.plusDays(i + random.nextInt(4)));
                        retried(() -> transactions(context).executeWithoutResult(transaction -> {
                            own.queryForList("SELECT id FROM invoice");
                            try {
                                save(context, series.issue());
                            } catch (IllegalArgumentException | IllegalStateException e) {
                                assertThat(e).hasMessageContaining("chronological");
                            }
                        }));
                    }
                    return thread;
                }));

        List<String> dates = sql.queryForList("SELECT text FROM invoice ORDER BY number", String.class);
        assertThat(dates).hasSizeGreaterThan(4).isSorted();
        assertUnbroken("a", dates.size());
        assertThat(rows()).containsExactly("never all " + dates.size());
    }

    @ParameterizedTest
    @CsvSource({
        "yearly, 1 2 3, yearly 2026 3",
        "monthly, 1 2 1, monthly 2026-11 2;monthly 2026-12 1",
        "monthly, 1 1, monthly 2026-11 1;monthly 2026-12 1"
    })
    void aWriterWhoWaitsAcrossMidnightGetsTheNewDate(String reset, String numbers, String rows, @TempDir Path state) {
        AtomicReference<Instant> now = new AtomicReference<>(Instant.parse("2026-11-30T23:59:59Z"));
        List<String> expected = List.of(numbers.split(" "));
        at(now::get, state)
                .withPropertyValues(
                        "spring.datasource.url=" + urlForLongWaits(),
                        "snowflake.series.invoice.reset=" + reset,
                        "snowflake.series.invoice.format={date:yyyyMMdd}-{number}")
                .run(context -> {
                    Supplier<DocumentNumber> write =
                            () -> save(context, series(context).issue());
                    if (expected.size() == 3) {
                        committed(context, write);
                    }
                    CompletableFuture<DocumentNumber> waiter = committed(context, () -> {
                        save(context, series(context).issue());
                        CompletableFuture<DocumentNumber> next = elsewhere(() -> committed(context, write));
                        awaitWaiters(1);
                        now.set(Instant.parse("2026-12-01T00:00:01Z"));
                        return next;
                    });
                    assertThat(waiter.join().text()).isEqualTo("20261201-" + expected.get(expected.size() - 1));
                });

        assertThat(sql.queryForList("SELECT number FROM invoice ORDER BY id", String.class))
                .isEqualTo(expected);
        assertThat(rows()).containsExactly(rows.split(";"));
    }

    @Test
    void itContinuesAfterAnotherSystemsNumbersAndIsNeverLowered() {
        application()
                .run(context -> transactions(context).executeWithoutResult(transaction -> {
                    series(context).continueAfter(30);
                    series(context).continueAfter(41);
                    save("a", series(context).next());
                    series(context).continueAfter(7);
                    series(context).continueAfter(41);
                    save("a", series(context).next());
                    save("a", series(context).scope("other").next());
                }));

        assertThat(sql.queryForList("SELECT number FROM invoice ORDER BY id", Long.class))
                .containsExactly(42L, 43L, 1L);
    }

    @Test
    void aPeriodThatHasIssuedNumbersCannotSkipAhead() {
        application("snowflake.series.invoice.reset=daily", "snowflake.series.invoice.format={date:yyMMdd}{number}")
                .run(context -> {
                    NumberSeries used = series(context).on(DAY);
                    committed(context, () -> used.issue(2));
                    refused(context, () -> used.continueAfter(500), "500");

                    NumberSeries takenOver = used.on(DAY.plusDays(1));
                    transactions(context).executeWithoutResult(transaction -> takenOver.continueAfter(40));
                    transactions(context).executeWithoutResult(transaction -> takenOver.continueAfter(50));
                    assertThat(committed(context, takenOver::next)).isEqualTo(51);
                    refused(context, () -> takenOver.continueAfter(500), "500");
                });

        assertThat(rows()).containsExactly("daily 2027-01-15 2", "daily 2027-01-16 51");
    }

    @ParameterizedTest
    @CsvSource({"reset=monthly", "year-starts=04-01"})
    void aChangeOfTheDeclaredRuleStopsStartUp(String change) {
        ApplicationContextRunner yearly =
                application(YEARLY).withPropertyValues("snowflake.series.invoice.format={date:yyyyMM}-{number}");
        yearly.run(context -> issued(context, series(context).scope("a").on(DAY)));

        yearly.withPropertyValues("snowflake.series.invoice." + change)
                .run(context -> assertFailure(context).contains("would begin again"));

        yearly.run(context -> issued(context, series(context).scope("a").on(DAY)));
        assertThat(rows()).containsExactly("yearly 2027 2");
    }

    @Test
    void aScopeThatChoseItsOwnRuleKeepsItAndDoesNotStopStartUp() {
        UnaryOperator<NumberSeries> own = series ->
                series.scope("a").on(DAY).format("{date:yyyyMM}-{number}").reset(Reset.YEARLY);
        application().run(context -> issued(context, own.apply(series(context))));

        application().run(context -> {
            NumberSeries series = own.apply(series(context));
            for (NumberSeries changed : List.of(
                    series.reset(Reset.MONTHLY),
                    series.yearStarts(MonthDay.of(4, 1)),
                    series(context).scope("a"))) {
                refused(context, changed::issue, "would begin again");
                refused(context, () -> changed.issue(2), "would begin again");
                refused(context, () -> changed.continueAfter(7), "would begin again");
                refused(context, changed.range(50, 60)::next, "would begin again");
                refused(context, changed::preview, "would begin again");
            }
            issued(context, series);
            issued(context, series(context).scope("b"));
        });

        application().run(context -> assertThat(context).hasNotFailed());
        assertThat(rows()).containsExactly("never all 1", "yearly 2027 2");
    }

    @Test
    void sixWaitersForAFirstWriterWhoRollsBackAreServedOrToldToRetry() {
        application().run(context -> {
            List<CompletableFuture<Integer>> waiters = new ArrayList<>();
            transactions(context).executeWithoutResult(first -> {
                series(context).next();
                for (int i = 0; i < 6; i++) {
                    waiters.add(elsewhere(() -> retried(() -> committed(
                            context, () -> save(context, series(context).issue())))));
                }
                awaitWaiters(6);
                first.setRollbackOnly();
            });
            waiters.forEach(CompletableFuture::join);
        });

        assertUnbroken("a", 6);
    }

    @Test
    void aWaitForTheRowEndsWithTheTransactionsTimeOut() {
        assertThatAWaitEndsWithTheTimeOut(url());
    }

    /** The waiter is given up long before InnoDB's own limit of 50 seconds could end its wait. */
    void assertThatAWaitEndsWithTheTimeOut(String url) {
        application("spring.datasource.url=" + url).run(context -> {
            issued(context, series(context));
            transactions(context).executeWithoutResult(holder -> {
                series(context).next();
                TransactionTemplate second = transactions(context);
                second.setTimeout(1);

                assertThatThrownBy(elsewhere(
                                () -> second.execute(waiter -> series(context).next()))::join)
                        .cause()
                        .isInstanceOf(TransientDataAccessException.class);
            });
        });

        assertThat(rows()).containsExactly("never all 2");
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

    /** For a server whose own limit on a lock's wait the statement makes short. */
    void assertThatALockTimeOutIsTransient(String statement) {
        application("spring.datasource.hikari.connection-init-sql=" + statement).run(context -> {
            // The first round waits for a new row, and the second for one that is stored.
            for (int round = 0; round < 2; round++) {
                transactions(context).executeWithoutResult(holder -> {
                    save("a", series(context).next());
                    assertThatThrownBy(elsewhere(() -> committed(context, series(context)::next))::join)
                            .cause()
                            .isInstanceOf(TransientDataAccessException.class);
                });
            }
        });

        assertUnbroken("a", 2);
    }

    static <T> T committed(ApplicationContext context, Supplier<T> work) {
        return transactions(context).execute(transaction -> work.get());
    }

    private static DocumentNumber issued(ApplicationContext context, NumberSeries series) {
        return committed(context, series::issue);
    }

    /** The caller catches the refusal and commits, which must change no row. */
    private void refused(ApplicationContext context, Runnable call, String words) {
        String all = "SELECT * FROM snowflake_series ORDER BY scope_key, reset_rule, period_key";
        Object before = sql.queryForList(all);
        transactions(context)
                .executeWithoutResult(
                        transaction -> assertThatThrownBy(call::run).hasMessageContainingAll(words, "Fix:"));
        assertThat(sql.queryForList(all)).isEqualTo(before);
    }

    private static <T> CompletableFuture<T> elsewhere(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, task -> new Thread(task).start())
                .orTimeout(20, TimeUnit.SECONDS);
    }

    /** InnoDB renews its list of transactions only when nobody has read it for a tenth of a second. */
    private void awaitWaiters(int count) {
        await().atMost(Duration.ofSeconds(20))
                .pollInterval(Duration.ofMillis(150))
                .until(() -> sql.queryForObject(waiters(), Integer.class) >= count);
    }

    /** The rule, period and last number of each row that holds numbers. */
    List<String> rows() {
        return sql
                .queryForList(
                        "SELECT CONCAT(reset_rule, ' ', period_key, ' ', last_number) FROM snowflake_series"
                                + " WHERE period_key = 'all' OR period_key LIKE '2%'",
                        String.class)
                .stream()
                .sorted()
                .toList();
    }

    private static DocumentNumber of2027(long number) {
        return new DocumentNumber(number, "2027", DAY, "2027-" + number);
    }

    /** Stores the number with its date as the text. */
    DocumentNumber save(ApplicationContext context, DocumentNumber document) {
        context.getBean(JdbcTemplate.class)
                .update(
                        "INSERT INTO invoice (id, tenant, number, text) VALUES (?, 'a', ?, ?)",
                        ids.incrementAndGet(),
                        document.number(),
                        document.date().toString());
        return document;
    }

    /** The generator shares the clock, so it keeps its state apart from that of the other tests. */
    private ApplicationContextRunner at(InstantSource clock, Path state) {
        return application("snowflake.state-directory=" + state)
                .withBean("snowflakeClock", InstantSource.class, () -> clock);
    }

    /** Returns how many conflicts it met. */
    static int retried(Runnable transaction) {
        for (int conflicts = 0; ; conflicts++) {
            try {
                transaction.run();
                return conflicts;
            } catch (TransientDataAccessException e) {
                assertThat(conflicts).isLessThan(1_000);
            }
        }
    }

    void assertUnbroken(String tenant, int last) {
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

    ApplicationContextRunner application(String... properties) {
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
