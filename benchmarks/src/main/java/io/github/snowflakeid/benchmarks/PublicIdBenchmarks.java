package io.github.snowflakeid.benchmarks;

import io.github.snowflakeid.PublicIds;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.sqids.Sqids;

/** Public IDs beside Sqids with its defaults, over the same numbers of a Snowflake ID's size. */
@State(Scope.Thread)
@Fork(1)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class PublicIdBenchmarks {

    private static final int SAMPLES = 1_024;

    private final PublicIds ours = PublicIds.of(List.of(Base64.getEncoder().encodeToString(SecureRandom.getSeed(32))));
    private final Sqids sqids = Sqids.builder().build();
    private final long[] ids =
            new SplittableRandom(1).longs(SAMPLES, 1L << 60, 1L << 61).toArray();
    private final String[] ourTexts =
            Arrays.stream(ids).mapToObj(id -> ours.encode("ord", id)).toArray(String[]::new);
    private final String[] theirTexts =
            Arrays.stream(ids).mapToObj(id -> sqids.encode(List.of(id))).toArray(String[]::new);
    private int sample;

    private int next() {
        return sample++ & (SAMPLES - 1);
    }

    @Benchmark
    public String encode() {
        return ours.encode("ord", ids[next()]);
    }

    @Benchmark
    public long decode() {
        return ours.decode("ord", ourTexts[next()]);
    }

    @Benchmark
    public String sqidsEncode() {
        return sqids.encode(List.of(ids[next()]));
    }

    @Benchmark
    public List<Long> sqidsDecode() {
        return sqids.decode(theirTexts[next()]);
    }
}
