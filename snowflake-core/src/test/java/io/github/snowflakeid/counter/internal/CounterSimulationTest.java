package io.github.snowflakeid.counter.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** {@code -Dsimulation.counters=N} runs more schedules; {@code -Dsimulation.seed=S} replays one. */
class CounterSimulationTest {

    @Test
    @Timeout(value = 6, unit = TimeUnit.HOURS)
    void noScheduleRepeatsATextBreaksOrderOrEndsService() {
        Long only = Long.getLong("simulation.seed");
        long schedules = only != null ? 1 : Long.getLong("simulation.counters", 300);
        long first = only != null ? only : 0;

        long texts = 0;
        long giveBacks = 0;
        long lateWrites = 0;
        for (long seed = first; seed < first + schedules; seed++) {
            try {
                CounterSimulation simulation = new CounterSimulation(seed);
                texts += simulation.run().size();
                giveBacks += simulation.store.giveBacks;
                lateWrites += simulation.store.landedLate;
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("Replay with -Dsimulation.seed=" + seed + ": " + e, e);
            }
        }

        System.out.println("FIGURE Counter simulation: " + schedules + " schedules, " + texts + " texts, " + giveBacks
                + " give-backs, " + lateWrites + " writes that landed late");
        if (only == null) {
            assertThat(texts).isGreaterThan(100 * schedules);
            assertThat(giveBacks).isGreaterThan(schedules);
            assertThat(lateWrites).isGreaterThan(schedules / 10);
        }
    }

    @Test
    void aSeedAlwaysGivesTheSameSchedule() {
        assertThat(new CounterSimulation(7).run())
                .isEqualTo(new CounterSimulation(7).run())
                .isNotEqualTo(new CounterSimulation(8).run());
    }
}
