package io.github.snowflakeid.stored;

import io.github.snowflakeid.testing.Release;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/**
 * The files under {@code stored/<commit>}, which hold what that release wrote. To add the files of the latest release,
 * run the tests of this package with {@code -DwriteFixtures}. A file that exists is never replaced.
 */
final class Fixtures {

    private Fixtures() {}

    /** The releases that have fixtures here. Those of the first are in the core, under {@code stored/v1}. */
    static List<Release> releases() {
        return List.of(Release.values()).subList(1, Release.values().length);
    }

    /** The releases that have witness entries, series and the script for PostgreSQL. */
    static List<Release> sinceTheThird() {
        return List.of(Release.values()).subList(2, Release.values().length);
    }

    static List<String> read(Release release, String name) throws IOException {
        return Files.readAllLines(file(release, name));
    }

    static void write(String name, List<String> lines) throws IOException {
        Path file = file(Release.latest(), name);
        Files.createDirectories(file.getParent());
        Files.write(file, lines, StandardOpenOption.CREATE_NEW);
    }

    private static Path file(Release release, String name) {
        return Path.of("src/test/resources/stored", release.toString(), name);
    }
}
