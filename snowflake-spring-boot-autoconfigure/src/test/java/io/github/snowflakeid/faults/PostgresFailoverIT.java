package io.github.snowflakeid.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.github.snowflakeid.IdGenerationException;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.WorkerUnavailableException;
import io.github.snowflakeid.testing.Database;
import io.github.snowflakeid.testing.Ids;
import io.github.snowflakeid.testing.ScriptedClock;
import io.github.snowflakeid.worker.jdbc.JdbcMarkStore;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A real primary whose synchronous standby stops, and is then promoted without the writes that it missed. */
@Tag("full")
class PostgresFailoverIT {

    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final String WAITING = " FROM pg_stat_activity WHERE wait_event = 'SyncRep'";

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private Database primary;
    private Database standby;

    @BeforeEach
    void startBoth() {
        primary = closeLater(Database.postgres());
        standby = closeLater(primary.synchronousStandby());
        // The table and the layout reach the standby, and no mark does.
        generator(store(primary.url(), true)).build().close();
        primary.sql().execute("DELETE FROM snowflake_worker WHERE entry_key <> 'layout'");
    }

    @AfterEach
    void closeAll() throws Exception {
        for (AutoCloseable each : opened) {
            each.close();
        }
    }

    /** The server's warning is turned off, so only the time that a write took can give it away. */
    @Test
    void aNewcomerGetsNoWindowAndLeavesNoConnectionsWaiting() {
        MarkStore store = store(primary.url() + "&options=-c%20client_min_messages=error", false);
        standby.crash();

        CompletableFuture<SnowflakeGenerator> a =
                CompletableFuture.supplyAsync(generator(store).acquireTimeout(Duration.ofSeconds(8))::build);
        AtomicInteger mostWaiting = new AtomicInteger();
        await().atMost(PATIENCE).until(() -> {
            mostWaiting.accumulateAndGet(waiting(), Math::max);
            return a.isDone();
        });
        var unused = a.thenAccept(this::closeLater);

        assertThatThrownBy(a::join)
                .cause()
                .isInstanceOf(WorkerUnavailableException.class)
                .hasMessageContainingAll("synchronous standby", "whole time-out");
        assertThat(mostWaiting.get()).isBetween(1, 2);
        assertThat(store.read("default", "marks/0")).as("the primary's mark").isNotNull();

        MarkStore promoted = promote();
        assertThat(promoted.read("default", "marks/0")).as("the standby's mark").isNull();
        assertThat(closeLater(generator(promoted).build()).nextId()).isPositive();
    }

    @Test
    void aHolderStopsAtTheMarkThatTheStandbyHasAndItsSuccessorRepeatsNothing() {
        ScriptedClock clock = new ScriptedClock();
        clock.set(System.currentTimeMillis() - 3_600_000);
        MarkStore store = store(primary.url(), true);
        SnowflakeGenerator a = closeLater(generator(store)
                .clock(clock)
                .reserveAhead(Duration.ofSeconds(2))
                .build());
        List<long[]> runs = new ArrayList<>(List.of(Ids.take(a, 100_000)));
        String replicated = store.read("default", "marks/0");
        standby.crash();

        clock.move(1_500);
        // By the second failure, the holder has read its first unacknowledged extension back.
        await().atMost(PATIENCE)
                .until(() -> a.status().storeFailures() > 1
                        || a.status().reservationRemaining().toMillis() > 1_500);
        assertThat(store.read("default", "marks/0")).isNotEqualTo(replicated);
        runs.add(Ids.take(a, 100_000));
        clock.move(1_000);
        assertThatThrownBy(a::nextId).isInstanceOf(IdGenerationException.class);
        assertThat(a.status().storeFailure().orElseThrow().toString()).contains("synchronous standby");

        MarkStore promoted = promote();
        assertThat(promoted.read("default", "marks/0")).isEqualTo(replicated);
        runs.add(Ids.take(closeLater(generator(promoted).clock(clock).build()), 100_000));
        Ids.assertRisingAndDistinct(runs);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aWaitThatAnAdministratorCancelsIsNoAcknowledgement(boolean autoCommit) {
        MarkStore store = store(primary.url(), autoCommit);
        store.readAll("default");
        standby.crash();

        CompletableFuture<Boolean> write =
                CompletableFuture.supplyAsync(() -> store.compareAndSet("default", "k", null, "v"));
        await().atMost(PATIENCE).until(() -> {
            primary.sql().execute("SELECT pg_cancel_backend(pid)" + WAITING);
            return write.isDone();
        });

        assertThatThrownBy(write::join)
                .cause()
                .isInstanceOf(WorkerUnavailableException.class)
                .hasMessageContainingAll("standby", "canceling wait for synchronous replication");
    }

    private int waiting() {
        return primary.sql().queryForObject("SELECT count(*)" + WAITING, Integer.class);
    }

    private MarkStore promote() {
        primary.crash();
        standby.start();
        assertThat(standby.sql().queryForObject("SELECT pg_promote()", Boolean.class))
                .isTrue();
        return store(standby.url(), true);
    }

    private MarkStore store(String url, boolean autoCommit) {
        HikariDataSource pool = closeLater(Database.pool(url));
        pool.setAutoCommit(autoCommit);
        pool.setConnectionTimeout(1_000);
        return new JdbcMarkStore(pool, "snowflake_worker", true);
    }

    private static SnowflakeGenerator.Builder generator(MarkStore store) {
        return SnowflakeGenerator.builder().strategy(store).maxWorkerId(0);
    }

    private <T extends AutoCloseable> T closeLater(T resource) {
        opened.push(resource);
        return resource;
    }
}
