package io.github.snowflakeid.internal.shared;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.Internals;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.internal.Chance;
import io.github.snowflakeid.internal.issue.Settings;
import io.github.snowflakeid.testing.MapStore;
import io.github.snowflakeid.testing.ScriptedClock;
import io.github.snowflakeid.testing.ScriptedPlatform;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Which worker IDs a claimant may draw, when its clock and the others' disagree. */
class PoolTest {

    private static final long NOW = ScriptedClock.START;
    private static final long HOUR = 3_600_000;

    private final Map<String, String> entries = new HashMap<>();
    private Long storeTime;

    @Test
    void anUnreleasedMarkIsTakenOnlyWhenNothingElseIsFree() {
        held(0, NOW - HOUR);
        held(1, NOW + 20_000);
        released(2, NOW + 5_000);
        assertThat(candidates(4)).containsExactly(3);
        assertThat(candidates(3)).containsExactly(2);
        assertThat(candidates(2)).containsExactly(0);
    }

    @Test
    void anUnreleasedMarkHasPassedOnlyWhenBothClocksSaySo() {
        held(0, NOW - 10_000);
        storeTime = NOW - 35_000;
        assertThat(candidates(1)).isEmpty();
        storeTime = NOW - 9_000;
        assertThat(candidates(1)).containsExactly(0);
    }

    @Test
    void aStoreWhoseClockLagsRefusesNobody() {
        storeTime = NOW - 5 * HOUR;
        IntStream.range(0, 3).forEach(node -> held(node, NOW + 20_000));
        assertThat(candidates(5)).containsExactlyInAnyOrder(3, 4);
        held(3, NOW - 1_000);
        assertThat(candidates(4)).containsExactly(3);
    }

    @Test
    void aHostThatTheFleetOutvotesBurnsTwoWorkerIdsAtMost() {
        storeTime = NOW - 24 * HOUR;
        IntStream.range(0, 3).forEach(node -> held(node, storeTime + 20_000));
        held(3, NOW + 20_000);
        assertThat(candidates(6)).containsExactlyInAnyOrder(4, 5);
        held(4, NOW + 20_000);
        assertThat(candidates(6)).isEmpty();
        assertThat(pool(6).whyFull()).hasMessageContaining("Correct this host's clock");
        held(4, NOW - 1);
        assertThat(candidates(6)).containsExactly(4);
    }

    @Test
    void aHealthyFleetsOldCrashesLeaveTheDrawRandom() {
        IntStream.range(0, 3).forEach(node -> held(node, NOW - (node + 1) * HOUR));
        held(3, NOW + 20_000);
        released(4, NOW - 1_000);
        assertThat(candidates(7)).containsExactlyInAnyOrder(4, 5, 6);
    }

    @Test
    void aFullPoolTellsItsMarksApartAndNamesTheClock() {
        held(0, NOW + 20_000);
        released(1, NOW + 10_100);
        released(2, NOW + 600_000);
        held(3, NOW + 24 * HOUR);
        storeTime = NOW + 600_000;

        assertThat(pool(4).whyFull())
                .hasMessageContainingAll(
                        "1 are held", "1 rest", "2 have marks far in the future", "600 s behind the store's")
                .hasMessageContainingAll("Correct this host's clock", "Recovering from a wrong clock")
                .hasMessageNotContaining("lower snowflake.reserve-ahead");
    }

    private void held(int node, long until) {
        entries.put(Mark.key(node), Mark.held(until).text());
    }

    private void released(int node, long until) {
        entries.put(Mark.key(node), new Mark(until, Chance.token(), true).text());
    }

    private List<Integer> candidates(int size) {
        Pool pool = pool(size);
        List<Integer> drawn = new ArrayList<>();
        while (!pool.isFull()) {
            drawn.add(pool.draw());
        }
        return drawn;
    }

    private Pool pool(int size) {
        ScriptedPlatform time = new ScriptedPlatform();
        Settings settings = Internals.settings(
                SnowflakeGenerator.builder().clock(time.clock).maxWorkerId(size - 1), time);
        MarkStore store = new MapStore() {
            @Override
            public Optional<Instant> time() {
                return Optional.ofNullable(storeTime).map(Instant::ofEpochMilli);
            }
        };
        return new Pool(settings, new PoolSnapshot(settings, store, entries, false));
    }
}
