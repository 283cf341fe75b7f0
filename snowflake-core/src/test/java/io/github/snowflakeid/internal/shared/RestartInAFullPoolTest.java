package io.github.snowflakeid.internal.shared;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.testing.MapStore;
import io.github.snowflakeid.testing.Severable;
import java.time.Duration;
import java.time.InstantSource;
import org.junit.jupiter.api.Test;

class RestartInAFullPoolTest {

    /** As with the defaults of a small pool, the wait is as long as the crashed instance's reservation. */
    @Test
    void aRestartAfterACrashOutwaitsItsOwnMark() {
        MapStore store = new MapStore();
        Severable link = new Severable();
        Duration both = Duration.ofSeconds(5);
        SnowflakeGenerator.Builder builder =
                SnowflakeGenerator.builder().maxWorkerId(0).reserveAhead(both).acquireTimeout(both);
        try (SnowflakeGenerator crashed = builder.strategy(link.to(store))
                .clock(InstantSource.offset(InstantSource.system(), Duration.ofMillis(100)))
                .build()) {
            long last = crashed.nextId();
            link.cut();

            try (SnowflakeGenerator restarted =
                    builder.strategy(store).clock(InstantSource.system()).build()) {
                assertThat(restarted.nextId()).isGreaterThan(last);
            }
        }
    }
}
