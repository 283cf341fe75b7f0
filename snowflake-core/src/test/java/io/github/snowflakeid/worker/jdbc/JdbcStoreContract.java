package io.github.snowflakeid.worker.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.WorkerUnavailableException;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.testing.Database;
import io.github.snowflakeid.testing.Ids;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.ScriptedClock;
import io.github.snowflakeid.worker.MarkStoreContract;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.TimeZone;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.support.TransactionTemplate;

/** The store contract, and what a database adds to it. Every test starts with no table. */
abstract class JdbcStoreContract extends MarkStoreContract {

    private static final AtomicInteger TABLES = new AtomicInteger();

    final String table = "marks_" + TABLES.incrementAndGet();
    private final List<HikariDataSource> pools = new ArrayList<>();

    abstract String url();

    @Override
    protected MarkStore newStore() {
        return new JdbcMarkStore(dataSource(), table, true);
    }

    @Override
    protected void afterClosing() {
        pools.forEach(HikariDataSource::close);
    }

    @Test
    void aMissingTableStopsStartUpWithAStatementThatWorks() {
        MarkStore strict = new JdbcMarkStore(dataSource(), table, false);
        Throwable refusal = catchThrowable(pool(1).strategy(strict)::build);
        assertThat(refusal)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("snowflake.jdbc.table-name");

        String fix = ((SettingException) refusal).fix();
        new JdbcTemplate(dataSource()).execute(fix.substring(fix.indexOf("CREATE TABLE")));
        assertThat(open(pool(1).strategy(strict)).nextId()).isPositive();
    }

    @Test
    void theTableMayBeInASchema() {
        MarkStore elsewhere = new JdbcMarkStore(dataSource(), table + ".ids", true);
        assertThatIllegalArgumentException().isThrownBy(pool(1).strategy(elsewhere)::build);

        new JdbcTemplate(dataSource()).execute("CREATE SCHEMA " + table);
        assertThat(open(pool(1).strategy(elsewhere)).nextId()).isPositive();
    }

    @ParameterizedTest
    @ValueSource(strings = {"TRANSACTION_READ_UNCOMMITTED", "TRANSACTION_SERIALIZABLE"})
    void marksAreCommittedWhateverThePoolsSettings(String isolation) {
        HikariDataSource manual = dataSource();
        manual.setAutoCommit(false);
        manual.setTransactionIsolation(isolation);
        MarkStore onManual = new JdbcMarkStore(manual, table, true);

        assertThat(Machine.together(10, i -> Ids.workerOf(open(pool(10).strategy(onManual)))))
                .doesNotHaveDuplicates();
        assertThat(store.readAll(namespace).keySet())
                .filteredOn(key -> !key.startsWith("holders/"))
                .hasSize(11);
    }

    @Test
    void aConnectionGoesBackAsItCame() throws SQLException {
        try (Connection connection = dataSource().getConnection()) {
            connection.setAutoCommit(false);
            connection.setTransactionIsolation(Connection.TRANSACTION_READ_UNCOMMITTED);

            new JdbcMarkStore(new SingleConnectionDataSource(connection, true), table, true)
                    .compareAndSet(namespace, "k", null, "v");

            assertThat(connection.getAutoCommit()).isFalse();
            assertThat(connection.getTransactionIsolation()).isEqualTo(Connection.TRANSACTION_READ_UNCOMMITTED);
            assertThat(connection.getNetworkTimeout()).isZero();
            assertThat(connection.createStatement().getQueryTimeout()).isZero();
        }
    }

    @Test
    void aCallersRollbackNeverUndoesAMark() {
        DataSource shared = dataSource();
        MarkStore joining = new JdbcMarkStore(new TransactionAwareDataSourceProxy(shared), table, true);

        new TransactionTemplate(new DataSourceTransactionManager(shared)).executeWithoutResult(transaction -> {
            open(pool(1).strategy(joining)).nextId();
            transaction.setRollbackOnly();
        });

        assertThat(store.read(namespace, "marks/0")).endsWith("held");
    }

    @Test
    void aWriteToALockedRowTimesOut() throws SQLException {
        store.compareAndSet(namespace, "k", null, "a");
        try (Connection locker = dataSource().getConnection()) {
            locker.setAutoCommit(false);
            locker.createStatement().executeUpdate("UPDATE " + table + " SET entry_value = 'b'");

            assertThatThrownBy(() -> store.compareAndSet(namespace, "k", "a", "c"))
                    .isInstanceOf(WorkerUnavailableException.class);
            locker.rollback();
        }
    }

    @Test
    void anExhaustedPoolOnlyDelaysTheExtension() throws SQLException {
        HikariDataSource tiny = dataSource();
        tiny.setMaximumPoolSize(1);
        tiny.setConnectionTimeout(250);
        ScriptedClock clock = new ScriptedClock();
        SnowflakeGenerator generator = open(pool(1).strategy(new JdbcMarkStore(tiny, table, true))
                .clock(clock)
                .reserveAhead(Duration.ofSeconds(2)));
        try (Connection hog = tiny.getConnection()) {
            clock.move(1_500);
            await().until(() -> generator.status().storeFailure().isPresent());
            assertThat(generator.nextId()).isPositive();
            assertThat(hog.isClosed()).isFalse();
        }
        await().until(() -> generator.status().reservationRemaining().toMillis() > 1_500);
    }

    /** The driver's zone is the JVM's, and the statement gives the session another. */
    void assertTellsTheTimeAfter(String setZone) {
        TimeZone before = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone("Pacific/Chatham"));
        try {
            HikariDataSource zoned = dataSource();
            zoned.setConnectionInitSql(setZone);
            MarkStore elsewhere = new JdbcMarkStore(zoned, table, false);
            Instant start = Instant.now();

            assertThat(elsewhere.time().orElseThrow())
                    .isBetween(start.minusMillis(500), Instant.now().plusMillis(500));
        } finally {
            TimeZone.setDefault(before);
        }
    }

    HikariDataSource dataSource() {
        HikariDataSource pool = Database.pool(url());
        pools.add(pool);
        return pool;
    }
}
