package io.github.snowflakeid.internal.issue;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.Internals;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.internal.local.MemoryWindows;
import io.github.snowflakeid.testing.ScriptedPlatform;
import java.lang.management.ManagementFactory;
import org.junit.jupiter.api.Test;

class AllocationTest {

    @Test
    void insideAWindowNeitherIssuingNorWaitingAllocates() {
        ScriptedPlatform time = new ScriptedPlatform();
        SnowflakeGenerator generator = Internals.generator(
                SnowflakeGenerator.builder().layout(IdLayout.JAVASCRIPT).clock(time.clock),
                time,
                (settings, cursor) -> MemoryWindows.unshared(settings, 1, cursor));
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();

        // The first rounds also load classes, and the JIT resolves constants on this thread.
        long least = Long.MAX_VALUE;
        for (int round = 0; round < 5; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int call = 0; call < 500_000; call++) {
                generator.nextId();
            }
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
        }

        assertThat(time.parks).isGreaterThan(1_000);
        assertThat(least).isZero();
    }
}
