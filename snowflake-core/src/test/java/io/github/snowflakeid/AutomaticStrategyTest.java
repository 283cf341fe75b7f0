package io.github.snowflakeid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.snowflakeid.testing.Ids;
import io.github.snowflakeid.testing.Logs;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.ScriptedClock;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.util.FileSystemUtils;

@DisabledOnOs(OS.WINDOWS)
@Timeout(value = 90, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class AutomaticStrategyTest {

    private static final int HASH = new HostnameHash("web-1").workerId(0, 1023);

    private final List<AutoCloseable> started = new CopyOnWriteArrayList<>();
    private final Logs logs = new Logs();

    @TempDir
    Path root;

    private Path board;

    @BeforeEach
    void makeTheSharedFolder() throws IOException {
        board = Files.createDirectory(root.resolve("shm"));
    }

    @AfterEach
    void stopEverything() throws Exception {
        logs.close();
        for (AutoCloseable each : started) {
            each.close();
        }
    }

    @Test
    void theFirstKeepsItsHashAndAnotherDirectoryMovesWithOneLine() throws IOException {
        SnowflakeGenerator first = start(builder("a"));
        SnowflakeGenerator second = start(builder("b"));

        assertThat(worker(first)).isEqualTo(HASH);
        assertThat(worker(second)).isNotEqualTo(HASH);
        assertThat(logs.infos()).singleElement().asString().contains(worker(second) + " in place of " + HASH);
        assertThat(logs.warnings()).isEmpty();
        first.close();
        second.close();
        assertThat(announcements()).isEmpty();
    }

    @Test
    void movedWorkersAvoidTheNumbersOfNeighbouringHosts() {
        start(builder("first"));

        assertThat(IntStream.range(0, 20).map(i -> Math.floorMod(worker(start(builder("d" + i))) - HASH, 1024)))
                .doesNotHaveDuplicates()
                .allMatch(distance -> distance >= 256 && distance < 800);
    }

    @Test
    void oneDirectoryMeansOneWorkerByAnyNameAndAfterAMove() throws IOException {
        SnowflakeGenerator first = start(builder("a"));
        Files.createSymbolicLink(root.resolve("link"), root.resolve("a"));
        SnowflakeGenerator sharer = start(builder("link"));
        int moved = worker(start(builder("b")));
        assertThat(worker(sharer)).isEqualTo(HASH);
        first.close();
        sharer.close();

        assertThat(worker(start(builder("b")))).isEqualTo(moved);
    }

    @Test
    void otherNamespacesAndAnExplicitHostnameKeepTheHash() {
        start(builder("a"));

        assertThat(worker(start(builder("b").namespace("other")))).isEqualTo(HASH);
        assertThat(worker(start(builder("c").strategy(WorkerIdStrategy.hostname("web-1")))))
                .isEqualTo(HASH);
    }

    @Test
    void generatorsWithNoMarksShareWithNobody() {
        SnowflakeGenerator.Builder builder = SnowflakeGenerator.builder().strategy(strategy("web-1"));

        assertThat(worker(start(builder))).isNotEqualTo(worker(start(builder)));
    }

    @Test
    void thoseThatStartTogetherFillASmallPool() {
        for (int round = 0; round < 10; round++) {
            String name = "round" + round;
            assertThat(Machine.together(
                            4,
                            i -> worker(start(builder(name + i).namespace(name).maxWorkerId(3)))))
                    .containsExactlyInAnyOrder(0, 1, 2, 3);
        }
    }

    @Test
    void aFullPoolKeepsTheHashAndWarns() {
        start(builder("a").maxWorkerId(0));

        assertThat(worker(start(builder("b").maxWorkerId(0)))).isZero();
        assertThat(logs.warnings()).singleElement().asString().contains("every worker ID in the pool is taken");
    }

    @Test
    void withNoSharedFolderTheHashIsKept() throws IOException {
        Files.delete(board);

        assertThat(worker(start(builder("a")))).isEqualTo(HASH);
        assertThat(board).doesNotExist();
    }

    @Test
    void aFailedStartWithdraws() throws IOException {
        Files.createFile(root.resolve("file"));

        assertThatThrownBy(builder("file")::build).hasMessageContaining("state-directory");
        assertThat(announcements()).isEmpty();
    }

    @Test
    void anInterruptedThreadStartsAndKeepsItsFlag() {
        start(builder("a"));
        Thread.currentThread().interrupt();
        int worker = worker(start(builder("b")));

        assertThat(Thread.interrupted()).isTrue();
        assertThat(worker).isNotEqualTo(HASH);
    }

    @Test
    void pipesLinksAndFoldersAreNotAnnouncements() throws IOException {
        String name = "snowflake-ids-1_default_1288834974657-1ms-t41n10s12_" + HASH
                + "_0123456789abcdef_251_1-1_000000000000000";
        Machine.run(List.of("mkfifo", board.resolve(name + 1).toString()));
        Files.createSymbolicLink(board.resolve(name + 2), board.resolve(name + 1));
        Files.createDirectory(board.resolve(name + 3));
        Path stale = Files.createFile(board.resolve(name + 4));

        assertThat(worker(start(builder("a")))).isEqualTo(HASH);
        assertThat(logs.warnings()).isEmpty();
        assertThat(announcements()).hasSize(4).doesNotContain(stale);
    }

    @Test
    void aSuccessorDoesNotOverlapWhatWasBorrowedBeforeAClose() {
        start(builder("b")).close();
        SnowflakeGenerator leaver = start(builder("a").maxBorrow(Duration.ofSeconds(1)));
        long[] burst = leaver.nextIds(3_000_000);
        leaver.close();
        SnowflakeGenerator successor = start(builder("b"));

        assertThat(worker(successor)).isEqualTo(HASH);
        assertThat(successor.nextId()).isGreaterThan(burst[burst.length - 1]);
    }

    @Test
    void aSuccessorDoesNotOverlapWhatWasBorrowedBeforeACrash() throws IOException {
        Process leaver = process("a", List.of());
        List<Long> burst = ids(leaver, 7_000_000);
        Machine.kill(leaver);
        SnowflakeGenerator successor = start(builder("b"));

        assertThat(worker(successor)).isEqualTo(HASH);
        assertThat(successor.nextId()).isGreaterThan(burst.get(burst.size() - 1));
        assertThat(announcements()).hasSize(1);
    }

    @Test
    void aCopyInAnotherClassLoaderLeavesOurLockAlone() throws Exception {
        start(builder("a"));
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {location(IdLayout.class)}, ClassLoader.getPlatformClassLoader())) {
            Class<?> hash = loader.loadClass(HostnameHash.class.getName());
            var newHash = hash.getDeclaredConstructor(String.class);
            var newStrategy =
                    loader.loadClass(AutomaticStrategy.class.getName()).getDeclaredConstructor(hash, Path.class);
            newHash.setAccessible(true);
            newStrategy.setAccessible(true);
            Object builder = loader.loadClass(SnowflakeGenerator.class.getName())
                    .getMethod("builder")
                    .invoke(null);
            builder.getClass()
                    .getMethod("strategy", loader.loadClass(WorkerIdStrategy.class.getName()))
                    .invoke(builder, newStrategy.newInstance(newHash.newInstance("web-1"), board));
            ((AutoCloseable) builder.getClass().getMethod("build").invoke(builder)).close();
        }

        assertThat(workerOf(ids(process("b", List.of()), 1).get(0))).isNotEqualTo(HASH);
    }

    @Test
    void processesWithTwoTempFoldersNeverRepeat() throws IOException {
        assertApart(process("a", List.of()), process("b", List.of()));
    }

    @Test
    void processesOfTwoUsersNeverRepeat() throws IOException {
        assumeTrue(System.getProperty("user.name").equals("root")
                && Machine.find("setpriv").isPresent());
        Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwxr-xr-x"));
        Machine.run(List.of("chmod", "1777", board.toString()));

        assertApart(process("a", asUser(61_001)), process("b", asUser(61_002)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"localhost", "LocalHost.localdomain"})
    void localhostDrawsOnceForEachDirectory(String name) {
        Set<Integer> drawn = new HashSet<>();
        for (int i = 0; i < 8; i++) {
            SnowflakeGenerator.Builder builder = builder("d" + i).strategy(strategy(name));
            int worker;
            try (SnowflakeGenerator first = builder.build()) {
                worker = worker(first);
            }
            try (SnowflakeGenerator restarted = builder.build()) {
                assertThat(worker(restarted)).isEqualTo(worker);
            }
            drawn.add(worker);
        }
        assertThat(drawn).hasSizeGreaterThan(3);
    }

    @Test
    void anExplicitHostnameStrategyHashesLocalhostAndWarns() {
        assertThat(worker(start(builder("a").strategy(WorkerIdStrategy.hostname("localhost")))))
                .isEqualTo(new HostnameHash("localhost").workerId(0, 1023));
        assertThat(logs.warnings()).singleElement().asString().contains("Every host with that name");
    }

    private void assertApart(Process one, Process another) {
        List<Long> all = new ArrayList<>();
        for (int round = 0; round < 10; round++) {
            Machine.together(2, i -> ids(i == 0 ? one : another, 20_000)).forEach(all::addAll);
        }
        assertThat(all.size() - new HashSet<>(all).size()).as("duplicates").isZero();
        assertThat(all).hasSize(400_000);
        assertThat(all.stream().map(AutomaticStrategyTest::workerOf).distinct())
                .hasSize(2)
                .contains(HASH);
    }

    /** The strict umask must not hide the announcement from the other user. */
    private static List<String> asUser(int id) {
        return List.of(
                "setpriv",
                "--reuid=" + id,
                "--regid=" + id,
                "--clear-groups",
                "sh",
                "-c",
                "umask 077; exec \"$@\"",
                "-");
    }

    private Process process(String temp, List<String> launcher) throws IOException {
        Path folder = Files.createDirectory(root.resolve(temp));
        // Another user may be unable to read the build's folders.
        Path classes = folder.resolve("classes");
        FileSystemUtils.copyRecursively(path(IdLayout.class), classes);
        String main = HostProcess.class.getName().replace('.', '/') + ".class";
        Files.copy(path(HostProcess.class).resolve(main), classes.resolve(main));
        Machine.run(List.of("chmod", "-R", "a+rwX", folder.toString()));
        List<String> command = new ArrayList<>(launcher);
        command.addAll(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:-UsePerfData",
                "-Djava.io.tmpdir=" + folder,
                "-cp",
                classes.toString(),
                HostProcess.class.getName(),
                board.toString()));
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        started.add(() -> Machine.kill(process));
        return process;
    }

    private static List<Long> ids(Process process, int count) {
        return Machine.unchecked(() -> {
            process.getOutputStream().write((count + "\n").getBytes(StandardCharsets.UTF_8));
            process.getOutputStream().flush();
            String line = process.inputReader().readLine();
            assertThat(line).as("the process's answer").isNotNull();
            return Stream.of(line.substring(1, line.length() - 1).split(", "))
                    .map(Long::valueOf)
                    .toList();
        });
    }

    private static URL location(Class<?> type) {
        return type.getProtectionDomain().getCodeSource().getLocation();
    }

    private static Path path(Class<?> type) {
        return Machine.unchecked(() -> Path.of(location(type).toURI()));
    }

    @Test
    void aSuccessorWithOtherMarksRepeatsNothingAfterTheClockWentBackFurtherThanACloseWaits() {
        ScriptedClock clock = new ScriptedClock();
        SnowflakeGenerator first = start(builder("a").clock(clock));
        long[] before = first.nextIds(50_000);
        clock.move(-9_000);
        first.close();

        SnowflakeGenerator successor = start(builder("b").clock(clock));
        clock.move(9_000);

        assertThat(Ids.repeats(List.of(before, successor.nextIds(50_000)))).isZero();
    }

    private WorkerIdStrategy strategy(String name) {
        return new AutomaticStrategy(new HostnameHash(name), board);
    }

    private SnowflakeGenerator.Builder builder(String directory) {
        return SnowflakeGenerator.builder().strategy(strategy("web-1")).stateDirectory(root.resolve(directory));
    }

    private SnowflakeGenerator start(SnowflakeGenerator.Builder builder) {
        SnowflakeGenerator generator = builder.build();
        started.add(generator);
        return generator;
    }

    private List<Path> announcements() throws IOException {
        try (Stream<Path> files = Files.list(board)) {
            return files.toList();
        }
    }

    private static int worker(SnowflakeGenerator generator) {
        return generator.status().workerId().orElseThrow();
    }

    private static int workerOf(long id) {
        return IdLayout.TWITTER.decode(id).workerId();
    }
}
