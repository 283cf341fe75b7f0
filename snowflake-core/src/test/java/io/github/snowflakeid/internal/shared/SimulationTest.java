package io.github.snowflakeid.internal.shared;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** {@code -Dsimulation.schedules=N} sets how many the full suite runs; {@code -Dsimulation.seed=S} replays one. */
class SimulationTest {

    private static final int EVERYDAY_SCHEDULES = 1_000;

    @Test
    void noScheduleRepeatsAnIdBreaksOrderOrEndsService() {
        Long only = Long.getLong("simulation.seed");
        if (only != null) {
            assertThat(new Simulation(only).run()).isNotEmpty();
        } else {
            simulate(0, EVERYDAY_SCHEDULES);
        }
    }

    @Test
    @Tag("full")
    @Timeout(value = 6, unit = TimeUnit.HOURS)
    void norDoesAnyOfManyMore() {
        simulate(EVERYDAY_SCHEDULES, Long.getLong("simulation.schedules", 10_000) - EVERYDAY_SCHEDULES);
    }

    private static void simulate(long first, long schedules) {
        AtomicLong losses = new AtomicLong();
        AtomicLong mended = new AtomicLong();
        long ids = LongStream.range(first, first + schedules)
                .parallel()
                .map(seed -> {
                    try {
                        Simulation simulation = new Simulation(seed);
                        int issued = simulation.run().size();
                        losses.addAndGet(simulation.store.losses.count);
                        mended.addAndGet(simulation.store.losses.mended);
                        return issued;
                    } catch (AssertionError | RuntimeException e) {
                        throw new AssertionError("Replay with -Dsimulation.seed=" + seed + ": " + e, e);
                    }
                })
                .sum();

        System.out.println("Simulation: " + schedules + " schedules, " + ids + " IDs, " + losses + " losses, " + mended
                + " marks mended");
        assertThat(ids).isGreaterThan(100 * schedules);
        assertThat(mended).hasValueGreaterThanOrEqualTo(schedules / 10);
    }

    @Test
    void aSeedAlwaysGivesTheSameSchedule() {
        assertThat(new Simulation(7).run()).isEqualTo(new Simulation(7).run()).isNotEqualTo(new Simulation(8).run());
    }
}
