package io.github.snowflakeid.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.Proxy;
import io.github.snowflakeid.testing.Release;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.condition.OS;

/** The test's handle on a {@link Node}, which reaches its store through proxies of its own. */
final class NodeProcess {

    final Path directory;
    final List<Proxy> proxies;
    final Process process;
    private final ByteBuffer shared;

    NodeProcess(Path directory, Path library, List<Proxy> proxies, List<String> options, int clockSeconds)
            throws IOException {
        this.directory = Files.createDirectories(directory);
        this.proxies = proxies;
        shared = Node.map(directory.resolve("shared"), 0, 128);
        setClock(clockSeconds);
        List<String> command = new ArrayList<>();
        if (OS.LINUX.isCurrentOs()) {
            command.addAll(Machine.withClockFrom(directory.resolve("clock")));
        }
        command.addAll(
                Machine.java("-Djava.util.logging.SimpleFormatter.format=%4$s %5$s%n", "-cp", classPathWith(library)));
        command.addAll(options);
        command.add(Node.class.getName());
        process = Machine.start(command, directory.resolve("log"));
    }

    long get(int field) {
        return shared.getLong(field);
    }

    boolean holds() {
        return process.isAlive() && get(Node.HOLDS) == 1;
    }

    void burst() {
        shared.putLong(Node.BURST, 1);
    }

    /** Sets this process's wall clock to so many seconds from the machine's, and waits until it sees that. */
    void stepClock(int seconds) throws IOException {
        setClock(seconds);
        if (OS.LINUX.isCurrentOs()) {
            Rig.waitUntil(
                    "the clock steps",
                    () -> Math.abs(get(Node.CLOCK) - System.currentTimeMillis() - seconds * 1000L) < 900);
        }
    }

    private void setClock(int seconds) throws IOException {
        shared.putLong(Node.STEP, seconds);
        Path next = Files.writeString(directory.resolve("clock.next"), (seconds < 0 ? "" : "+") + seconds + "\n");
        Files.move(next, directory.resolve("clock"), StandardCopyOption.ATOMIC_MOVE);
    }

    List<String> log() throws IOException {
        return Files.readAllLines(directory.resolve("log"));
    }

    Duration cpuTime() {
        return process.info().totalCpuDuration().orElseThrow();
    }

    void stop() throws Exception {
        process.getOutputStream().close();
        assertThat(process.waitFor(30, TimeUnit.SECONDS))
                .as("close() is bounded")
                .isTrue();
    }

    private static String classPathWith(Path library) {
        return library.equals(Node.library()) ? System.getProperty("java.class.path") : Release.latestClassPath();
    }
}
