package io.github.snowflakeid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class IdLayoutTest {

    @Test
    void publishedIdsDecode() {
        IdLayout baidu = IdLayout.builder()
                .epoch(Instant.ofEpochMilli(1474300800000L))
                .tick(Duration.ofSeconds(1))
                .timestampBits(29)
                .workerBits(21)
                .sequenceBits(13)
                .build();

        assertThat(IdLayout.TWITTER.decode(1541815603606036480L))
                .isEqualTo(parts("2022-06-28T16:07:40.105Z", 0, 378, 0));
        assertThat(IdLayout.DISCORD.decode(175928847299117063L)).isEqualTo(parts("2016-04-30T11:18:25.796Z", 1, 0, 7));
        assertThat(IdLayout.INSTAGRAM.decode(2384288897814875714L))
                .isEqualTo(parts("2020-08-26T13:43:27.313Z", 0, 2675, 578));
        assertThat(IdLayout.SONYFLAKE.decode(133591991580950539L))
                .isEqualTo(parts("2017-03-10T14:37:12.030Z", 0, 11, 5));
        assertThat(baidu.decode(180363646902239241L)).isEqualTo(parts("2017-01-19T04:15:46Z", 0, 4, 9));
    }

    @Test
    void presetsEndWhenTheirBitsRunOut() {
        assertThat(IdLayout.TWITTER.exhaustedAt()).isEqualTo(Instant.ofEpochMilli(1288834974657L + (1L << 41)));
        assertThat(IdLayout.INSTAGRAM.exhaustedAt().toString()).startsWith("2046-");
        assertThat(IdLayout.JAVASCRIPT.maxIdAt(IdLayout.JAVASCRIPT.exhaustedAt().minusMillis(1)))
                .isEqualTo((1L << 53) - 1);
    }

    @Test
    void toBuilderKeepsTheFieldOrder() {
        assertThat(IdLayout.SONYFLAKE.toBuilder().build())
                .isEqualTo(IdLayout.SONYFLAKE)
                .hasSameHashCodeAs(IdLayout.SONYFLAKE);
        assertThat(IdLayout.SONYFLAKE.toBuilder()
                        .workerBits(4)
                        .build()
                        .decode(0x35)
                        .workerId())
                .isEqualTo(5);
    }

    @Test
    void datacenterAndWorkerBitsShareOneSignature() {
        IdLayout split = IdLayout.builder().datacenterBits(5).workerBits(5).build();
        assertThat(split).isNotEqualTo(IdLayout.TWITTER);
        assertThat(split.bits().signature()).isEqualTo(IdLayout.TWITTER.bits().signature());
    }

    @Test
    void badLayoutsNameTheirProperty() {
        Map<String, IdLayout.Builder> bad = Map.of(
                "add up to 64 bits", IdLayout.builder().sequenceBits(13),
                "snowflake.layout.worker-bits", IdLayout.builder().workerBits(-1),
                "snowflake.layout.sequence-bits", IdLayout.builder().sequenceBits(0),
                "snowflake.layout.timestamp-bits", IdLayout.builder().timestampBits(Integer.MAX_VALUE),
                "snowflake.layout.tick", IdLayout.builder().tick(Duration.ZERO),
                "whole milliseconds", IdLayout.builder().tick(Duration.ofNanos(1_500_000)),
                "snowflake.layout.epoch", IdLayout.builder().epoch(Instant.MAX));
        bad.forEach((text, builder) ->
                assertThatIllegalArgumentException().isThrownBy(builder::build).withMessageContaining(text));
    }

    @Test
    void valuesOutsideTheLayoutAreRefused() {
        IdLayout layout = IdLayout.JAVASCRIPT;
        assertThatIllegalArgumentException().isThrownBy(() -> layout.decode(-1));
        assertThatIllegalArgumentException().isThrownBy(() -> layout.decode(1L << 53));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> layout.minIdAt(layout.epoch().minusNanos(1)));
        assertThatIllegalArgumentException().isThrownBy(() -> layout.maxIdAt(layout.exhaustedAt()));
    }

    private static IdParts parts(String time, int datacenter, int worker, int sequence) {
        return new IdParts(Instant.parse(time), datacenter, worker, sequence);
    }

    @Test
    void encodeIsTheInverseOfDecode() {
        Random random = new Random(12);
        for (IdLayout layout : List.of(IdLayout.TWITTER, IdLayout.DISCORD, IdLayout.SONYFLAKE, IdLayout.JAVASCRIPT)) {
            long highest = layout.maxIdAt(layout.exhaustedAt().minusNanos(1));
            LongStream.concat(LongStream.of(0, highest), random.longs(2_000, 0, highest))
                    .forEach(id -> assertThat(layout.encode(layout.decode(id))).isEqualTo(id));
        }
    }

    @Test
    void encodeRefusesWhatDoesNotFit() {
        IdLayout layout = IdLayout.DISCORD;
        Instant epoch = layout.epoch();
        Map.of(
                        new IdParts(epoch.minusNanos(1), 0, 0, 0), "outside the layout",
                        new IdParts(layout.exhaustedAt(), 0, 0, 0), "outside the layout",
                        new IdParts(Instant.MAX, 0, 0, 0), "outside the layout",
                        new IdParts(epoch, 32, 0, 0), "datacenter ID 32",
                        new IdParts(epoch, 0, 32, 0), "worker ID 32",
                        new IdParts(epoch, 0, -1, 0), "worker ID -1",
                        new IdParts(epoch, 0, 0, 4_096), "sequence 4096")
                .forEach((parts, message) -> assertThatIllegalArgumentException()
                        .isThrownBy(() -> layout.encode(parts))
                        .withMessageContaining(message));
    }

    @Test
    void aUsersDateIsClampedToTheLayout() {
        Instant inside = Instant.parse("2026-01-01T00:00:00Z");
        assertThat(IdLayout.TWITTER.clampedMinIdAt(Instant.MIN)).isZero();
        assertThat(IdLayout.TWITTER.clampedMaxIdAt(Instant.parse("2099-12-31T00:00:00Z")))
                .isEqualTo(Long.MAX_VALUE);
        assertThat(IdLayout.JAVASCRIPT.clampedMaxIdAt(Instant.MAX)).isEqualTo((1L << 53) - 1);
        assertThat(IdLayout.SONYFLAKE.clampedMinIdAt(inside)).isEqualTo(IdLayout.SONYFLAKE.minIdAt(inside));
    }
}
