package io.github.snowflakeid.internal.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.Internals;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.WorkerUnavailableException;
import io.github.snowflakeid.internal.run.Platform;
import io.github.snowflakeid.testing.Ids;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.ScriptedClock;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The thread behind a mark file: what callers wait for, and what it writes without being asked. */
class MarkJobTest {

    private static final String NAME = "default_1288834974657-1ms-t41n10s12_1.mark";

    private final ScriptedClock clock = new ScriptedClock();
    private final Watched platform = new Watched();
    private final List<SnowflakeGenerator> opened = new CopyOnWriteArrayList<>();

    @TempDir
    Path directory;

    @AfterEach
    void closeAll() {
        opened.forEach(SnowflakeGenerator::close);
    }

    @Test
    void callersAtTenIdsASecondDoNotWait() throws IOException {
        SnowflakeGenerator generator = inUse();
        platform.parks.set(0);

        for (int call = 0; call < 10; call++) {
            pass(50);
            pass(50);
            assertThat(timeOf(generator.nextId())).isEqualTo(clock.millis());
            assertThat(mark()).isLessThanOrEqualTo(clock.millis() + 200);
        }
        assertThat(platform.parks).hasValue(0);
    }

    @Test
    void aGeneratorThatFallsIdleStopsWriting() throws IOException {
        inUse();
        long before = mark();
        platform.skipped.addAndGet(46_000);
        pass(0);
        pass(90);

        assertThat(mark()).isEqualTo(before);
    }

    @Test
    void aCallEveryFewSecondsDoesNotWaitForTheFile() {
        SnowflakeGenerator generator = inUse();
        for (int call = 0; call < 3; call++) {
            for (int step = 0; step < 50; step++) {
                platform.skipped.addAndGet(50);
                pass(50);
            }
            platform.parks.set(0);
            assertThat(timeOf(generator.nextId())).isEqualTo(clock.millis());
            assertThat(platform.parks).hasValue(0);
        }
    }

    @Test
    void aClockThatJumpsAheadBetweenCallsLeavesNoMark() throws IOException {
        inUse();
        long before = mark();

        pass(3_600_000);

        assertThat(mark()).isEqualTo(before);
    }

    @Test
    void aSharerEndsPrefetchingButNotTheWindowInUse() throws IOException {
        SnowflakeGenerator generator = inUse();
        open(directory);
        long shared = mark();
        platform.parks.set(0);

        pass(50);

        assertThat(timeOf(generator.nextId())).isEqualTo(clock.millis());
        assertThat(platform.parks).hasValue(0);
        assertThat(mark()).isEqualTo(shared);
    }

    @Test
    void fiftySharersAtTenIdsASecondStayUnderHalfASecondAhead() {
        List<SnowflakeGenerator> sharers =
                Stream.generate(() -> open(directory)).limit(50).toList();
        List<Long> ids = new ArrayList<>();

        for (int call = 0; call < 1_000; call++) {
            clock.move(2);
            long id = sharers.get(call % 50).nextId();
            assertThat(timeOf(id) - clock.millis()).isLessThan(500);
            ids.add(id);
        }
        assertThat(ids).doesNotHaveDuplicates();
    }

    @Test
    void aHundredAndTwentySharersAllStart() {
        assertThat(Stream.generate(() -> open(directory).nextId()).limit(120))
                .doesNotHaveDuplicates()
                .allMatch(id -> timeOf(id) - clock.millis() < 500);
    }

    @Test
    void aBusySharersWindowsGrow() throws IOException {
        SnowflakeGenerator busy = open(directory);
        open(directory);

        long last = Ids.take(busy, 140 * 4_096)[140 * 4_096 - 1];

        assertThat(mark() - timeOf(last)).isBetween(20L, 100L);
    }

    @Test
    void aHungDiskEndsInRefusalsAndLeavesOtherFilesAlone(@TempDir Path healthy) throws IOException {
        SnowflakeGenerator hung = open(directory);
        SnowflakeGenerator closing = open(directory);
        SnowflakeGenerator other = open(healthy);
        clock.move(1_000);

        synchronized (MarkFile.monitor(directory.resolve(NAME))) {
            List<Runnable> steps = List.of(
                    () -> assertThatThrownBy(hung::nextId)
                            .isInstanceOf(WorkerUnavailableException.class)
                            .hasMessageContainingAll(NAME, "disk"),
                    () -> assertThatThrownBy(() -> open(directory))
                            .isInstanceOf(WorkerUnavailableException.class)
                            .hasMessageContainingAll(NAME, "disk"),
                    closing::close);
            Machine.together(steps.size(), i -> {
                steps.get(i).run();
                return i;
            });
            await().until(() -> hung.status().refusal().isPresent());
            assertThat(timeOf(other.nextId())).isEqualTo(clock.millis());
        }

        await().until(() -> hung.status().refusal().isEmpty());
        assertThat(timeOf(hung.nextId())).isGreaterThanOrEqualTo(clock.millis());
    }

    @Test
    void everyPathToAFileHasOneMonitor(@TempDir Path elsewhere) throws IOException {
        Path link = Files.createSymbolicLink(elsewhere.resolve("link"), directory);
        Object whileAbsent = MarkFile.monitor(link.resolve(NAME));
        open(directory);

        assertThat(MarkFile.monitor(directory.resolve(NAME)))
                .isSameAs(whileAbsent)
                .isSameAs(MarkFile.monitor(link.resolve(NAME)));
    }

