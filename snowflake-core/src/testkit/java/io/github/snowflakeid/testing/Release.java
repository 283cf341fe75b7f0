package io.github.snowflakeid.testing;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/**
 * The releases, oldest first. Of the older ones only their fixtures are needed. The latest is built once from git
 * history by its own POM, and is kept in {@code ~/.cache/snowflake-ids/releases}. A test that would have to build it is
 * skipped under {@code -Dquick}, and also where the history is missing, except in CI.
 */
public enum Release {
    FIRST("886fdd9297c4458b447e2bf1ba4d02f0580805aa"),
    SECOND("b06769f71495e3e29470e7e85101e9815a2efff7"),
    THIRD("420f0d3cc287c205243cdc626dc357dbce474761");

    /** The system property with which the tests record what the latest release stores and shows. */
    public static final String WRITE_FIXTURES = "writeFixtures";

    private static final List<String> MODULES = List.of("snowflake-core", "snowflake-spring-boot-autoconfigure");
    private static final String ROOT = Path.of("").toAbsolutePath().getParent().toString();

    private final String commit;

    Release(String commit) {
        this.commit = commit;
    }

    public static Release latest() {
        return values()[values().length - 1];
    }

    /** The latest release's jars, of which the core is the first. */
    public static List<Path> latestJars() {
        Path folder = latest().folder();
        return MODULES.stream().map(module -> folder.resolve(module + ".jar")).toList();
    }

    /** The text of all pages that this release had for users. */
    public String manual() {
        requireHistory();
        return Machine.run(List.of(
                "git", "-C", ROOT, "grep", "-h", "", commit, "--", "README.md", "docs/*.md", "samples/*/README.md"));
    }

    /** The short form of the commit's hash. */
    @Override
    public String toString() {
        return commit.substring(0, 7);
    }

    /** The jars or folders from which this JVM loads the library. */
    public static List<Path> inUse() {
        return classPath().filter(Release::isModule).toList();
    }

    /** Runs a program in a JVM that has the latest release's jars, and none of today's library. */
    public static void runOnLatest(Class<?> program, String... arguments) {
        List<String> command = Machine.java("-cp", latestClassPath(), program.getName());
        command.addAll(List.of(arguments));
        Machine.run(command);
    }

    /** This JVM's class path with the latest release in place of all of today's modules, so that none can fill a gap. */
    public static String latestClassPath() {
        List<Path> today = inUse();
        return Stream.concat(latestJars().stream(), classPath().filter(entry -> !today.contains(entry)))
                .map(Path::toString)
                .collect(Collectors.joining(File.pathSeparator));
    }

    private static Stream<Path> classPath() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(Path::of);
    }

    private static boolean isModule(Path entry) {
        return Machine.unchecked(() -> {
            try (URLClassLoader loader =
                    new URLClassLoader(new URL[] {entry.toUri().toURL()}, null)) {
                return Stream.of("SnowflakeGenerator", "autoconfigure/SnowflakeAutoConfiguration")
                        .anyMatch(name -> loader.findResource("io/github/snowflakeid/" + name + ".class") != null);
            }
        });
    }

    private synchronized Path folder() {
        String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
        Path folder = Path.of(home, ".cache", "snowflake-ids", "releases", commit);
        if (Files.isDirectory(folder)) {
            return folder;
        }
        assumeFalse(
                Boolean.getBoolean("quick") && !Boolean.getBoolean(WRITE_FIXTURES),
                "-Dquick does not build a release.");
        requireHistory();
        return Machine.unchecked(() -> build(folder));
    }

    private void requireHistory() {
        try {
            Machine.run(List.of("git", "-C", ROOT, "cat-file", "-e", commit + "^{tree}"));
        } catch (AssertionError | IllegalStateException cause) {
            String message = "git cannot read the released commit " + commit + ", so nothing is compared with it. "
                    + "Use a full clone, or run 'git fetch --unshallow'.";
            if (Boolean.parseBoolean(System.getenv("CI"))) {
                throw new AssertionError(message, cause);
            }
            System.err.println("!!! TEST SKIPPED: " + message);
            Assumptions.abort(message);
        }
    }

    /** The folder appears whole, by one rename. If two JVMs build it at once, both use that of the first to finish. */
    private Path build(Path folder) throws IOException {
        Path source = Files.createTempDirectory(Files.createDirectories(folder.getParent()), "building");
        try {
            String archive = source.resolve("source.tar").toString();
            Machine.run(List.of("git", "-C", ROOT, "archive", "-o", archive, commit));
            Machine.run(List.of("tar", "-xf", archive, "-C", source.toString()));
            String pom = source.resolve("pom.xml").toString();
            String modules = String.join(",", MODULES);
            Machine.run(
                    List.of(
                            "mvn",
                            "-B",
                            "-q",
                            "-Dquick",
                            "-Dmaven.test.skip",
                            "-f",
                            pom,
                            "-pl",
                            modules,
                            "-am",
                            "package"),
                    Duration.ofMinutes(10));
            Path jars = Files.createDirectory(source.resolve("jars"));
            for (String module : MODULES) {
                Path jar = source.resolve(Path.of(module, "target", module + "-0.1.0-SNAPSHOT.jar"));
                Files.move(jar, jars.resolve(module + ".jar"));
            }
            return Files.move(jars, folder, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            if (Files.isDirectory(folder)) {
                return folder;
            }
            throw e;
        } finally {
            Machine.delete(source);
        }
    }
}
