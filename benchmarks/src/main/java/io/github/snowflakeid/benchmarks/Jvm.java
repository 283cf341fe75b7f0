package io.github.snowflakeid.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs a main class in a new JVM of one Java installation. */
record Jvm(String home, List<String> options) {

    static final Jvm CURRENT = new Jvm(System.getProperty("java.home"), List.of());
    static final String CLASS_PATH = System.getProperty("java.class.path");

    String run(String classPath, String main, String... args) throws IOException, InterruptedException {
        List<String> command =
                new ArrayList<>(List.of(Path.of(home, "bin", "java").toString(), "-cp", classPath));
        Stream.of("bench.etcd", "bench.jdbc", "bench.work")
                .forEach(key -> command.add("-D" + key + "=" + System.getProperty(key)));
        command.addAll(options);
        command.add(main);
        command.addAll(List.of(args));
        Path log = Path.of(System.getProperty("bench.work"), "jvm.log");
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            if (!process.waitFor(15, TimeUnit.MINUTES) || process.exitValue() != 0) {
                throw new IOException(main + " failed or did not end:\n" + Files.readString(log));
            }
            return Files.readString(log);
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }

    /** The words of the last line that it prints. */
    List<String> lastLine(String classPath, String main, String... args) throws IOException, InterruptedException {
        String output = run(classPath, main, args).strip();
        return List.of(output.substring(output.lastIndexOf('\n') + 1).split(" "));
    }

    /** Adds to the table each line that it prints as {@code ROW} and cells, with tabs between them. */
    void addRows(Table table, String classPath, String main, String... args) throws IOException, InterruptedException {
        run(classPath, main, args)
                .lines()
                .filter(line -> line.startsWith("ROW\t"))
                .forEach(line -> table.row(line.substring(4).split("\t", -1)));
    }
}
