package io.github.snowflakeid.internal.shared;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** {@code -Dsimulation.schedules=N} runs more; {@code -Dsimulation.seed=S} replays one. */
class SimulationTest {

    @Test
    @Timeout(value = 6, unit = TimeUnit.HOURS)
    void noScheduleRepeatsAnIdBreaksOrderOrEndsService() {
        Long only = Long.getLong("simulation.seed");
        long schedules = only != null ? 1 : Long.getLong("simulation.schedules", 10_000);
        long first = only != null ? only : 0;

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
        assertThat(ids).isGreaterThan(only != null ? 0 : 100 * schedules);
        assertThat(mended).hasValueGreaterThanOrEqualTo(only != null ? 0 : schedules / 10);
    }

    @Test
    void aSeedAlwaysGivesTheSameSchedule() {
        assertThat(new Simulation(7).run()).isEqualTo(new Simulation(7).run()).isNotEqualTo(new Simulation(8).run());
    }
}
