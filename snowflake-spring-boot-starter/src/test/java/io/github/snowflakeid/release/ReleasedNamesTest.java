package io.github.snowflakeid.release;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.Release;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * What settings, dashboards and applications that were written against a release refer to by name. Names may be added,
 * but none may go. The expected names come from the released jars.
 */
class ReleasedNamesTest {

    private static final String AUTO_CONFIGURATIONS =
            "META-INF/spring/org.springframework.boot.autoconfigure.AutoConfiguration.imports";

    private static List<String> namesShownToday;

    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource
    void everyPropertyIsStillDeclared(Release release) throws IOException {
        assertKept(properties(contents(release)), properties(Contents.today()));
    }

    @ParameterizedTest
    @EnumSource
    void everyResourceKeepsItsPath(Release release) throws IOException {
        assertKept(resources(contents(release)), resources(Contents.today()));
    }

    /** Applications name these classes to exclude them, or to order their own. */
    @ParameterizedTest
    @EnumSource
    void everyAutoConfigurationKeepsItsNameAndItsTestSlices(Release release) throws IOException {
        Contents released = contents(release);
        Contents today = Contents.today();
        List<String> names = released.text(AUTO_CONFIGURATIONS).lines().toList();

        assertKept(
                names.stream().map(name -> name.replace('.', '/') + ".class").toList(),
                List.copyOf(today.files().keySet()));
        assertKept(imports(released, names), imports(today, names));
    }

    @ParameterizedTest
    @EnumSource
    void anApplicationKeepsItsMetersEndpointsHealthContributorsAndBeans(Release release) throws IOException {
        List<String> released = namesShownBy(Release.classPathWith(release.jar()), release);
        if (namesShownToday == null) {
            namesShownToday = namesShownBy(System.getProperty("java.class.path"), Release.latest());
        }

        assertThat(released)
                .as("a name of each kind, to show that the application finds them")
                .contains(
                        "meter snowflake.refusals has the tag cause=closed",
                        "endpoint READ /snowflake",
                        "health contributor snowflake",
                        "bean snowflakeIdGenerator is a SnowflakeGenerator");
        assertKept(released, namesShownToday);
    }

    private static void assertKept(List<String> released, List<String> today) {
        assertThat(released).isNotEmpty();
        assertThat(released.stream().filter(name -> !today.contains(name)))
                .as("what was released and is gone")
                .isEmpty();
    }

    /** Runs the application with the features that the given release has. */
    private List<String> namesShownBy(String classPath, Release features) throws IOException {
        Path report = Files.createTempDirectory(directory, "run").resolve("names");
        List<String> command = Machine.java(
                "-cp",
                classPath,
                NamesApplication.class.getName(),
                report.toString(),
                "--snowflake.state-directory=" + report.getParent());
        if (features != Release.FIRST) {
            command.addAll(List.of(
                    "--snowflake.generators.short.layout.preset=javascript",
                    "--snowflake.counters.invoice.start=1",
                    "--snowflake.public-id.keys=AAECAwQFBgcICQoLDA0ODw=="));
        }
        Machine.run(command, Duration.ofMinutes(2));
        return Files.readAllLines(report);
    }

    private static Contents contents(Release release) throws IOException {
        return Contents.of(List.of(release.jar()));
    }

    private static List<String> properties(Contents contents) throws IOException {
        return new ObjectMapper()
                .readTree(contents.text("META-INF/spring-configuration-metadata.json"))
                .get("properties")
                .findValuesAsText("name");
    }

    private static List<String> resources(Contents contents) {
        return contents.files().keySet().stream()
                .filter(path -> !path.matches(".*\\.class|META-INF/(MANIFEST.MF|maven/.*)"))
                .toList();
    }

    private static List<String> imports(Contents contents, List<String> names) {
        return resources(contents).stream()
                .filter(path -> path.endsWith(".imports"))
                .flatMap(path ->
                        contents.text(path).lines().filter(names::contains).map(name -> name + " in " + path))
                .toList();
    }
}
