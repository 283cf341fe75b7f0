package io.github.snowflakeid.internal.issue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.snowflakeid.ClockMovedBackwardsException;
import io.github.snowflakeid.IdGenerationException;
import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.Internals;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.internal.local.MemoryWindows;
import io.github.snowflakeid.testing.ScriptedClock;
import io.github.snowflakeid.testing.ScriptedPlatform;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The clock's rules, in simulated time: a wait moves the clock, so its length can be asserted exactly. */
class ClockRulesTest {

    private static final int TICK = 4096;

    private final ScriptedPlatform time = new ScriptedPlatform();
    private final ScriptedClock clock = time.clock;
    private final SnowflakeGenerator.Builder builder =
            SnowflakeGenerator.builder().clock(clock).randomSequenceStart(false);

    @Test
    void aBurstBorrowsUpToTheLimitAndThenParks() {
        SnowflakeGenerator issuer = issuer();
        assertThat(lead(last(issuer.nextIds(251 * TICK)))).isEqualTo(250);
        assertThat(time.waited).isZero();

        assertThat(lead(issuer.nextId())).isLessThanOrEqualTo(250);
        assertThat(time.waited).isPositive();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 5_000, 10_000})
    void aStepBackGoesUnnoticedAndKeepsTheRoomToBorrow(long step) {
        SnowflakeGenerator issuer = issuer();
        long before = issuer.nextId();
        clock.move(-step);

        long[] ids = issuer.nextIds(251 * TICK - 1);

        assertThat(ids[0]).isEqualTo(before + 1);
        assertThat(lead(last(ids))).isEqualTo(step + 250);
        assertThat(time.waited).isZero();
        assertThat(issuer.status().clockStepsBack()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({"1, 0", "1, 250", "10, 0", "1000, 250"})
    void afterAStepBackTheLayoutsRateHolds(long tick, long borrow) {
        builder.layout(IdLayout.builder().tick(Duration.ofMillis(tick)).build()).maxBorrow(Duration.ofMillis(borrow));
        SnowflakeGenerator issuer = issuer();
        issuer.nextId();
        clock.move(-9_000);

        for (int i = 0; i < 400; i++) {
            issuer.nextIds(TICK);
        }

        assertThat(time.waited).isLessThanOrEqualTo(400 * tick + 10);
    }

    @Test
    void aCallThatWaitedForALongTickStillGetsTimeToWaitForItsWindow() {
        builder.layout(IdLayout.builder().tick(Duration.ofMinutes(1)).build());
        clock.set(IdLayout.TWITTER.epoch().plus(Duration.ofDays(5_000)).toEpochMilli());
        SnowflakeGenerator issuer = Internals.generator(builder, time, (settings, cursor) -> new OnDemand(settings));
        long before = LongStream.range(0, TICK).map(i -> issuer.nextId()).max().orElseThrow();

        assertThat(issuer.nextId()).isGreaterThan(before);
        assertThat(time.waited).isGreaterThan(59_000);
    }

    /** Answers every second request, with just the tick that was asked for. */
    private static final class OnDemand extends WindowSource {

        private int requests;

        OnDemand(Settings settings) {
            super(settings);
        }

        @Override
        public void request(long tick, long millis) {
            if (++requests % 2 == 0) {
                publish(new Window(1, 0, tick));
            }
        }

        @Override
        public String recovery() {
            return "restart";
        }

        @Override
        public void close(long lastTick) {}
    }

    @Test
    void stepsAddUp() {
        SnowflakeGenerator issuer = issuer();
        issuer.nextId();
        clock.move(-6_000);
        issuer.nextId();
        clock.move(-6_000);

        assertThatThrownBy(issuer::nextId)
                .isInstanceOf(ClockMovedBackwardsException.class)
                .hasMessageContaining("12000 ms");
    }

    @Test
    void theExcuseShrinksWithTheLead() {
        SnowflakeGenerator issuer = issuer();
        issuer.nextId();
        clock.move(-5_000);
        issuer.nextId();
        clock.move(3_000);

        assertThat(lead(last(issuer.nextIds(251 * TICK - 2)))).isEqualTo(2_250);
        assertThat(time.waited).isZero();
        issuer.nextId();
        assertThat(time.waited).isPositive();
    }

    @Test
    void aSmallExcessIsWaitedOut() {
        SnowflakeGenerator issuer = issuer();
        long before = issuer.nextId();
        clock.move(-11_000);

        assertThat(issuer.status().refusal()).isEmpty();
        assertThat(issuer.nextId()).isEqualTo(before + 1);
        assertThat(time.waited).isEqualTo(1_000);
    }

    @ParameterizedTest
    @ValueSource(longs = {11_002, 3_600_000, (1L << 31) + 5, 1L << 32, 1L << 36})
    void aLargeStepIsRefusedAtOnceEvenInAUsedUpTick(long step) {
        SnowflakeGenerator issuer = issuer();
        long before = last(issuer.nextIds(TICK));
        clock.move(-step);

        assertThatThrownBy(issuer::nextId)
                .isInstanceOf(ClockMovedBackwardsException.class)
                .hasMessageContaining("until 2025-12-31T23:59:");
        assertThat(time.waited).isZero();
        assertThat(issuer.status().refusal()).isPresent();
        assertThat(issuer.status().refusals()).containsEntry("clock_moved_backwards", 1L);

        clock.move(step);
        assertThat(issuer.nextId()).isEqualTo(before - (TICK - 1) + (1 << 22));
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 10_500})
    void aClockThatStandsStillEndsInARefusalWithoutSpinning(long step) {
        builder.maxBorrow(Duration.ZERO);
        SnowflakeGenerator issuer = issuer();
        issuer.nextIds(TICK);
        clock.move(-step);
        time.clockRuns = false;

        assertThatThrownBy(issuer::nextId).isInstanceOf(IdGenerationException.class);
        assertThat(time.waited).isBetween(1_000L, 5_000L);
        assertThat(time.parks).isLessThanOrEqualTo((int) time.waited);
    }

    @Test
    void classicModeWaitsForTheNextMillisecond() {
        builder.maxBorrow(Duration.ZERO).maxRollback(Duration.ZERO).maxWait(Duration.ZERO);
        assertThat(lead(last(issuer().nextIds(TICK + 1)))).isZero();
        assertThat(time.waited).isEqualTo(1);
    }

    @Test
    void aJumpForwardIsFollowedAndItsCorrectionSaysHowToRecover() {
        SnowflakeGenerator issuer = issuer();
        issuer.nextId();
        clock.move(86_400_000);
        assertThat(lead(issuer.nextId())).isZero();
        clock.move(-86_400_000);

        assertThatThrownBy(issuer::nextId).hasMessageContaining("restart");
    }

    @Test
    void aCallerPausedAcrossAFreshClaimIsServed() {
        AtomicReference<Runnable> pause = new AtomicReference<>(() -> {});
        AtomicReference<WindowSource> source = new AtomicReference<>();
        builder.clock(() -> {
            Instant read = clock.instant();
            pause.getAndSet(() -> {}).run();
            return read;
        });
        SnowflakeGenerator issuer = Internals.generator(builder, time, (settings, cursor) -> {
            source.set(MemoryWindows.unshared(settings, 1, cursor));
            return source.get();
        });
        issuer.nextId();
        pause.set(() -> {
            clock.move(60_000);
            long tick = Internals.bits(IdLayout.TWITTER).tickAt(clock.millis());
            source.get().publish(new Window(2, tick, tick + 1_000));
        });

        assertThat(lead(issuer.nextId())).isZero();
    }

    private SnowflakeGenerator issuer() {
        return Internals.generator(builder, time, (settings, cursor) -> MemoryWindows.unshared(settings, 1, cursor));
    }

    private long lead(long id) {
        return IdLayout.TWITTER.decode(id).timestamp().toEpochMilli() - clock.millis();
    }

    private static long last(long[] ids) {
        return ids[ids.length - 1];
    }
}
