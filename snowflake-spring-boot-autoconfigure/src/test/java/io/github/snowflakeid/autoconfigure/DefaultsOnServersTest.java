package io.github.snowflakeid.autoconfigure;

import static io.github.snowflakeid.testing.Contexts.assertFailure;
import static io.github.snowflakeid.testing.Contexts.nextParts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.springframework.transaction.support.TransactionSynchronizationManager.isCurrentTransactionReadOnly;

import io.github.snowflakeid.counter.IdCounter;
import io.github.snowflakeid.series.NumberSeries;
import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.Database;
import io.github.snowflakeid.testing.Etcd;
import io.github.snowflakeid.testing.PostgresDatabase;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import liquibase.integration.spring.SpringLiquibase;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.transaction.support.TransactionTemplate;

/** Deployments with no strategy, beside a replica, a migration in the background, or a new store. */
@Tag("server")
@ExtendWith(OutputCaptureExtension.class)
class DefaultsOnServersTest {

    @RegisterExtension
    static final PostgresDatabase postgres = new PostgresDatabase("SELECT 1");

    @TempDir
    Path directory;

    @BeforeEach
    void emptyTheDatabase() {
        postgres.sql().execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
    }

    @Test
    void aSeriesStartsWhenTheReplicaComesFirstInARoutingDataSource() {
        try (Database primary = Database.postgres();
                Database replica = primary.synchronousStandby()) {
            AbstractRoutingDataSource routing = new AbstractRoutingDataSource() {
                @Override
                protected Object determineCurrentLookupKey() {
                    return isCurrentTransactionReadOnly() ? 0 : 1;
                }
            };
            routing.setTargetDataSources(Map.of(
                    0, new DriverManagerDataSource(replica.url()), 1, new DriverManagerDataSource(primary.url())));
            routing.afterPropertiesSet();
            assertThat(routing.getResolvedDataSources().keySet()).containsExactly(0, 1);

            ApplicationContextRunner application = deployed(new LazyConnectionDataSourceProxy(routing))
                    .withConfiguration(Contexts.boots(
                            "DataSourceTransactionManagerAutoConfiguration", "TransactionAutoConfiguration"))
                    .withPropertyValues("snowflake.series.invoice.start=1");
            for (long expected : new long[] {1, 2}) {
                application.run(context -> {
                    Long number = context.getBean(TransactionTemplate.class)
                            .execute(transaction ->
                                    context.getBean(NumberSeries.class).next());
                    assertThat(number).isEqualTo(expected);
                    assertThat(primary.sql().queryForList("SELECT entry_key FROM snowflake_worker", String.class))
                            .contains("marks/" + nextParts(context).workerId());
                });
            }
        }
    }

    @Test
    void liquibaseInTheBackgroundMayReachOurTableAfterTheStart() {
        AtomicBoolean started = new AtomicBoolean();
        BackgroundLiquibase liquibase = new BackgroundLiquibase(started::get);
        with(liquibase).run(context -> {
            int worker = nextParts(context).workerId();
            started.set(true);
            assertMigratedAndClaimed(liquibase, worker);
        });
    }

    @Test
    void aStartThatMayNotCreateTheTableWaitsForLiquibaseInTheBackground(CapturedOutput output) {
        BackgroundLiquibase liquibase =
                new BackgroundLiquibase(() -> output.getAll().contains("for a migration"));
        with(liquibase)
                .withPropertyValues("snowflake.jdbc.initialize-schema=never", "snowflake.acquire-timeout=2m")
                .run(context ->
                        assertMigratedAndClaimed(liquibase, nextParts(context).workerId()));
    }

    @Test
    void aCounterThatRanInTheDatabaseDoesNotBeginAgainInEtcd() {
        ApplicationContextRunner before = deployed(new DriverManagerDataSource(postgres.url()))
                .withPropertyValues("snowflake.counters.ticket.start=1");
        before.run(
                context -> assertThat(context.getBean(IdCounter.class).next()).isEqualTo(1));
        try (Etcd etcd = Etcd.start()) {
            ApplicationContextRunner after = before.withPropertyValues("snowflake.etcd.endpoints=" + etcd.endpoints());
            // The first refusal must leave nothing in etcd that lets a second start through.
            for (int start = 0; start < 2; start++) {
                after.run(context ->
                        assertFailure(context).contains("would begin again", "snowflake.counters.ticket.store=jdbc"));
            }
            after.withPropertyValues("snowflake.counters.ticket.store=jdbc")
                    .run(context ->
                            assertThat(context.getBean(IdCounter.class).next()).isEqualTo(2));
            after.withPropertyValues("snowflake.counters.ticket.store=etcd", "snowflake.counters.ticket.start=1000")
                    .run(context ->
                            assertThat(context.getBean(IdCounter.class).next()).isEqualTo(1000));
        }
    }

    private static void assertMigratedAndClaimed(BackgroundLiquibase liquibase, int worker) throws Exception {
        liquibase.migration.get(60, TimeUnit.SECONDS);
        assertThat(postgres.sql().queryForList("SELECT id FROM databasechangelog", String.class))
                .containsExactly("snowflake-worker");
        assertThat(postgres.sql().queryForList("SELECT locked FROM databasechangeloglock", Boolean.class))
                .containsExactly(false);
        assertThat(postgres.sql().queryForList("SELECT entry_key FROM snowflake_worker", String.class))
                .contains("marks/" + worker);
    }

    private ApplicationContextRunner with(BackgroundLiquibase liquibase) {
        return deployed(liquibase.getDataSource()).withBean(SpringLiquibase.class, () -> liquibase);
    }

    private ApplicationContextRunner deployed(DataSource database) {
        return Contexts.deployed(Contexts.runner(directory)).withBean(DataSource.class, () -> database);
    }

    /** It migrates on a thread of its own, as JHipster's does, and only once the condition holds. */
    private static final class BackgroundLiquibase extends SpringLiquibase {

        private final FutureTask<Boolean> migration;

        BackgroundLiquibase(Callable<Boolean> due) {
            // Liquibase remembers by its URL that a database is up to date, so each test has another URL.
            setDataSource(new DriverManagerDataSource(postgres.url() + "&ApplicationName=" + UUID.randomUUID()));
            setChangeLog("classpath:changelog.yaml");
            setAnalyticsEnabled(false);
            migration = new FutureTask<>(() -> {
                await().dontCatchUncaughtExceptions()
                        .atMost(Duration.ofSeconds(60))
                        .until(due);
                super.afterPropertiesSet();
                return true;
            });
        }

        @Override
        public void afterPropertiesSet() {
            new Thread(migration, "liquibase").start();
        }
    }
}
