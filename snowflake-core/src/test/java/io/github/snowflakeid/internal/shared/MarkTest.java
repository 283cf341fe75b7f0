package io.github.snowflakeid.internal.shared;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.internal.Chance;
import io.github.snowflakeid.testing.Texts;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.Test;

class MarkTest {

    private final Random random = new Random(20261225);

    @Test
    void aSharedMarkRoundTripsAndNothingElseIsRead() {
        for (int i = 0; i < 10_000; i++) {
            Mark mark = new Mark(
                    random.nextLong(1L << 50),
                    HexFormat.of().toHexDigits(random.nextLong()).repeat(2),
                    random.nextBoolean());
            String damaged = Texts.mutate(random, mark.text());
            Mark read = Mark.parse(damaged);

            assertThat(Mark.parse(mark.text())).isEqualTo(mark);
            assertThat(read == null || read.text().equals(damaged)).as(damaged).isTrue();
        }
        assertThat(Mark.parse(new Mark(Long.MAX_VALUE, Chance.token(), false).text()))
                .isNull();
        assertThat(Texts.huge("snowflake-mark/1 until="))
                .allMatch(text -> Mark.parse(text) == null && !Mark.isNewer(text));
    }
}
