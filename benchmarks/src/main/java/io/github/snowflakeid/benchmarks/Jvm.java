package io.github.snowflakeid.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs a main class in a new JVM. */
final class Jvm {

    private Jvm() {}

    static String run(String classPath, Class<?> main, String... args) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-cp", classPath));
        Stream.of("bench.etcd", "bench.jdbc", "bench.work")
                .forEach(key -> command.add("-D" + key + "=" + System.getProperty(key)));
        command.add(main.getName());
        command.addAll(List.of(args));
        Path log = Path.of(System.getProperty("bench.work"), "jvm.log");
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            if (!process.waitFor(5, TimeUnit.MINUTES) || process.exitValue() != 0) {
                throw new IOException(main.getSimpleName() + " failed or did not end:\n" + Files.readString(log));
            }
            return Files.readString(log);
        } finally {
            process.destroyForcibly();
        }
    }
}
