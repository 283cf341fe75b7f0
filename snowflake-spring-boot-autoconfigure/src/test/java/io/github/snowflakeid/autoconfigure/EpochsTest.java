package io.github.snowflakeid.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.snowflakeid.autoconfigure.internal.settings.Epochs;
import io.github.snowflakeid.testing.Texts;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EpochsTest {

    private final Random random = new Random(20261225);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2024-01-01",
                "1704067200000",
                "1_704_067_200_000L",
                " 1704067200000l ",
                "2024-01-01T00:00:00Z",
                "2024-01-01t00:00z",
                "2024-01-01T08:00:00.000+08:00",
                "2023-12-31 19:00:00-05:00"
            })
    void everyFormMeansTheSameInstantInEveryTimeZone(String typed) {
        TimeZone original = TimeZone.getDefault();
        try {
            for (String zone : List.of("Asia/Shanghai", "America/New_York")) {
                TimeZone.setDefault(TimeZone.getTimeZone(zone));
                assertThat(Epochs.parse(typed)).isEqualTo(Instant.ofEpochMilli(1704067200000L));
            }
        } finally {
            TimeZone.setDefault(original);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "1704067200, looks like seconds",
        "2024-01-01T00:00:00, needs an offset",
        "01/02/2024, ambiguous",
        "2024-02-30, not a time"
    })
    void aGuessIsRefused(String typed, String reason) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Epochs.parse(typed))
                .withMessageContainingAll("snowflake.layout.epoch", reason);
    }

    @Test
    void instantsRoundTripAndDamagedOnesAreReadOrRefusedClearly() {
        for (int i = 0; i < 3_000; i++) {
            Instant epoch = Instant.ofEpochMilli(random.nextLong(100_000_000_000L, 4_000_000_000_000L));
            ZoneOffset offset = ZoneOffset.ofTotalSeconds(900 * random.nextInt(-48, 56));
            for (String text : List.of(
                    "" + epoch.toEpochMilli(),
                    epoch.toString(),
                    epoch.atOffset(offset).toString())) {
                assertThat(Epochs.parse(text)).isEqualTo(epoch);
                Optional.ofNullable(catchThrowable(() -> Epochs.parse(Texts.mutate(random, text))))
                        .ifPresent(Texts::assertClearRefusal);
            }
        }
        Texts.huge("2024-01-01T").forEach(text -> Texts.assertClearRefusal(catchThrowable(() -> Epochs.parse(text))));
    }
}
