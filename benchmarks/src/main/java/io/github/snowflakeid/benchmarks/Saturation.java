package io.github.snowflakeid.benchmarks;

import io.github.snowflakeid.IdGenerator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAccumulator;
import org.springframework.core.task.SimpleAsyncTaskExecutor;

/** Many threads that all ask for more IDs than the layout has: what that costs, and how evenly they are served. */
final class Saturation {

    private static final int ROUNDS = 3;

    private record Case(String generator, int threads, boolean virtual) {}

    private static final List<Case> CASES = List.of(
            new Case(Subject.OURS, 200, false),
            new Case(Subject.COSID, 200, false),
            new Case(Subject.SONYFLAKE, 200, false),
            new Case(Subject.OURS, 10_000, true),
            new Case(Subject.COSID, 10_000, true),
            new Case(Subject.JAVASCRIPT, 100_000, true));

    private final double[] counts;
    private final LongAccumulator slowestNanos = new LongAccumulator(Math::max, 0);
    private double seconds;
    private double cores;
    private volatile boolean running = true;

    private Saturation(int threads) {
        counts = new double[threads];
    }

    static Table table() throws IOException, InterruptedException {
        String java25 = System.getenv("JAVA_25_HOME");
        if (java25 == null || java25.isEmpty()) {
            throw new IOException("Virtual threads need a newer Java. Set JAVA_25_HOME.");
        }
        Map<Case, List<List<String>>> runs = new LinkedHashMap<>();
        for (int round = 1; round <= ROUNDS; round++) {
            for (Case row : CASES) {
                List<String> figures = (row.virtual() ? new Jvm(java25, List.of()) : Jvm.CURRENT)
                        .lastLine(
                                Jvm.CLASS_PATH,
                                Saturation.class.getName(),
                                row.generator(),
                                "" + row.threads(),
                                "" + row.virtual());
                System.err.println("Ran saturation, round " + round + ": " + row + " " + figures);
                runs.computeIfAbsent(row, key -> new ArrayList<>()).add(figures);
            }
        }
        Table table = new Table(
                "Generator",
                "Threads",
                "IDs a second",
                "Cores busy",
                "Slowest call, ms",
                "Unluckiest thread's IDs ÷ the median's");
        runs.forEach((row, figures) -> table.row(
                row.generator(),
                Table.format("%,d%s", row.threads(), row.virtual() ? " virtual" : ""),
                Table.format("%,.0f", Table.percentile(column(figures, 0), 50)),
                Table.format("%.2f", Table.percentile(column(figures, 1), 50)),
                Table.format("%,.0f", Table.percentile(column(figures, 2), 100)),
                Table.format("%.2f", Table.percentile(column(figures, 3), 0))));
        return table;
    }

    private static double[] column(List<List<String>> rows, int index) {
        return rows.stream()
                .mapToDouble(row -> Double.parseDouble(row.get(index)))
                .toArray();
    }

    public static void main(String[] args) throws InterruptedException {
        Case row = new Case(args[0], Integer.parseInt(args[1]), Boolean.parseBoolean(args[2]));
        Saturation plain;
        Saturation timed;
        try (Subject subject = Subject.named(row.generator(), 12)) {
            run(subject.ids(), row, false, 3);
            // Timing a call costs about as much as the call, so the CPU is measured in a run without it.
            plain = run(subject.ids(), row, false, 3);
            timed = run(subject.ids(), row, true, row.threads() > 10_000 ? 15 : 6);
        }
        System.out.println(Table.format(
                "%f %f %f %f",
                Arrays.stream(plain.counts).sum() / plain.seconds,
                plain.cores,
                timed.slowestNanos.get() / 1e6,
                Table.percentile(timed.counts, 0) / Math.max(1, Table.percentile(timed.counts, 50))));
    }

    private static Saturation run(IdGenerator ids, Case row, boolean timed, int seconds) throws InterruptedException {
        Saturation run = new Saturation(row.threads());
        CountDownLatch go = new CountDownLatch(1);
        CountDownLatch done = new CountDownLatch(row.threads());
        try (SimpleAsyncTaskExecutor threads = new SimpleAsyncTaskExecutor()) {
            threads.setVirtualThreads(row.virtual());
            threads.setDaemon(true);
            for (int i = 0; i < row.threads(); i++) {
                int thread = i;
                threads.execute(() -> {
                    await(go);
                    run.counts[thread] = (double) (timed ? run.timeCalls(ids) : run.countCalls(ids));
                    done.countDown();
                });
            }
            long start = System.nanoTime();
            go.countDown();
            Thread.sleep(1_000);
            long steadyStart = System.nanoTime();
            long cpu = Extras.cpuNanos();
            Thread.sleep((seconds - 1) * 1_000L);
            run.cores = (double) (Extras.cpuNanos() - cpu) / (System.nanoTime() - steadyStart);
            run.running = false;
            run.seconds = (System.nanoTime() - start) / 1e9;
            await(done);
        }
        return run;
    }

    private long countCalls(IdGenerator ids) {
        long count = 0;
        for (; running; count++) {
            ids.nextId();
        }
        return count;
    }

    private long timeCalls(IdGenerator ids) {
        long count = 0;
        long slowest = 0;
        for (long before = System.nanoTime(); running; count++) {
            ids.nextId();
            long after = System.nanoTime();
            slowest = Math.max(slowest, after - before);
            before = after;
        }
        slowestNanos.accumulate(slowest);
        return count;
    }

    private static void await(CountDownLatch latch) {
        try {
            if (!latch.await(1, TimeUnit.MINUTES)) {
                throw new IllegalStateException("A thread was refused or is stuck. See the output above.");
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
