package io.github.snowflakeid.internal.local;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.testing.Ids;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.ScriptedClock;
import java.time.Clock;
import java.time.InstantSource;
import java.util.List;
import org.junit.jupiter.api.Test;

class MemoryWindowsTest {

    @Test
    void generatorsWithNoDirectoryOnTheSystemClockRepeatNoId() {
        List<InstantSource> clocks = List.of(InstantSource.system(), InstantSource.system(), Clock.systemUTC());

        Ids.assertRisingAndDistinct(Machine.together(clocks.size(), i -> {
            try (SnowflakeGenerator generator = builder().clock(clocks.get(i)).build()) {
                return Ids.take(generator, 500_000);
            }
        }));
    }

    @Test
    void generatorsOnACustomClockShareNothing() {
        SnowflakeGenerator.Builder builder = builder().clock(new ScriptedClock());

        assertThat(builder.build().nextId()).isEqualTo(builder.build().nextId());
    }

    private static SnowflakeGenerator.Builder builder() {
        return SnowflakeGenerator.builder().namespace("one-jvm").workerId(7).randomSequenceStart(false);
    }
}
