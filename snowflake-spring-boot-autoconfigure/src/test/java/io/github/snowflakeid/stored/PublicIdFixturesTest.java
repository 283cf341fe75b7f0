package io.github.snowflakeid.stored;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.testing.Release;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Public IDs that a release handed out. A line has a key, which is no secret, a prefix, an ID and its text. */
class PublicIdFixturesTest {

    private static final String FIXTURE = "public-ids.csv";

    /** Writes the lines of a fixture to the file that its argument names. */
    static final class Writer {
        public static void main(String[] arguments) throws IOException {
            List<String> lines = new ArrayList<>();
            for (String key : List.of("c2l4dGVlbiBieXRlIGtleQ==", "Hx4dHBsaGRgXFhUUExIREA8ODQwLCgkIBwYFBAMCAQA=")) {
                for (String prefix : List.of("inv", "c")) {
                    for (long id : new long[] {0, 2006515734410366976L, Long.MAX_VALUE}) {
                        String text = PublicIds.of(List.of(key)).encode(prefix, id);
                        lines.add(key + "," + prefix + "," + id + "," + text);
                    }
                }
            }
            Files.write(Path.of(arguments[0]), lines);
        }
    }

    @ParameterizedTest
    @MethodSource("io.github.snowflakeid.stored.Fixtures#releases")
    void todaysCodeReadsAndWritesTheSameTexts(Release release) throws IOException {
        assertThat(Fixtures.read(release, FIXTURE)).isNotEmpty().allSatisfy(line -> {
            String[] fields = line.split(",", -1);
            PublicIds publicIds = PublicIds.of(List.of(fields[0]));
            long id = Long.parseLong(fields[2]);
            assertThat(publicIds.decode(fields[1], fields[3])).isEqualTo(id);
            assertThat(publicIds.encode(fields[1], id)).isEqualTo(fields[3]);
        });
    }

    @Test
    @EnabledIfSystemProperty(named = Release.WRITE_FIXTURES, matches = "true")
    void writeFixture(@TempDir Path directory) throws IOException {
        Path lines = directory.resolve(FIXTURE);
        Release.runOnLatest(Writer.class, lines.toString());
        Fixtures.write(FIXTURE, Files.readAllLines(lines));
    }
}
