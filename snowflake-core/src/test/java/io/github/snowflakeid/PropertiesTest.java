package io.github.snowflakeid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.snowflakeid.internal.issue.Cursor;
import io.github.snowflakeid.internal.issue.Issuer;
import io.github.snowflakeid.internal.issue.Settings;
import io.github.snowflakeid.internal.local.MemoryWindows;
import io.github.snowflakeid.testing.ScriptedClock;
import io.github.snowflakeid.testing.ScriptedPlatform;
import io.github.snowflakeid.testing.Texts;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PropertiesTest {

    private final Random random = new Random(20261225);

    @Test
    void anyLayoutDecodesWhatItIssuesAndBracketsItByTime() {
        for (int i = 0; i < 2_000; i++) {
            int datacenterBits = random.nextInt(8);
            int workerBits = random.nextInt(16);
            int sequenceBits = 1 + random.nextInt(14);
            long tick = 1L + random.nextInt(random.nextBoolean() ? 2 : 5_000);
            int timestampBits = Math.min(46, 63 - datacenterBits - workerBits - sequenceBits);
            IdLayout layout = (random.nextBoolean() ? IdLayout.TWITTER : IdLayout.SONYFLAKE)
                    .toBuilder()
                            .epoch(Instant.ofEpochMilli(random.nextLong(1L << 41)))
                            .tick(Duration.ofMillis(tick))
                            .timestampBits(timestampBits)
                            .datacenterBits(datacenterBits)
                            .workerBits(workerBits)
                            .sequenceBits(sequenceBits)
                            .build();
            long ticks = random.nextLong((1L << timestampBits) - 1);
            ScriptedClock clock = new ScriptedClock();
            clock.set(layout.epoch().toEpochMilli() + ticks * tick + random.nextLong(tick));
            int datacenter = random.nextInt(1 << datacenterBits);
            int worker = random.nextInt(1 << workerBits);
            Settings settings = SnowflakeGenerator.builder()
                    .layout(layout)
                    .clock(clock)
                    .maxBorrow(Duration.ZERO)
                    .randomSequenceStart(false)
                    .settings(new ScriptedPlatform());

            Cursor cursor = new Cursor(layout.bits());
            long[] ids = new Issuer(
                            settings,
                            cursor,
                            MemoryWindows.unshared(settings, datacenter << workerBits | worker, cursor))
                    .nextIds(2);

            assertThat(layout.decode(ids[1]))
                    .isEqualTo(new IdParts(layout.epoch().plusMillis(ticks * tick), datacenter, worker, 1));
            assertThat(ids[0]).isBetween(layout.minIdAt(clock.instant()), layout.maxIdAt(clock.instant()));
            assertThat(layout.maxIdAt(clock.instant()) + 1)
                    .isEqualTo(layout.minIdAt(clock.instant().plusMillis(tick)));
        }
    }

    @ParameterizedTest
    @EnumSource
    void formatsRoundTripAndTheFixedWidthOnesKeepOrder(IdFormat format) {
        for (int i = 0; i < 20_000; i++) {
            long a = i == 0 ? Long.MAX_VALUE : random.nextLong() >>> (1 + random.nextInt(63));
            long b = i == 0 ? 0 : random.nextLong() >>> (1 + random.nextInt(63));
            assertThat(format.parse(format.format(a))).isEqualTo(a);
            if (format != IdFormat.DECIMAL) {
                assertThat(Integer.signum(format.format(a).compareTo(format.format(b))))
                        .isEqualTo(Long.compare(a, b));
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void damagedIdTextIsReadExactlyOrRefused(IdFormat format) {
        for (int i = 0; i < 10_000; i++) {
            String text = Texts.mutate(random, format.format(random.nextLong() >>> 1));
            Throwable refusal = catchThrowable(() -> format.parse(text));
            if (refusal != null) {
                Texts.assertClearRefusal(refusal);
            } else {
                assertThat(format.format(format.parse(text)))
                        .isEqualTo(
                                switch (format) {
                                    case DECIMAL -> new BigInteger(text).toString();
                                    case BASE32 ->
                                        text.toUpperCase(Locale.ROOT)
                                                .replaceAll("[IL]", "1")
                                                .replace('O', '0')
                                                .replace("-", "");
                                    case BASE62 -> text;
                                });
            }
        }
        Texts.huge("").forEach(text -> Texts.assertClearRefusal(catchThrowable(() -> format.parse(text))));
    }
}
