package io.github.snowflakeid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.snowflakeid.testing.ScriptedClock;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The clock's rules, in simulated time: a wait moves the clock, so its length can be asserted exactly. */
class ClockRulesTest implements Platform {

    private static final int TICK = 4096;

    private final ScriptedClock clock = new ScriptedClock();
    private final SnowflakeGenerator.Builder builder =
            SnowflakeGenerator.builder().clock(clock).randomSequenceStart(false);
    private long waited;
    private int parks;
    private boolean clockRuns = true;

    @Test
    void aBurstBorrowsUpToTheLimitAndThenParks() {
        Issuer issuer = issuer();
        assertThat(lead(last(issuer.nextIds(251 * TICK)))).isEqualTo(250);
        assertThat(waited).isZero();

        assertThat(lead(issuer.nextId())).isLessThanOrEqualTo(250);
        assertThat(waited).isPositive();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 5_000, 10_000})
    void aStepBackGoesUnnoticedAndKeepsTheRoomToBorrow(long step) {
        Issuer issuer = issuer();
        long before = issuer.nextId();
        clock.move(-step);

        long[] ids = issuer.nextIds(251 * TICK - 1);

        assertThat(ids[0]).isEqualTo(before + 1);
        assertThat(lead(last(ids))).isEqualTo(step + 250);
        assertThat(waited).isZero();
        assertThat(issuer.status().clockStepsBack()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({"1, 0", "1, 250", "10, 0", "1000, 250"})
    void afterAStepBackTheLayoutsRateHolds(long tick, long borrow) {
        builder.layout(IdLayout.builder().tick(Duration.ofMillis(tick)).build()).maxBorrow(Duration.ofMillis(borrow));
        Issuer issuer = issuer();
        issuer.nextId();
        clock.move(-9_000);

        for (int i = 0; i < 400; i++) {
            issuer.nextIds(TICK);
        }

        assertThat(waited).isLessThanOrEqualTo(400 * tick + 10);
    }

    @Test
    void stepsAddUp() {
        Issuer issuer = issuer();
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
        Issuer issuer = issuer();
        issuer.nextId();
        clock.move(-5_000);
        issuer.nextId();
        clock.move(3_000);

        assertThat(lead(last(issuer.nextIds(251 * TICK - 2)))).isEqualTo(2_250);
        assertThat(waited).isZero();
        issuer.nextId();
        assertThat(waited).isPositive();
    }

    @Test
    void aSmallExcessIsWaitedOut() {
        Issuer issuer = issuer();
        long before = issuer.nextId();
        clock.move(-11_000);

        assertThat(issuer.status().refusal()).isEmpty();
        assertThat(issuer.nextId()).isEqualTo(before + 1);
        assertThat(waited).isEqualTo(1_000);
    }

    @ParameterizedTest
    @ValueSource(longs = {11_002, 3_600_000, (1L << 31) + 5, 1L << 32, 1L << 36})
    void aLargeStepIsRefusedAtOnceEvenInAUsedUpTick(long step) {
        Issuer issuer = issuer();
        long before = last(issuer.nextIds(TICK));
        clock.move(-step);

        assertThatThrownBy(issuer::nextId)
                .isInstanceOf(ClockMovedBackwardsException.class)
                .hasMessageContaining("until 2025-12-31T23:59:");
        assertThat(waited).isZero();
        assertThat(issuer.status().refusal()).isPresent();
        assertThat(issuer.status().refusals()).containsEntry("clock_moved_backwards", 1L);

        clock.move(step);
        assertThat(issuer.nextId()).isEqualTo(before - (TICK - 1) + (1 << 22));
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 10_500})
    void aClockThatStandsStillEndsInARefusalWithoutSpinning(long step) {
        builder.maxBorrow(Duration.ZERO);
        Issuer issuer = issuer();
        issuer.nextIds(TICK);
        clock.move(-step);
        clockRuns = false;

        assertThatThrownBy(issuer::nextId).isInstanceOf(IdGenerationException.class);
        assertThat(waited).isBetween(1_000L, 5_000L);
        assertThat(parks).isLessThanOrEqualTo((int) waited);
    }

    @Test
    void classicModeWaitsForTheNextMillisecond() {
        builder.maxBorrow(Duration.ZERO).maxRollback(Duration.ZERO).maxWait(Duration.ZERO);
        assertThat(lead(last(issuer().nextIds(TICK + 1)))).isZero();
        assertThat(waited).isEqualTo(1);
    }

    @Test
    void aJumpForwardIsFollowedAndItsCorrectionSaysHowToRecover() {
        Issuer issuer = issuer();
        issuer.nextId();
        clock.move(86_400_000);
        assertThat(lead(issuer.nextId())).isZero();
        clock.move(-86_400_000);

        assertThatThrownBy(issuer::nextId).hasMessageContaining("restart");
    }

    private Issuer issuer() {
        Settings settings = builder.settings(this);
        Issuer issuer = new Issuer(settings, new Cursor(settings.layout()), new NoMarks(settings, 1));
        waited = 0;
        return issuer;
    }

    private long lead(long id) {
        return IdLayout.TWITTER.decode(id).timestamp().toEpochMilli() - clock.millis();
    }

    private static long last(long[] ids) {
        return ids[ids.length - 1];
    }

    @Override
    public long uptimeMillis() {
        return waited;
    }

    @Override
    public void park(long nanos) {
        long millis = (nanos + 999_999) / 1_000_000;
        parks++;
        waited += millis;
        clock.move(clockRuns ? millis : 0);
    }

    @Override
    public void sleep(long millis) {}

    @Override
    public int random(int bound) {
        return 0;
    }
}
