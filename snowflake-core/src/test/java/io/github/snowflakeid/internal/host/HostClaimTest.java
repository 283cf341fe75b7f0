package io.github.snowflakeid.internal.host;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.Internals;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.internal.run.Platform;
import io.github.snowflakeid.testing.Logs;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostClaimTest {

    @Test
    void aLookThatNeverEndsKeepsTheHashAndWarns(@TempDir Path folder) {
        try (Logs logs = new Logs()) {
            HostClaim claim = HostClaim.take(
                    Internals.settings(SnowflakeGenerator.builder(), new StuckThreads()), folder, 7, "directory");
            claim.ended(-1);

            assertThat(claim.workerId()).isEqualTo(7);
            assertThat(logs.warnings()).singleElement().asString().contains("took more than 3000 ms");
        }
    }

    private static final class StuckThreads implements Platform {

        private long uptime;

        @Override
        public long uptimeMillis() {
            return uptime;
        }

        @Override
        public void park(long nanos) {
            uptime += 100;
            assertThat(uptime).as("the wait").isLessThan(10_000);
        }

        @Override
        public int random(int bound) {
            return 0;
        }

        @Override
        public Runnable start(String name, Job job) {
            return () -> {};
        }
    }
}
