package io.github.snowflakeid.benchmarks;

import io.github.snowflakeid.IdGenerator;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.annotations.Warmup;

/** The JMH benchmarks. Each generator runs in JVMs of its own. */
@Fork(
        value = 1,
        jvmArgsAppend = {"-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch"})
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 4, time = 1)
public class IdBenchmarks {

    static final int MILLION = 1_000_000;

    @State(Scope.Benchmark)
    public static class Running {

        @Param(Subject.OURS)
        public String generator = Subject.OURS;

        @Param("12")
        public int sequenceBits;

        Subject subject = Subject.floor();

        @Setup
        public void open() {
            subject = Subject.named(generator, sequenceBits);
        }

        @TearDown(Level.Iteration)
        public void noteLead() {
            Extras.lastLead = subject.leadMillis();
        }

        @TearDown
        public void close() {
            subject.close();
        }
    }

    /** Long enough for 250 ms of borrowed time to pass. */
    @State(Scope.Benchmark)
    public static class Rested {

        @Setup(Level.Iteration)
        public void rest() throws InterruptedException {
            Thread.sleep(300);
        }
    }

    /** JMH's own threads would report the mean of their times, which flatters whoever runs them one after another. */
    @State(Scope.Benchmark)
    public static class Eight {

        final ExecutorService threads = Executors.newFixedThreadPool(8);

        @TearDown
        public void stop() {
            threads.shutdownNow();
        }
    }

    @Benchmark
    @BenchmarkMode(Mode.SingleShotTime)
    @OutputTimeUnit(TimeUnit.MILLISECONDS)
    @Warmup(iterations = 5)
    @Measurement(iterations = 15)
    public long eightBursts(Running running, Eight eight) throws InterruptedException, ExecutionException {
        Callable<Long> burst = () -> sum(running.subject.ids(), MILLION / 4);
        long sum = 0;
        for (Future<Long> part : eight.threads.invokeAll(Collections.nCopies(8, burst), 1, TimeUnit.MINUTES)) {
            sum += part.get();
        }
        return sum;
    }

    @Benchmark
    @BenchmarkMode(Mode.SingleShotTime)
    @OutputTimeUnit(TimeUnit.MILLISECONDS)
    @Warmup(iterations = 5)
    @Measurement(iterations = 10)
    public long burst(Running running, Rested rested) {
        return sum(running.subject.ids(), MILLION);
    }

    private static long sum(IdGenerator ids, int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += ids.nextId();
        }
        return sum;
    }

    @Benchmark
    @BenchmarkMode(Mode.SingleShotTime)
    @OutputTimeUnit(TimeUnit.MILLISECONDS)
    @Warmup(iterations = 20)
    @Measurement(iterations = 10)
    public long[] batch(Running running, Rested rested) {
        return running.subject.ids().nextIds(MILLION);
    }

    /** What a batch costs with no generator in it. */
    @Benchmark
    @BenchmarkMode(Mode.SingleShotTime)
    @OutputTimeUnit(TimeUnit.MILLISECONDS)
    @Warmup(iterations = 20)
    @Measurement(iterations = 10)
    public long[] fillArray(Running running, Rested rested) {
        long[] ids = new long[MILLION];
        for (int i = 0; i < ids.length; i++) {
            ids[i] = i;
        }
        return ids;
    }

    @Benchmark
    @OutputTimeUnit(TimeUnit.MICROSECONDS)
    public long oneThread(Running running) {
        return running.subject.ids().nextId();
    }

    @Benchmark
    @OutputTimeUnit(TimeUnit.MICROSECONDS)
    @Threads(8)
    public long eightThreads(Running running) {
        return running.subject.ids().nextId();
    }
}
