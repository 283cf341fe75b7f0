package io.github.snowflakeid.benchmarks;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Compares pieces of work by letting them take short turns, so that a slow spell of the machine falls on all. */
final class Turns {

    private static final int ROUNDS = 60;
    private static final int WARM_UP = 15;
    private static final long TURN_NANOS = 100_000_000;

    private Turns() {}

    /** The median of each one's calls a second, from this many threads. */
    static double[] rates(int threads, Runnable... works) {
        double[][] rates = new double[works.length][ROUNDS];
        for (int round = -WARM_UP; round < ROUNDS; round++) {
            for (int i = 0; i < works.length; i++) {
                rates[i][Math.max(0, round)] = rate(threads, works[i]);
            }
        }
        return Stream.of(rates)
                .mapToDouble(samples -> Table.percentile(samples, 50))
                .toArray();
    }

    private static double rate(int threads, Runnable work) {
        long start = System.nanoTime();
        LongAdder calls = new LongAdder();
        together(threads, thread -> {
            while (System.nanoTime() - start < TURN_NANOS) {
                work.run();
                calls.increment();
            }
        });
        return calls.sum() * 1e9 / (System.nanoTime() - start);
    }

    static void together(int threads, IntConsumer work) {
        IntStream.range(0, threads)
                .mapToObj(thread -> CompletableFuture.runAsync(
                                () -> work.accept(thread), task -> new Thread(task).start())
                        .orTimeout(15, TimeUnit.MINUTES))
                .toList()
                .forEach(CompletableFuture::join);
    }
}
