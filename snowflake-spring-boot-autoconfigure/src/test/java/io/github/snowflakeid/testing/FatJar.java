package io.github.snowflakeid.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs an application of the consumer matrix to its end, on the Java and with the JVM options of the test. */
public final class FatJar {

    private FatJar() {}

    /** The jar of a module beside the one under test. */
    public static Path of(String module) {
        return Path.of("..", module, "target", "app.jar").toAbsolutePath().normalize();
    }

    /** Returns what the application printed, once it has exited with the given status. */
    public static String run(String module, int status, String... jvmOptions) {
        Path directory = Machine.temporaryDirectory(module);
        Path log = directory.resolve("output.log");
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.add("-Djava.io.tmpdir=" + directory);
        command.addAll(List.of(jvmOptions));
        command.addAll(List.of("-jar", of(module).toString()));
        Process process = Machine.start(command, log);
        try {
            boolean ended = Machine.unchecked(() -> process.waitFor(150, TimeUnit.SECONDS));
            String output = Machine.unchecked(() -> Files.readString(log));
            assertThat(ended ? process.exitValue() : null)
                    .as("the exit status of %s, which printed:%n%s", command, output)
                    .isEqualTo(status);
            return output;
        } finally {
            Machine.kill(process);
            Machine.delete(directory);
        }
    }
}