    @Test
    void aFileThatStaysLockedShowsInTheStatusUntilItIsFree() throws IOException {
        SnowflakeGenerator generator = open(directory);
        clock.move(1_000);
        try (FileChannel channel = FileChannel.open(directory.resolve(NAME), StandardOpenOption.WRITE)) {
            assertThat(channel.lock().isValid()).isTrue();
            assertThatThrownBy(generator::nextId).isInstanceOf(WorkerUnavailableException.class);

            await().until(() -> generator.status().storeFailure().isPresent());
            assertThat(generator.status().refusal().orElseThrow()).contains("locked");
        }
        await().until(() -> generator.status().refusal().isEmpty());
    }

    @Test
    void readingTheStatusDoesNotTryTheFile() throws IOException {
        SnowflakeGenerator generator = open(directory);
        Files.delete(directory.resolve(NAME));
        Files.createDirectory(directory.resolve(NAME));
        clock.move(1_000);
        assertThatThrownBy(generator::nextId).hasMessageContaining("Cannot update");

        for (int read = 0; read < 1_000; read++) {
            assertThat(generator.status().refusal()).isPresent();
        }

        assertThat(generator.status().storeFailures())
                .as("the call's attempt and a few retries")
                .isBetween(1L, 20L);
    }

    @Test
    void theThreadEndsAfterALongRestComesBackForACallAndEndsOnClose() {
        SnowflakeGenerator generator = watched();
        platform.skipped.addAndGet(61_000);
        platform.wake.run();
        await().until(() -> !platform.thread.isAlive());

        clock.move(1_000);
        assertThat(timeOf(generator.nextId())).isEqualTo(clock.millis());
        assertThat(platform.thread.isAlive()).isTrue();

        generator.close();
        await().until(() -> !platform.thread.isAlive());
    }

    @Test
    void aNewDirectoryDelaysStartUpByFiveSecondsAndOneTickAtMost() {
        IdLayout minutes = IdLayout.TWITTER.toBuilder()
                .tick(Duration.ofMinutes(1))
                .timestampBits(30)
                .build();
        opened.add(Internals.generator(
                builder().layout(minutes).maxBorrow(Duration.ofHours(1)),
                platform,
                (settings, cursor) -> FileWindows.open(settings, 1, cursor, new StateDirectory(directory, false))));

        long uptime = ManagementFactory.getRuntimeMXBean().getUptime();
        assertThat(platform.slept.get()).isBetween(65_000 - uptime, 65_000L);
    }

    /** A generator whose caller has just run out of its first window. */
    private SnowflakeGenerator inUse() {
        SnowflakeGenerator generator = watched();
        clock.move(1_000);
        generator.nextId();
        pass(0);
        return generator;
    }

    /** Moves the clock, and waits until the job has had a whole turn since. */
    private void pass(long millis) {
        clock.move(millis);
        int turns = platform.turns.get();
        await().pollInterval(Duration.ofMillis(1)).until(() -> {
            platform.wake.run();
            return platform.turns.get() >= turns + 2;
        });
    }

    private SnowflakeGenerator watched() {
        SnowflakeGenerator generator = Internals.generator(
                builder(),
                platform,
                (settings, cursor) -> FileWindows.open(settings, 1, cursor, new StateDirectory(directory, false)));
        opened.add(generator);
        return generator;
    }

    private SnowflakeGenerator open(Path state) {
        SnowflakeGenerator generator = builder().stateDirectory(state).build();
        opened.add(generator);
        return generator;
    }

    private SnowflakeGenerator.Builder builder() {
        return SnowflakeGenerator.builder().clock(clock).workerId(1).randomSequenceStart(false);
    }

    private long mark() throws IOException {
        Path file = directory.resolve(NAME);
        synchronized (MarkFile.monitor(file)) {
            return MarkFile.parse(Files.readString(file), file);
        }
    }

    private static long timeOf(long id) {
        return IdLayout.TWITTER.decode(id).timestamp().toEpochMilli();
    }

    /** The real platform, with its waits counted, its sleeps skipped and its job in view. */
    private static final class Watched implements Platform {

        final AtomicInteger parks = new AtomicInteger();
        final AtomicInteger turns = new AtomicInteger();
        final AtomicLong skipped = new AtomicLong();
        final AtomicLong slept = new AtomicLong();
        volatile Runnable wake = () -> {};
        volatile Thread thread = Thread.currentThread();

        @Override
        public long uptimeMillis() {
            return JVM.uptimeMillis() + skipped.get();
        }

        @Override
        public void park(long nanos) {
            parks.incrementAndGet();
            JVM.park(nanos);
        }

        @Override
        public void sleep(long millis) {
            slept.addAndGet(millis);
        }

        @Override
        public int random(int bound) {
            return 0;
        }

        @Override
        public Runnable start(String name, Job job) {
            wake = JVM.start(name, () -> {
                thread = Thread.currentThread();
                long idleMillis = job.runDue();
                turns.incrementAndGet();
                return idleMillis;
            });
            return wake;
        }
    }
}
