package io.github.snowflakeid.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.springframework.util.FileSystemUtils;
import org.testcontainers.DockerClientFactory;

/** What the tests need from the machine: programs, ports and signals. */
public final class Machine {

    private static final Set<Integer> PORTS = ConcurrentHashMap.newKeySet();

    private Machine() {}

    public static Optional<Path> find(String program, String... alsoIn) {
        return Stream.concat(Arrays.stream(System.getenv("PATH").split(File.pathSeparator)), Arrays.stream(alsoIn))
                .map(directory -> Path.of(directory, program))
                .filter(Files::isExecutable)
                .findFirst();
    }

    /** A program that scripts/install-servers put in this folder of its cache, or else the one on the PATH. */
    public static Optional<Path> findIn(String folder, String program) {
        return Optional.of(cache().resolve(Path.of(folder, "bin", program)))
                .filter(Files::isExecutable)
                .or(() -> find(program))
                .filter(found -> !program.equals("mysqld")
                        || !run(List.of(found.toString(), "--version")).contains("MariaDB"));
    }

    static Path cache() {
        String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
        return Path.of(System.getenv().getOrDefault("SNOWFLAKE_TEST_SERVERS", home + "/.cache/snowflake-ids/servers"));
    }

    public static boolean hasDocker() {
        return DockerClientFactory.instance().isDockerAvailable();
    }

    /** Skips the test, loudly, and tells scripts/test. In CI it fails instead. */
    public static void require(boolean present, String what) {
        if (!present) {
            String message = what + " is missing. Run scripts/test-all, which installs it.";
            if (Boolean.getBoolean("requireServers") || "true".equals(System.getenv("CI"))) {
                throw new AssertionError(message);
            }
            String skipped = System.getenv("SNOWFLAKE_SKIPPED");
            if (skipped != null) {
                unchecked(() -> Files.writeString(Path.of(skipped), what + "\n", StandardOpenOption.APPEND));
            }
            System.err.println("\n" + "!".repeat(100) + "\n!!! TESTS SKIPPED: " + message + "\n" + "!".repeat(100));
            Assumptions.abort(message);
        }
    }

    /** Below the range for outgoing connections, so that none can take the port while its server is down. */
    public static int freePort() {
        for (int attempt = 0; attempt < 1000; attempt++) {
            int port = ThreadLocalRandom.current().nextInt(12_000, 32_000);
            try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
                if (PORTS.add(port)) {
                    return socket.getLocalPort();
                }
            } catch (IOException taken) {
                // Draw another.
            }
        }
        throw new IllegalStateException("No free port");
    }

    /** The command for a small JVM that starts quickly. The caller may add to the list. */
    public static List<String> java(String... arguments) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<String> command =
                new ArrayList<>(List.of(java, "-Xmx256m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
        command.addAll(List.of(arguments));
        return command;
    }

    public static Process start(List<String> command, Path log) {
        return unchecked(() -> new ProcessBuilder(command)
                .directory(log.getParent().toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
                .start());
    }

    /** Runs a command that must succeed, and returns its output. */
    public static String run(List<String> command) {
        return run(command, Duration.ofSeconds(90));
    }

    public static String run(List<String> command, Duration limit) {
        return unchecked(() -> {
            Path log = Files.createTempFile("command", ".log");
            Process process = start(command, log);
            try {
                boolean ended = process.waitFor(limit.toSeconds(), TimeUnit.SECONDS);
                String output = Files.readString(log);
                assertThat(ended && process.exitValue() == 0)
                        .as("%s: %s", command, output)
                        .isTrue();
                return output;
            } finally {
                process.destroyForcibly();
                Files.delete(log);
            }
        });
    }

    public static void signal(Process process, String signal) {
        run(List.of("sh", "-c", "kill -" + signal + " " + process.pid()));
    }

    public static void kill(Process process) {
        assertThat(unchecked(() -> process.destroyForcibly().waitFor(30, TimeUnit.SECONDS)))
                .isTrue();
    }

    public static Path temporaryDirectory(String prefix) {
        return unchecked(() -> Files.createTempDirectory(prefix));
    }

    public static void delete(Path directory) {
        unchecked(() -> FileSystemUtils.deleteRecursively(directory));
    }

    public static <T> T unchecked(Callable<T> action) {
        try {
            return action.call();
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    /** Runs the tasks at once, each on its own thread. */
    public static <T> List<T> together(int count, IntFunction<T> task) {
        ExecutorService threads = Executors.newFixedThreadPool(count);
        CyclicBarrier start = new CyclicBarrier(count);
        try {
            List<Future<T>> results = IntStream.range(0, count)
                    .mapToObj(i -> threads.submit(() -> {
                        start.await(60, TimeUnit.SECONDS);
                        return task.apply(i);
                    }))
                    .toList();
            return results.stream()
                    .map(result -> unchecked(() -> result.get(170, TimeUnit.SECONDS)))
                    .toList();
        } finally {
            threads.shutdownNow();
        }
    }

    /** The start of a command whose process, and no other, sees the clock moved by what the file says, such as {@code -60}. */
    public static List<String> withClockFrom(Path file) {
        Optional<Path> library = Stream.of("lib/x86_64-linux-gnu", "lib/aarch64-linux-gnu", "lib64", "lib")
                .map(folder -> Path.of("/usr", folder, "faketime", "libfaketimeMT.so.1"))
                .filter(Files::exists)
                .findFirst();
        require(library.isPresent(), "libfaketime");
        return List.of(
                "env",
                "LD_PRELOAD=" + library.orElseThrow(),
                "FAKETIME_TIMESTAMP_FILE=" + file,
                "FAKETIME_CACHE_DURATION=1",
                "FAKETIME_DONT_FAKE_MONOTONIC=1",
                "FAKETIME_FORCE_MONOTONIC_FIX=0");
    }

    /** The jar or folder from which this JVM loads a class. */
    public static Path location(Class<?> type) {
        return unchecked(() ->
                Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()));
    }
}
