package io.github.snowflakeid.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.testing.Machine;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.util.FileSystemUtils;

/** The test's handle on a {@link DeployedApplication}, which has a temporary directory of its own. */
final class Deployment implements AutoCloseable {

    private static final Pattern READY = Pattern.compile(DeployedApplication.READY + "(\\d+)\\.");

    private final Path directory = Machine.temporaryDirectory("deployment");
    private final Process process;

    /** The command is one from {@link #java}, perhaps behind {@link #onHost}. */
    Deployment(List<String> java, List<String> arguments) {
        List<String> command = new ArrayList<>(java);
        command.addAll(List.of("-Djava.io.tmpdir=" + directory, DeployedApplication.class.getName()));
        command.addAll(arguments);
        process = Machine.start(command, directory.resolve("log"));
    }

    static List<String> java(String classPath) {
        return Machine.java("-cp", classPath);
    }

    /** The class path with its folders copied out of the build, as a container image has them. */
    static String asImage(String classPath, Path image) throws IOException {
        List<String> entries = new ArrayList<>();
        for (String entry : classPath.split(File.pathSeparator, 0)) {
            if (Files.isDirectory(Path.of(entry))) {
                Path copy = Files.createTempDirectory(image, "classes");
                FileSystemUtils.copyRecursively(Path.of(entry), copy);
                entries.add(copy.toString());
            } else {
                entries.add(entry);
            }
        }
        return String.join(File.pathSeparator, entries);
    }

    /** Gives the command's process, and no other, a host name and a {@code /dev/shm} of its own. */
    static List<String> onHost(String name, List<String> command) {
        List<String> whole = new ArrayList<>(List.of(
                "unshare",
                "--uts",
                "--mount",
                "sh",
                "-c",
                "hostname \"$0\" && mount -t tmpfs tmpfs /dev/shm && exec \"$@\"",
                name));
        whole.addAll(command);
        return whole;
    }

    static void requireHosts() {
        boolean allowed;
        try {
            allowed = Machine.run(onHost("probe", List.of("hostname"))).contains("probe");
        } catch (AssertionError | IllegalStateException refused) {
            allowed = false;
        }
        Machine.require(allowed, "The right to run 'unshare --uts --mount'");
    }

    /** Waits until it has started. */
    int workerId() throws IOException {
        Rig.waitUntil("it starts or ends", () -> READY.matcher(log()).find() || !process.isAlive());
        Matcher ready = READY.matcher(log());
        assertThat(ready.find()).as(log()).isTrue();
        return Integer.parseInt(ready.group(1));
    }

    /** Lets it do its work. */
    void go() throws IOException {
        process.getOutputStream().close();
    }

    /** Lets it work, and returns what it printed once it has ended with this status. */
    String finish(int status) throws IOException, InterruptedException {
        go();
        boolean ended = process.waitFor(120, TimeUnit.SECONDS);
        assertThat(ended ? process.exitValue() : null).as(log()).isEqualTo(status);
        return log();
    }

    private String log() throws IOException {
        return Files.readString(directory.resolve("log"));
    }

    @Override
    public void close() {
        Machine.kill(process);
        Machine.delete(directory);
    }
}
