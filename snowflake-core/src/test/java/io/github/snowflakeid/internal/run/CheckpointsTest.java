package io.github.snowflakeid.internal.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.WorkerIdStrategy;
import io.github.snowflakeid.counter.IdCounter;
import io.github.snowflakeid.counter.IdCounters;
import io.github.snowflakeid.testing.Ids;
import io.github.snowflakeid.testing.Logs;
import io.github.snowflakeid.testing.MapStore;
import io.github.snowflakeid.testing.Severable;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** Each rule of a checkpoint, in this JVM. CopiesIT makes true copies. */
@Isolated
class CheckpointsTest {

    private final MapStore store = new MapStore();
    private final Severable link = new Severable();

    @AfterEach
    void resume() {
        Checkpoints.resumeAll();
    }

    @Test
    void nothingThatWasHeldIsUsedAfterARestoreEvenIfItCouldNotBeGivenBack() {
        try (SnowflakeGenerator generator =
                        SnowflakeGenerator.builder().strategy(link.to(store)).build();
                IdCounters counters = new IdCounters(link.to(store))) {
            IdCounter tickets = counters.builder("ticket").build();
            long last = generator.nextId();
            assertThat(tickets.next()).isEqualTo(1);
            int worker = Ids.workerOf(generator);
            link.cut();

            Checkpoints.suspendAll();
            assertThat(generator.status().workerId()).isEmpty();
            assertThat(counters.status().get("ticket").inHand()).isZero();
            link.mend();
            Checkpoints.resumeAll();

            assertThat(generator.nextId()).isGreaterThan(last);
            assertThat(Ids.workerOf(generator)).isNotEqualTo(worker);
            assertThat(tickets.next()).isEqualTo(11);
            assertThat(counters.status().get("ticket").issued()).isEqualTo(2);
        }
    }

    @Test
    void aCallDuringACheckpointIsRefusedAfterTheAcquireTimeout() {
        Duration limit = Duration.ofMillis(500);
        try (SnowflakeGenerator generator = SnowflakeGenerator.builder()
                        .strategy(store)
                        .acquireTimeout(limit)
                        .build();
                IdCounters counters = new IdCounters(store)) {
            IdCounter tickets = counters.builder("ticket").acquireTimeout(limit).build();

            Checkpoints.suspendAll();

            assertThatThrownBy(generator::nextId).hasMessageContaining("checkpoint");
            assertThatThrownBy(tickets::next).hasMessageContaining("checkpoint");
            assertThat(store.readAll("default").values()).anyMatch(entry -> entry.endsWith("released"));
        }
    }

    @Test
    void aLocalStrategyWarnsAndKeepsItsOrder(@TempDir Path directory) {
        try (Logs logs = new Logs();
                SnowflakeGenerator generator = SnowflakeGenerator.builder()
                        .strategy(WorkerIdStrategy.fixed(3))
                        .stateDirectory(directory)
                        .build()) {
            long last = generator.nextIds(500_000)[499_999];

            Checkpoints.suspendAll();
            Checkpoints.resumeAll();

            assertThat(generator.nextId()).isGreaterThan(last);
            assertThat(logs.warnings()).anyMatch(warning -> warning.contains("restored on different hosts"));
        }
    }
}
