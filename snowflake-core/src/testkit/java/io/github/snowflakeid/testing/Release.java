package io.github.snowflakeid.testing;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Assumptions;

/** The released library, built from git history by its own POM and kept in {@code target}. */
public final class Release {

    private static final String COMMIT = "886fdd9297c4458b447e2bf1ba4d02f0580805aa";
    private static final String MODULE = "snowflake-spring-boot-autoconfigure";
    private static final String ROOT = Path.of("").toAbsolutePath().getParent().toString();

    private Release() {}

    /** Skips the calling test under {@code -Dquick}, and where the history is missing, except in CI. */
    public static synchronized Path jar() {
        assumeFalse(Boolean.getBoolean("quick"), "-Dquick does not build the release.");
        Path jar = Path.of("target", "release-" + COMMIT + ".jar").toAbsolutePath();
        if (!Files.exists(jar)) {
            requireHistory();
            Machine.unchecked(() -> build(jar));
        }
        return jar;
    }

    private static void requireHistory() {
        try {
            Machine.run(List.of("git", "-C", ROOT, "cat-file", "-e", COMMIT + "^{tree}"));
        } catch (AssertionError | IllegalStateException cause) {
            String message = "git cannot read the released commit " + COMMIT + ", so nothing is compared with it. "
                    + "Use a full clone, or run 'git fetch --unshallow'.";
            if (Boolean.parseBoolean(System.getenv("CI"))) {
                throw new AssertionError(message, cause);
            }
            System.err.println("!!! TEST SKIPPED: " + message);
            Assumptions.abort(message);
        }
    }

    private static Path build(Path jar) throws IOException {
        Path source = Files.createTempDirectory(jar.getParent(), "release");
        try {
            String archive = source.resolve("source.tar").toString();
            Machine.run(List.of("git", "-C", ROOT, "archive", "-o", archive, COMMIT, "pom.xml", MODULE));
            Machine.run(List.of("tar", "-xf", archive, "-C", source.toString()));
            String pom = source.resolve(MODULE).resolve("pom.xml").toString();
            Machine.run(List.of("mvn", "-B", "-q", "-Dquick", "-f", pom, "compile", "jar:jar"), Duration.ofMinutes(5));
            Path built = source.resolve(Path.of(MODULE, "target", MODULE + "-0.1.0-SNAPSHOT.jar"));
            return Files.move(built, jar, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Machine.delete(source);
        }
    }
}
