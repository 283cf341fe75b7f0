package io.github.snowflakeid.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.snowflakeid.IdGenerationException;
import io.github.snowflakeid.SnowflakeGenerator;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** Generators in this JVM that each issue about 2,000 IDs a second, for ten minutes at most, and a record of them all. */
public final class Fleet implements AutoCloseable {

    private final Supplier<SnowflakeGenerator.Builder> builder;
    private final Map<SnowflakeGenerator, LongStream.Builder> issued = new ConcurrentHashMap<>();
    private final List<SnowflakeGenerator> running = new CopyOnWriteArrayList<>();
    private final Thread driver = new Thread(this::issue, "fleet");
    private final AtomicLong rounds = new AtomicLong();
    private final AtomicLong refusals = new AtomicLong();
    private volatile boolean stopping;

    public record Result(long duplicates, long sharedTicks, long refusals, long workerChanges) {
        public static final Result CLEAN = new Result(0, 0, 0, 0);
    }

    public Fleet(Supplier<SnowflakeGenerator.Builder> builder) {
        this.builder = builder;
        driver.setDaemon(true);
        driver.start();
    }

    /** Starts instances at the same moment, and returns them once all are issuing. */
    public List<SnowflakeGenerator> add(int count) {
        List<SnowflakeGenerator> added = Machine.together(count, i -> {
            SnowflakeGenerator generator = builder.get().build();
            issued.put(generator, LongStream.builder());
            running.add(generator);
            return generator;
        });
        awaitRounds(2);
        return added;
    }

    public void stop(List<SnowflakeGenerator> generators) {
        running.removeAll(generators);
        awaitRounds(2);
        generators.forEach(SnowflakeGenerator::close);
    }

    public void awaitRounds(int count) {
        long goal = rounds.get() + count;
        await().atMost(Duration.ofMinutes(2)).pollInterval(Duration.ofMillis(5)).until(() -> rounds.get() >= goal);
    }

    private void issue() {
        for (long start = System.nanoTime(); !stopping && System.nanoTime() - start < TimeUnit.MINUTES.toNanos(10); ) {
            for (SnowflakeGenerator generator : running) {
                try {
                    Arrays.stream(generator.nextIds(2)).forEach(issued.get(generator));
                } catch (IdGenerationException e) {
                    refusals.incrementAndGet();
                }
            }
            rounds.incrementAndGet();
            LockSupport.parkNanos(1_000_000);
        }
    }

    /** Stops issuing and merges the records. The layout must have 12 sequence bits. */
    public Result finish(String title) {
        stopping = true;
        await().atMost(Duration.ofMinutes(2)).until(() -> !driver.isAlive());
        List<long[]> runs =
                issued.values().stream().map(ids -> ids.build().toArray()).toList();
        List<long[]> ticks = runs.stream()
                .map(run -> Arrays.stream(run).map(id -> id >> 12).distinct().toArray())
                .toList();
        Result result = new Result(
                Ids.repeats(runs),
                Ids.repeats(ticks),
                refusals.get(),
                issued.keySet().stream()
                        .mapToLong(each -> each.status().workerChanges())
                        .sum());
        System.out.println("FIGURE " + title + ": "
                + runs.stream().mapToLong(run -> run.length).sum() + " IDs, " + result);
        assertThat(runs).allMatch(run -> run.length > 0 && Ids.notRising(run) == 0);
        return result;
    }

    @Override
    public void close() {
        stopping = true;
        issued.keySet().parallelStream().forEach(SnowflakeGenerator::close);
    }
}
