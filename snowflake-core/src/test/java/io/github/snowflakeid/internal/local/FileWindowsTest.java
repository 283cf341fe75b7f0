package io.github.snowflakeid.internal.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.snowflakeid.ClockMovedBackwardsException;
import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.Internals;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.WorkerUnavailableException;
import io.github.snowflakeid.internal.issue.Cursor;
import io.github.snowflakeid.internal.issue.Settings;
import io.github.snowflakeid.internal.issue.WindowSource;
import io.github.snowflakeid.internal.run.Platform;
import io.github.snowflakeid.testing.Ids;
import io.github.snowflakeid.testing.Logs;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.ScriptedClock;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileWindowsTest {

    private final ScriptedClock clock = new ScriptedClock();

    @TempDir
    Path directory;

    @Test
    void aRestartOnAnEarlierClockContinuesAboveTheLastId() {
        long last;
        try (SnowflakeGenerator first = open()) {
            last = first.nextId();
        }
        clock.move(-5_000);

        assertThat(open().nextId()).isGreaterThan(last);
    }

    @Test
    void theMarkIsWrittenBeforeItsIdsSoACrashIsSafe() throws IOException {
        SnowflakeGenerator crashed = open();
        clock.move(2_000);
        long last = crashed.nextIds(500_000)[499_999];
        assertThat(mark()).isGreaterThanOrEqualTo(timeOf(last));
        clock.move(-1_000);

        assertThat(open().nextId()).isGreaterThan(last);
    }

    @Test
    void generatorsInOneJvmShareAWorkerId() {
        Ids.assertRisingAndDistinct(Machine.together(4, i -> {
            try (SnowflakeGenerator generator = SnowflakeGenerator.builder()
                    .workerId(1)
                    .stateDirectory(directory)
                    .build()) {
                return Ids.take(generator, 1_000_000);
            }
        }));
    }

    @Test
    void classicGeneratorsWaitForEachOthersWindows() {
        Ids.assertRisingAndDistinct(Machine.together(
                2,
                i -> Ids.take(
                        SnowflakeGenerator.builder()
                                .workerId(1)
                                .stateDirectory(directory)
                                .maxBorrow(Duration.ZERO)
                                .maxRollback(Duration.ZERO)
                                .maxWait(Duration.ZERO)
                                .randomSequenceStart(false)
                                .build(),
                        600_000)));
    }

    @Test
    void closeGivesBackTheUnusedEnd() throws IOException {
        SnowflakeGenerator generator = open();
        clock.move(1_000);
        long id = generator.nextId();
        assertThat(mark()).isEqualTo(timeOf(id) + 99);

        generator.close();
        assertThat(mark()).isEqualTo(timeOf(id));
    }

    @Test
    void closeLeavesALaterReservationAlone() throws IOException {
        SnowflakeGenerator first = open();
        first.nextId();
        SnowflakeGenerator second = open();
        clock.move(1_000);
        long id = second.nextId();

        first.close();
        assertThat(mark()).isEqualTo(timeOf(id) + 99);
    }

    @Test
    void closeNeverGoesBelowTheMarkThatItReplaced() throws IOException {
        open().nextId();
        long reserved = mark();

        open().close();
        assertThat(mark()).isEqualTo(reserved);
    }

    @Test
    void anIdleGeneratorWritesNothing() throws IOException {
        SnowflakeGenerator generator = open();
        long before = mark();
        clock.move(60_000);

        assertThat(generator.status().refusal()).isEmpty();
        assertThat(mark()).isEqualTo(before);
    }

    @Test
    void aMarkFarAheadStopsStartUpAndNamesTheFile() throws IOException {
        open().nextId();
        long before = mark();
        clock.move(-3_600_000);

        assertThatThrownBy(this::open)
                .isInstanceOf(ClockMovedBackwardsException.class)
                .hasMessageContainingAll("snowflake.clock.max-rollback", file().toString());
        assertThat(mark()).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(strings = {"deleted", "", "garbage", "snowflake-mark/1 0000009999999999999 00000000\n"})
    void aFileLostInUseIsRebuiltAboveWhatItsSharersHold(String damage) throws IOException {
        SnowflakeGenerator first = open();
        SnowflakeGenerator second = open();
        if (damage.equals("deleted")) {
            Files.delete(file());
        } else {
            Files.writeString(file(), damage);
        }

        Ids.assertRisingAndDistinct(List.of(first.nextIds(600_000), second.nextIds(600_000)));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aGeneratorThatStartsAfterTheFileWasDeletedContinuesAboveThisJvmsLastMark(boolean closed) throws IOException {
        SnowflakeGenerator first = open();
        long last = first.nextIds(100_000)[99_999];
        if (closed) {
            first.close();
        }
        Files.delete(file());

        assertThat(open().nextId()).isGreaterThan(last);
    }

    @Test
    void aLostFileIsRebuiltEvenIfMoreMayBeBorrowedThanRolledBack() throws IOException {
        SnowflakeGenerator generator = builder()
                .stateDirectory(directory)
                .clock(InstantSource.system())
                .maxBorrow(Duration.ofSeconds(4))
                .maxRollback(Duration.ZERO)
                .build();
        Files.delete(file());

        assertThat(Ids.notRising(generator.nextIds(1_000_000))).isZero();
        assertThat(file()).exists();
    }

    @Test
    void manyBusySharersQueueWithoutErrors() {
        List<SnowflakeGenerator> sharers = Stream.generate(() -> builder()
                        .stateDirectory(directory)
                        .clock(InstantSource.system())
                        .layout(IdLayout.JAVASCRIPT)
                        .maxRollback(Duration.ofMillis(200))
                        .build())
                .limit(4)
                .toList();

        Ids.assertRisingAndDistinct(Machine.together(16, i -> Ids.take(sharers.get(i % 4), 30_000)));
    }

    @Test
    void aSlowDiskGetsLongerWindows() throws IOException {
        AtomicBoolean slow = new AtomicBoolean();
        Object monitor = MarkFile.monitor(file());
        // The clock is read under the file's lock, so a slow reading stands for a slow update.
        SnowflakeGenerator issuer = builder()
                .stateDirectory(directory)
                .clock(() -> {
                    Instant read = clock.instant();
                    if (slow.get() && Thread.holdsLock(monitor)) {
                        clock.move(120);
                        Platform.JVM.sleep(120);
                    }
                    return read;
                })
                .build();
        clock.move(1_000);
        slow.set(true);

        assertThat(timeOf(issuer.nextId())).isLessThan(clock.millis() + 1_000);
        issuer.close();
    }

    @Test
    void aNewerFormatIsRefusedAndLeftAlone() throws IOException {
        open().close();
        Files.writeString(file(), "snowflake-mark/2 something else");

        assertThatThrownBy(this::open).hasMessageContaining("newer format");
        assertThat(file()).hasContent("snowflake-mark/2 something else");
    }

    @Test
    void aDirectoryThatBecomesUnusableRefusesUntilItIsBack() throws IOException {
        Path state = directory.resolve("state");
        SnowflakeGenerator generator = builder().stateDirectory(state).build();
        long before = generator.nextId();
        Files.move(state, directory.resolve("away"));
        Files.createFile(state);
        clock.move(1_000);

        assertThatThrownBy(generator::nextId)
                .isInstanceOf(WorkerUnavailableException.class)
                .hasMessageContaining("snowflake.state-directory");
        assertThat(generator.status().refusal()).isPresent();
        assertThatIllegalArgumentException()
                .isThrownBy(builder().stateDirectory(state)::build)
                .withMessageContaining("snowflake.state-directory");

        Files.delete(state);
        Files.move(directory.resolve("away"), state);
        await().untilAsserted(() -> assertThat(generator.status().refusal()).isEmpty());
        assertThat(generator.nextId()).isGreaterThan(before);
    }

    @Test
    void aFileThatStaysLockedEndsInARefusal() throws IOException {
        SnowflakeGenerator generator = open();
        clock.move(1_000);
        try (FileChannel channel = FileChannel.open(file(), StandardOpenOption.WRITE)) {
            assertThat(channel.lock().isValid()).isTrue();
            assertThatThrownBy(generator::nextId)
                    .isInstanceOf(WorkerUnavailableException.class)
                    .hasMessageContaining("locked");
        }
        assertThat(timeOf(generator.nextId())).isEqualTo(clock.millis());
    }

    @Test
    void theDefaultDirectoryIsPrivate() throws IOException {
        Path state = directory.resolve("state");
        assertThat(openDefault(state)).isInstanceOf(FileWindows.class);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(state)))
                .isEqualTo("rwx------");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a link", "other users can write", "another user owns"})
    void aDefaultDirectoryThatCannotBeTrustedIsNotUsed(String flaw) throws IOException {
        Path real = Files.createDirectory(directory.resolve("real"));
        Files.setPosixFilePermissions(
                real, PosixFilePermissions.fromString(flaw.contains("write") ? "rwxrwxrwx" : "rwx------"));
        Path state = flaw.equals("a link") ? Files.createSymbolicLink(directory.resolve("link"), real) : real;
        if (flaw.contains("owns")) {
            if (System.getProperty("user.name").equals("root")) {
                Files.setAttribute(real, "unix:uid", 12345);
            } else {
                state = Path.of("/usr");
            }
        }
        try (Logs logs = new Logs()) {
            assertThat(openDefault(state)).isInstanceOf(MemoryWindows.class);
            assertThat(logs.warnings()).singleElement().asString().contains("no history");
        }
        assertThat(real).isEmptyDirectory();
    }

    private WindowSource openDefault(Path state) {
        Settings settings = Internals.settings(builder(), Platform.JVM);
        return FileWindows.open(settings, 1, new Cursor(settings.bits()), new StateDirectory(state, true));
    }

    private SnowflakeGenerator open() {
        return builder().stateDirectory(directory).build();
    }

    private SnowflakeGenerator.Builder builder() {
        return SnowflakeGenerator.builder().clock(clock).workerId(1).randomSequenceStart(false);
    }

    private Path file() {
        return directory.resolve("default_1288834974657-1ms-t41n10s12_1.mark");
    }

    private long mark() throws IOException {
        return MarkFile.parse(Files.readString(file()), file());
    }

    private static long timeOf(long id) {
        return IdLayout.TWITTER.decode(id).timestamp().toEpochMilli();
    }
}
