package io.github.snowflakeid.internal.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.snowflakeid.internal.Formats;
import io.github.snowflakeid.testing.Texts;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;

class MarkFileTest {

    private final Random random = new Random(20261225);

    @Test
    void aDamagedMarkFileNeverGivesAnotherMark() {
        Path file = Path.of("mark");
        for (int i = 0; i < 10_000; i++) {
            long mark = random.nextLong(1L << 50);
            String damaged = Texts.mutate(random, MarkFile.format(mark));

            assertThat(MarkFile.parse(MarkFile.format(mark), file)).isEqualTo(mark);
            if (Formats.isNewer(damaged, Formats.MARK)) {
                Texts.assertClearRefusal(catchThrowable(() -> MarkFile.parse(damaged, file)));
            } else {
                assertThat(MarkFile.parse(damaged, file)).isIn(mark, MarkFile.NO_HISTORY);
            }
        }
        assertThat(Texts.huge("snowflake-mark/1 ")).allMatch(text -> MarkFile.parse(text, file) == MarkFile.NO_HISTORY);
    }
}
