package io.github.snowflakeid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.snowflakeid.testing.Ids;
import io.github.snowflakeid.testing.Logs;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.ScriptedClock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SnowflakeGeneratorTest {

    private final ScriptedClock clock = new ScriptedClock();

    @Test
    void classicModeIsTheClassicFormulaForEveryWorker() {
        for (long worker = 0; worker < 1024; worker++) {
            SnowflakeGenerator generator = classic().workerId((int) worker).build();
            for (int tick = 0; tick < 3; tick++) {
                clock.move(1 + tick);
                for (int sequence = 0; sequence < 3; sequence++) {
                    assertThat(generator.nextId())
                            .isEqualTo((clock.millis() - 1288834974657L) << 22 | worker << 12 | sequence);
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 1024, 5000})
    void aWorkerIdOutsideItsBitsIsRefusedWithTheRange(int worker) {
        assertThatIllegalArgumentException()
                .isThrownBy(classic().workerId(worker)::build)
                .withMessageContainingAll("snowflake.worker-id", "0 to 1023");
    }

    @Test
    void aDatacenterSplitsTheWorkerBits() {
        SnowflakeGenerator generator = classic().datacenterId(3).workerId(7).build();
        long id = generator.nextId();

        assertThat(generator.layout().decode(id)).isEqualTo(new IdParts(clock.instant(), 3, 7, 0));
        assertThat(IdLayout.TWITTER.decode(id).workerId()).isEqualTo(3 << 5 | 7);
        assertThatIllegalArgumentException()
                .isThrownBy(classic().datacenterId(3).workerId(32)::build);
        assertThatIllegalArgumentException()
                .isThrownBy(classic().datacenterId(32).workerId(0)::build);
    }

    @Test
    void aRefusalDoesNotResetTheSequence() {
        SnowflakeGenerator generator = classic().workerId(1).build();
        assertThat(Ids.take(generator, 2)).containsExactly(idAt(0), idAt(1));

        clock.move(-1);
        assertThatThrownBy(generator::nextId).isInstanceOf(ClockMovedBackwardsException.class);
        clock.move(1);

        assertThat(generator.nextId()).isEqualTo(idAt(2));
    }

    @Test
    void lowTrafficSpreadsOverShards() {
        SnowflakeGenerator generator =
                SnowflakeGenerator.builder().clock(clock).workerId(1).build();
        int[] shards = new int[4];
        for (int i = 0; i < 20_000; i++) {
            clock.move(10);
            long id = generator.nextId();
            assertThat(IdLayout.TWITTER.decode(id).sequence()).isLessThan(1024);
            shards[(int) (id % 4)]++;
        }
        assertThat(Arrays.stream(shards)).allMatch(count -> count > 4_400 && count < 5_600);
        assertThat(generator.status().issued()).isEqualTo(20_000);
    }

    @Test
    void saturationLosesNoSequenceNumbers() {
        long[] ids =
                SnowflakeGenerator.builder().clock(clock).workerId(1).build().nextIds(20_000);

        assertThat(Arrays.stream(ids).filter(id -> (id & 4095) == 0).count()).isGreaterThanOrEqualTo(4);
        assertThat(IntStream.range(1, ids.length)).allMatch(i -> (ids[i] & 4095) == ((ids[i - 1] + 1) & 4095));
    }

    @Test
    void threadsGetDistinctIdsInTheOrderOfTheirCalls(@TempDir Path directory) {
        try (SnowflakeGenerator generator = SnowflakeGenerator.builder()
                .workerId(1)
                .stateDirectory(directory)
                .build()) {
            AtomicLong highestReturned = new AtomicLong();
            List<long[]> runs = Machine.together(
                    8,
                    thread -> LongStream.range(0, 50_000)
                            .flatMap(i -> {
                                long before = highestReturned.get();
                                long[] ids = i % 100 == 0 ? generator.nextIds(300) : new long[] {generator.nextId()};
                                assertThat(ids[0]).isGreaterThan(before);
                                highestReturned.accumulateAndGet(ids[ids.length - 1], Math::max);
                                return Arrays.stream(ids);
                            })
                            .toArray());

            Ids.assertRisingAndDistinct(runs);
            assertThat(generator.status().issued())
                    .isEqualTo(runs.stream().mapToLong(run -> run.length).sum());
        }
    }

    @Test
    void batchesAreLimitedByCountAndByTheLayoutsRate() {
        SnowflakeGenerator sony =
                classic().layout(IdLayout.SONYFLAKE).workerId(1).build();
        IdGenerator stub = new AtomicLong()::incrementAndGet;

        assertThat(sony.nextIds(0)).isEmpty();
        assertThat(Arrays.stream(sony.nextIds(3))
                        .mapToObj(IdLayout.SONYFLAKE::decode)
                        .map(IdParts::sequence))
                .containsExactly(0, 1, 2);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> sony.nextIds(256_001))
                .withMessageContaining("256000");
        assertThatIllegalArgumentException().isThrownBy(() -> sony.nextIds(-1));
        assertThat(stub.nextIds(3)).containsExactly(1, 2, 3);
        assertThatIllegalArgumentException().isThrownBy(() -> stub.nextIds(10_000_001));
    }

    @Test
    void theEndOfTheLayoutIsAnnouncedAndThenRefused() {
        clock.set(IdLayout.TWITTER.exhaustedAt().toEpochMilli() - 1);
        try (Logs logs = new Logs()) {
            SnowflakeGenerator generator = classic().workerId(1023).build();
            assertThat(logs.warnings()).singleElement().asString().contains("2080-07-10");
            assertThat(generator.nextIds(4096)[4095]).isEqualTo(Long.MAX_VALUE);

            assertThatThrownBy(generator::nextId)
                    .isInstanceOf(IdGenerationException.class)
                    .hasMessageContaining("2080-07-10");
            clock.move(1);
            assertThatThrownBy(classic().workerId(1)::build).hasMessageContaining("2080-07-10");
        }
    }

    @Test
    void aClockBeforeTheEpochIsRefusedUntilItIsCorrected() {
        SnowflakeGenerator generator = classic().workerId(1).build();
        clock.set(0);
        assertThatThrownBy(generator::nextId).hasMessageContainingAll("snowflake.layout.epoch", "2010-11-04");
        assertThatThrownBy(classic().workerId(1)::build).hasMessageContaining("snowflake.layout.epoch");

        clock.set(ScriptedClock.START);
        assertThat(generator.nextId()).isEqualTo(idAt(0));
    }

    @Test
    void aClosedGeneratorRefuses() {
        SnowflakeGenerator generator = classic().workerId(1).build();
        generator.nextId();
        generator.close();
        generator.close();

        assertThatThrownBy(generator::nextId)
                .isInstanceOf(WorkerUnavailableException.class)
                .hasMessageContaining("closed");
        assertThat(generator.status().issued()).isEqualTo(1);
    }

    @Test
    void withNoFileASuccessorStartsAboveABorrowedLead() {
        long last;
        try (SnowflakeGenerator first = SnowflakeGenerator.builder().workerId(1).build()) {
            last = first.nextIds(900_000)[899_999];
        }
        assertThat(SnowflakeGenerator.builder().workerId(1).build().nextId()).isGreaterThan(last);
    }

    @Test
    void anInterruptedThreadWaitsIsServedAndKeepsItsFlag(@TempDir Path directory) {
        Thread.currentThread().interrupt();
        try (SnowflakeGenerator generator = SnowflakeGenerator.builder()
                .workerId(1)
                .stateDirectory(directory)
                .layout(IdLayout.JAVASCRIPT)
                .maxBorrow(Duration.ZERO)
                .build()) {
            assertThat(Ids.notRising(generator.nextIds(40_000))).isZero();
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @Test
    void anInterruptedThreadDoesNotSpinWhileItWaits() {
        AtomicInteger clockReads = new AtomicInteger();
        SnowflakeGenerator generator = classic()
                .workerId(1)
                .clock(() -> clock.instant().plusMillis(clockReads.incrementAndGet() / 200))
                .build();
        generator.nextIds(4096);
        long start = System.nanoTime();

        Thread.currentThread().interrupt();
        generator.nextId();

        assertThat(Thread.interrupted()).isTrue();
        assertThat(Duration.ofNanos(System.nanoTime() - start))
                .as("nearly 200 parks of 0.2 ms")
                .isGreaterThan(Duration.ofMillis(20));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a/b", "../x", "a b", "line\nbreak"})
    void aNamespaceCannotBecomeAPath(String namespace) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> classic().namespace(namespace))
                .withMessageContaining("snowflake.namespace")
                .withMessageNotContaining("\n");
    }

    private long idAt(int sequence) {
        return IdLayout.TWITTER.minIdAt(clock.instant()) | 1 << 12 | sequence;
    }

    private SnowflakeGenerator.Builder classic() {
        return SnowflakeGenerator.builder()
                .clock(clock)
                .maxBorrow(Duration.ZERO)
                .maxRollback(Duration.ZERO)
                .maxWait(Duration.ZERO)
                .randomSequenceStart(false);
    }
}
