package io.github.snowflakeid.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.SnowflakeGenerator;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Checks on runs of IDs. */
public final class Ids {

    private Ids() {}

    public static long[] take(IdGenerator generator, int count) {
        return LongStream.generate(generator::nextId).limit(count).toArray();
    }

    public static long repeats(List<long[]> runs) {
        long[] all = runs.stream().flatMapToLong(Arrays::stream).sorted().toArray();
        return notRising(all);
    }

    public static long notRising(long[] ids) {
        return IntStream.range(1, ids.length).filter(i -> ids[i] <= ids[i - 1]).count();
    }

    public static void assertRisingAndDistinct(List<long[]> runs) {
        runs.forEach(run -> assertThat(notRising(run)).as("order violations").isZero());
        assertThat(repeats(runs)).as("repeats").isZero();
    }

    public static int workerOf(SnowflakeGenerator generator) {
        return generator.layout().decode(generator.nextId()).workerId();
    }
}
