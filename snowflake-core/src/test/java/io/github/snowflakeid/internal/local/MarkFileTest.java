package io.github.snowflakeid.internal.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.github.snowflakeid.Internals;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.internal.Formats;
import io.github.snowflakeid.internal.run.Platform;
import io.github.snowflakeid.testing.Texts;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.nio.file.Path;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MarkFileTest {

    private final Random random = new Random(20261225);

    @Test
    void aCopyOfTheFirstReleaseKeepsUsOutOfTheDefaultDirectoryAndNoOther(@TempDir Path parent) throws Exception {
        MarkFile inDefault = fileIn(new StateDirectory(parent.resolve("default"), true));
        MarkFile elsewhere = fileIn(new StateDirectory(parent.resolve("configured"), false));
        FutureTask<Span> update = new FutureTask<>(() -> inDefault.update(Span::unchanged));
        Thread updater = new Thread(update);
        Object heldByTheRelease = "io.github.snowflakeid.MarkFile";

        synchronized (heldByTheRelease) {
            updater.start();
            await().until(() -> update.isDone() || isBlockedOn(updater, heldByTheRelease));

            assertThat(inDefault.path()).doesNotExist();
            await().until(() -> elsewhere.update(Span::unchanged) != null);
        }

        assertThat(update.get(30, TimeUnit.SECONDS)).isNotNull();
    }

    private static MarkFile fileIn(StateDirectory directory) {
        return new MarkFile(directory, Internals.settings(SnowflakeGenerator.builder(), Platform.JVM), 1);
    }

    private static boolean isBlockedOn(Thread thread, Object monitor) {
        ThreadInfo state = ManagementFactory.getThreadMXBean().getThreadInfo(thread.getId());
        return state != null
                && state.getLockInfo() != null
                && state.getLockInfo().getIdentityHashCode() == System.identityHashCode(monitor);
    }

    @Test
    void aDamagedMarkFileNeverGivesAnotherMark() {
        Path file = Path.of("mark");
        for (int i = 0; i < 10_000; i++) {
            long mark = random.nextLong(1L << 50);
            String damaged = Texts.mutate(random, MarkFile.format(mark));

            assertThat(MarkFile.parse(MarkFile.format(mark), file)).isEqualTo(mark);
            if (Formats.isNewer(damaged, Formats.MARK)) {
                Texts.assertClearRefusal(catchThrowable(() -> MarkFile.parse(damaged, file)));
            } else {
                assertThat(MarkFile.parse(damaged, file)).isIn(mark, MarkFile.NO_HISTORY);
            }
        }
        assertThat(Texts.huge("snowflake-mark/1 ")).allMatch(text -> MarkFile.parse(text, file) == MarkFile.NO_HISTORY);
    }
}
