package io.github.snowflakeid.release;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.testing.Release;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * A program that follows the manual of the latest release still finds all that it names. The list was made by running
 * that release, so this test needs neither its jars nor the history.
 */
class ReleasedNamesTest {

    private static final Path LIST = Path.of("src/test/resources/release", Release.latest() + ".txt");

    @TempDir
    Path directory;

    @Test
    void allThatTheManualShowedIsStillThere() throws IOException {
        List<String> released = Files.readAllLines(LIST);
        Set<String> today = NamesApplication.list(Manual.EVERYTHING, directory);

        assertThat(released)
                .map(fact -> fact.substring(0, fact.indexOf(' ')))
                .contains("type", "property", "meter", "endpoint", "health", "bean", "qualifier", "resource");
        assertThat(released.stream().filter(fact -> !today.contains(fact)))
                .as("Restore these. If users gain by a break, give its upgrade step and delete its line in " + LIST)
                .isEmpty();
    }

    @Test
    @EnabledIfSystemProperty(named = Release.WRITE_FIXTURES, matches = "true")
    void writeFixture() throws IOException {
        Path manual =
                Files.writeString(directory.resolve("manual"), Release.latest().manual());
        Path names = directory.resolve("names");
        Release.runOnLatest(NamesApplication.class, manual.toString(), names.toString());
        Files.createDirectories(LIST.getParent());
        Files.write(LIST, Files.readAllLines(names), StandardOpenOption.CREATE_NEW);
    }
}
