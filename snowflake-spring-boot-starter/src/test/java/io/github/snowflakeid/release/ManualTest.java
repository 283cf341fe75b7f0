package io.github.snowflakeid.release;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.testing.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ManualTest {
    private static final Path ROOT = Path.of("..");

    @Test
    void everyJavaExampleIsAWholeFileThatATestRuns() throws IOException {
        List<String> sources;
        try (Stream<Path> files = Files.walk(Path.of("src/it/recipes"))) {
            sources = files.filter(file -> file.toString().endsWith(".java"))
                    .map(ManualTest::read)
                    .toList();
        }
        assertThat(pages().stream().flatMap(page -> found("(?s)```java\n(.*?)```", read(page))))
                .isNotEmpty()
                .allMatch(example ->
                        example.startsWith("import") && sources.stream().anyMatch(source -> source.endsWith(example)));
    }

    @Test
    void everyLinkLeadsToAFileAndAHeading() throws IOException {
        for (Path page : pages()) {
            found("\\]\\((?!https)(.*?)\\)", read(page)).forEach(link -> {
                String[] parts = link.split("#", -1);
                Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
                assertThat(target).as("%s in %s", link, page).exists();
                if (parts.length > 1) {
                    assertThat(found("(?m)^#+ (.*)", read(target))
                                    .map(heading -> heading.toLowerCase(Locale.ROOT)
                                            .replaceAll("[^\\w -]", "")
                                            .replace(' ', '-')))
                            .as("%s in %s", link, page)
                            .contains(parts[1]);
                }
            });
        }
    }

    private static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
            return Stream.concat(
                            docs.filter(file -> file.toString().endsWith(".md")),
                            Stream.of(
                                            "README.md",
                                            "CHANGELOG.md",
                                            "CONTRIBUTING.md",
                                            "samples/orders/README.md",
                                            "samples/id-service/README.md")
                                    .map(ROOT::resolve))
                    .toList();
        }
    }

    private static Stream<String> found(String pattern, String text) {
        return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1));
    }

    private static String read(Path file) {
        return Machine.unchecked(() -> Files.readString(file));
    }
}
