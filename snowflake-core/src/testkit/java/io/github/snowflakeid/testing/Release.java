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
 * The releases, oldest first. Each is built once from git history by its own POM, and is kept in {@code
 * ~/.cache/snowflake-ids/releases}. A test that would have to build one is skipped under {@code -Dquick}, and also
 * where the history is missing, except in CI.
 */
public enum Release {
    FIRST("886fdd9297c4458b447e2bf1ba4d02f0580805aa", false),
    SECOND("b06769f71495e3e29470e7e85101e9815a2efff7", true);

    private static final String MODULE = "snowflake-spring-boot-autoconfigure";
    private static final String JAR = MODULE + "-0.1.0-SNAPSHOT.jar";
    private static final String CONTRACT_JAR = MODULE + "-0.1.0-SNAPSHOT-tests.jar";
    private static final String ROOT = Path.of("").toAbsolutePath().getParent().toString();

    private final String commit;
    private final boolean hasContract;

    Release(String commit, boolean hasContract) {
        this.commit = commit;
        this.hasContract = hasContract;
    }

    public static Release latest() {
        return values()[values().length - 1];
    }

    /** The whole library, which these releases published as one jar. */
    public Path jar() {
        return folder().resolve(JAR);
    }

    public boolean hasContract() {
        return hasContract;
    }

    /** The jar with the classifier {@code tests}, which holds the contract test for a user's own store. */
    public Path contractJar() {
        return folder().resolve(CONTRACT_JAR);
    }

    /** The short form of the commit's hash. */
    @Override
    public String toString() {
        return commit.substring(0, 7);
    }

    /** The jars or folders from which this JVM loads today's modules. */
    public static List<Path> today() {
        return classPath().filter(Release::isModule).toList();
    }

    /** This JVM's class path with a released jar in place of all of today's modules, so that none can fill a gap. */
    public static String classPathWith(Path jar) {
        List<Path> today = today();
        return Stream.concat(Stream.of(jar), classPath().filter(entry -> !today.contains(entry)))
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
        assumeFalse(Boolean.getBoolean("quick"), "-Dquick does not build a release.");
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
            Machine.run(List.of("git", "-C", ROOT, "archive", "-o", archive, commit, "pom.xml", MODULE));
            Machine.run(List.of("tar", "-xf", archive, "-C", source.toString()));
            String pom = source.resolve(MODULE).resolve("pom.xml").toString();
            String tests = hasContract ? "-DskipTests" : "-Dmaven.test.skip";
            Machine.run(List.of("mvn", "-B", "-q", "-Dquick", tests, "-f", pom, "package"), Duration.ofMinutes(10));
            Path jars = Files.createDirectory(source.resolve("jars"));
            for (String jar : hasContract ? List.of(JAR, CONTRACT_JAR) : List.of(JAR)) {
                Files.move(source.resolve(Path.of(MODULE, "target", jar)), jars.resolve(jar));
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
