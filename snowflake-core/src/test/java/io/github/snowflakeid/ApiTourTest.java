package io.github.snowflakeid;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.StringUtils;

/** Runs the snippets of docs/api.md, which must stand here word for word. */
class ApiTourTest {

    private static final Path PAGE = Path.of("../docs/api.md");

    @Test
    void everySnippetOfThePageIsInThisTest() throws IOException {
        String source =
                Files.readString(Path.of("src/test/java", getClass().getName().replace('.', '/') + ".java"));
        List<String> snippets = Pattern.compile("(?s)```java(.*?)```")
                .matcher(Files.readString(PAGE))
                .results()
                .map(snippet -> StringUtils.trimAllWhitespace(snippet.group(1)))
                .toList();

        assertThat(snippets).isNotEmpty().allMatch(StringUtils.trimAllWhitespace(source)::contains);
    }

    @Test
    void aGeneratorIssuesUntilItIsClosed(@TempDir Path directory) {
        SnowflakeGenerator ids = SnowflakeGenerator.builder()
                .workerId(7)
                .stateDirectory(directory)
                .build();
        try (ids) {
            long id = ids.nextId();
            long[] batch = ids.nextIds(1_000);

            assertThat(batch).hasSize(1_000).isSorted().doesNotHaveDuplicates();
            assertThat(batch[0]).isGreaterThan(id);
            assertThat(ids.layout().decode(id).workerId()).isEqualTo(7);
            assertThat(order(ids)).matches("Order \\d+");
            assertThat(ids.status().refusal()).isEmpty();
        }
        assertThat(order(ids)).startsWith("Try again later.").contains("closed");
        assertThat(ids.status().refusal()).isPresent();
    }

    private static String order(IdGenerator ids) {
        try {
            return "Order " + ids.nextId();
        } catch (IdGenerationException refused) {
            return "Try again later. " + refused.getMessage();
        }
    }

    @Test
    void theTextFormsAreThoseInTheTable() throws IOException {
        long id = 2006515713438674986L;

        String decimal = IdFormat.DECIMAL.format(id);
        String base32 = IdFormat.BASE32.format(id);
        String base62 = IdFormat.BASE62.format(id);
        long parsed = IdFormat.BASE62.parse(base62);

        assertThat(parsed).isEqualTo(id);
        assertThat(Files.readString(PAGE))
                .contains(
                        "`DECIMAL` | `" + decimal + "`", "`BASE32` | `" + base32 + "`", "`BASE62` | `" + base62 + "`");
    }

    @Test
    void anIdDecodesAndLiesInTheRangeOfItsDay() {
        IdLayout layout = IdLayout.TWITTER;
        IdParts parts = layout.decode(2006515713438674986L);
        Instant made = parts.timestamp(); // 2026-01-01T00:00:00Z
        int worker = parts.workerId(); // 7
        int sequence = parts.sequence(); // 42

        long first = layout.minIdAt(Instant.parse("2026-01-01T00:00:00Z"));
        long last = layout.maxIdAt(Instant.parse("2026-01-01T23:59:59.999Z"));

        assertThat(made).isEqualTo("2026-01-01T00:00:00Z");
        assertThat(worker).isEqualTo(7);
        assertThat(sequence).isEqualTo(42);
        assertThat(2006515713438674986L).isBetween(first, last);
        assertThat(last + 1).isEqualTo(layout.minIdAt(Instant.parse("2026-01-02T00:00:00Z")));
    }
}
