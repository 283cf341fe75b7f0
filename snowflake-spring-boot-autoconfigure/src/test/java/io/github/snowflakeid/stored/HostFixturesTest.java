package io.github.snowflakeid.stored;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.snowflakeid.IdParts;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.WorkerIdStrategy;
import io.github.snowflakeid.testing.Ids;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.Release;
import io.github.snowflakeid.testing.ScriptedClock;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The files of a generator with no strategy on a host named localhost: its mark file, its drawn name and its
 * announcement, in that order. A line of the fixture has a file's name and its content in quotes.
 */
@EnabledOnOs(OS.LINUX)
class HostFixturesTest {

    private static final String FIXTURE = "host.tsv";
    private static final String NAMESPACE = "<namespace>";
    private static final Path ANNOUNCEMENTS = Path.of("/dev/shm");

    /** All processes share the folder of announcements, so each test puts a namespace of its own in the names. */
    private final String namespace = "test" + UUID.randomUUID().toString().substring(0, 8);

    @TempDir
    Path directory;

    /** Runs a generator, and writes the lines of a fixture to the file that its third argument names. */
    static final class Writer {
        public static void main(String[] arguments) throws IOException {
            Files.write(Path.of(arguments[2]), write(arguments[0], Path.of(arguments[1])));
        }
    }

    /** Locks a file until its input ends, as the process that announced itself with it did. */
    static final class Locker {
        public static void main(String[] arguments) throws IOException {
            try (FileChannel file = FileChannel.open(Path.of(arguments[0]), StandardOpenOption.WRITE)) {
                file.lock();
                System.out.println("locked");
                System.in.readAllBytes();
            }
        }
    }

    @AfterEach
    void removeAnnouncements() throws IOException {
        for (Path file : filesOf(namespace, ANNOUNCEMENTS)) {
            Files.delete(file);
        }
    }

    @ParameterizedTest
    @MethodSource("io.github.snowflakeid.stored.Fixtures#releases")
    void aDrawnNameAndAMarkFileGiveTheSameWorkerIdAboveTheMark(Release release) throws IOException {
        List<String> lines = Fixtures.read(release, FIXTURE);
        load(lines.get(0), directory);
        load(lines.get(1), directory);

        ScriptedClock clock = new ScriptedClock();
        try (SnowflakeGenerator ids = generator(namespace, directory, clock)) {
            assertThat(ids.layout().decode(ids.nextId()))
                    .isEqualTo(new IdParts(StoreWriter.TIME.plusMillis(1), 0, workerId(lines), 0));
            // Closing would otherwise wait for the clock to reach the last ID.
            clock.move(10_000);
        }
    }

    @ParameterizedTest
    @MethodSource("io.github.snowflakeid.stored.Fixtures#releases")
    void anAnnouncedWorkerIdIsAvoidedUntilItsProcessEnds(Release release) throws IOException {
        List<String> lines = Fixtures.read(release, FIXTURE);
        load(lines.get(1), directory);
        Path announcement = load(lines.get(2), ANNOUNCEMENTS);
        Path log = directory.resolve("log");
        String classPath = System.getProperty("java.class.path");

        Process locker = Machine.start(Machine.java("-cp", classPath, Locker.class.getName(), "" + announcement), log);
        try {
            await().atMost(Duration.ofSeconds(60))
                    .until(() -> Files.readString(log).contains("locked"));
            assertThat(nextWorkerId()).isNotEqualTo(workerId(lines));
        } finally {
            Machine.kill(locker);
        }

        assertThat(nextWorkerId()).isEqualTo(workerId(lines));
        assertThat(announcement).doesNotExist();
    }

    @Test
    void todaysCodeWritesWhatTheLatestReleaseWrote() throws IOException {
        List<String> released = Fixtures.read(Release.latest(), FIXTURE);
        load(released.get(1), directory);

        List<String> today = write(namespace, directory);

        assertThat(today)
                .map(HostFixturesTest::withoutChance)
                .isEqualTo(
                        released.stream().map(HostFixturesTest::withoutChance).toList());
        assertThat(write(namespace, directory.resolve("fresh")).get(1))
                .matches("drawn-name\t\"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\"");
    }

    @Test
    @EnabledIfSystemProperty(named = Release.WRITE_FIXTURES, matches = "true")
    void writeFixture() throws IOException {
        Path lines = directory.resolve(FIXTURE);
        Release.runOnLatest(Writer.class, namespace, directory.toString(), lines.toString());
        Fixtures.write(FIXTURE, Files.readAllLines(lines));
    }

    private static List<String> write(String namespace, Path directory) throws IOException {
        List<String> lines = new ArrayList<>();
        try (SnowflakeGenerator ids = generator(namespace, directory, InstantSource.fixed(StoreWriter.TIME))) {
            ids.nextId();
            lines.add(line(directory.resolve("drawn-name")));
            lines.add(line(filesOf(namespace, ANNOUNCEMENTS).get(0)));
        }
        lines.add(0, line(filesOf(namespace, directory).get(0)));
        return lines.stream().map(line -> line.replace(namespace, NAMESPACE)).toList();
    }

    private static SnowflakeGenerator generator(String namespace, Path directory, InstantSource clock) {
        return SnowflakeGenerator.builder()
                .strategy(WorkerIdStrategy.automatic("localhost"))
                .namespace(namespace)
                .stateDirectory(directory)
                .randomSequenceStart(false)
                .clock(clock)
                .build();
    }

    private int nextWorkerId() {
        try (SnowflakeGenerator ids = generator(namespace, directory, InstantSource.system())) {
            return Ids.workerOf(ids);
        }
    }

    private static int workerId(List<String> lines) {
        return Integer.parseInt(lines.get(0).replaceFirst(".*_(\\d+)\\.mark\t.*", "$1"));
    }

    private static String line(Path file) throws IOException {
        return file.getFileName() + "\t\"" + Files.readString(file).replace("\n", "\\n") + "\"";
    }

    private Path load(String line, Path folder) throws IOException {
        String[] fields = line.replace(NAMESPACE, namespace).split("\t", -1);
        return Files.writeString(
                folder.resolve(fields[0]), fields[1].replace("\"", "").replace("\\n", "\n"));
    }

    /** Leaves out the parts of an announcement's name that tell the directory and the process, and its random end. */
    private static String withoutChance(String line) {
        return line.replaceFirst("_[0-9a-f]{16}_(\\d+)_\\d+-\\d+_[0-9a-f]{16}\t", "_*_$1_*_*\t");
    }

    private static List<Path> filesOf(String namespace, Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.getFileName().toString().contains(namespace))
                    .toList();
        }
    }
}
