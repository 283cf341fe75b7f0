package io.github.snowflakeid.worker;

import com.sun.management.ThreadMXBean;
import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.testing.Etcd;
import io.github.snowflakeid.testing.FullPool;
import io.github.snowflakeid.testing.KubernetesServer;
import io.github.snowflakeid.testing.MongoServer;
import io.github.snowflakeid.testing.PostgresServer;
import io.github.snowflakeid.testing.RedisServer;
import io.github.snowflakeid.testing.StoreServer;
import io.github.snowflakeid.testing.ZooKeeperServer;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.IntStream;

/** One store's row of the evidence page. It is no test: {@code scripts/benchmark stores} runs it. */
final class StoreBenchmark {

    private static final int ROUNDS = 9;
    private static final int CALLS = 2_000_000;

    private record Claim(double millis, double megabytes) {}

    private StoreBenchmark() {}

    public static void main(String[] args) {
        if (args[0].equals("etcd")) {
            try (Etcd etcd = Etcd.cluster(1);
                    MarkStore store = etcd.store()) {
                printRow(args[0], store);
            }
        } else {
            try (StoreServer server = start(args[0]);
                    MarkStore store = StoreServer.open(server.opener().getName(), server.address(server.port()))) {
                printRow(args[0], store);
            }
        }
        // A client's threads may outlive its store.
        System.exit(0);
    }

    private static StoreServer start(String name) {
        return switch (name) {
            case "PostgreSQL" -> new PostgresServer();
            case "Redis" -> new RedisServer();
            case "MongoDB" -> new MongoServer();
            case "ZooKeeper" -> new ZooKeeperServer();
            case "Kubernetes" -> new KubernetesServer();
            default -> throw new IllegalArgumentException("No store is called " + name);
        };
    }

    private static void printRow(String name, MarkStore store) {
        double speed = speedBesideStatic(store);
        FullPool.hold(store, 1, 1_024);
        claim(store, 1_024, 15);
        Claim small = claim(store, 1_024, 7);
        FullPool.hold(store, 1_024, 10_240);
        Claim large = claim(store, 10_240, 3);
        System.out.printf(
                Locale.ROOT,
                "ROW\t%s\t%.2f\t%,.0f\t%,.0f\t%.1f\t%.1f%n",
                name,
                speed,
                small.millis(),
                large.millis(),
                small.megabytes(),
                large.megabytes());
    }

    private static double speedBesideStatic(MarkStore store) {
        IdLayout wide = IdLayout.builder().workerBits(2).sequenceBits(20).build();
        try (SnowflakeGenerator shared = builder(store, wide).namespace("speed").build();
                SnowflakeGenerator local = SnowflakeGenerator.builder()
                        .layout(wide)
                        .workerId(1)
                        .namespace("static")
                        .stateDirectory(Path.of(System.getProperty("bench.work"), "marks"))
                        .build()) {
            return median(IntStream.range(0, 2 * ROUNDS)
                    .mapToDouble(round -> nanosFor(local) / nanosFor(shared))
                    .toArray());
        }
    }

    private static double nanosFor(IdGenerator ids) {
        long start = System.nanoTime();
        for (int i = 0; i < CALLS; i++) {
            ids.nextId();
        }
        return (double) (System.nanoTime() - start);
    }

    /** The median cost of claiming the one free worker ID. */
    private static Claim claim(MarkStore store, int pool, int times) {
        SnowflakeGenerator.Builder builder = builder(
                        store, IdLayout.builder().workerBits(14).sequenceBits(8).build())
                .namespace(FullPool.NAMESPACE)
                .maxWorkerId(pool - 1);
        double[] millis = new double[times];
        double[] megabytes = new double[times];
        for (int i = 0; i < times; i++) {
            ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
            long bytes = allocatedBytes(threads);
            long start = System.nanoTime();
            SnowflakeGenerator generator = builder.build();
            millis[i] = (System.nanoTime() - start) / 1e6;
            megabytes[i] = (allocatedBytes(threads) - bytes) / 1e6;
            generator.close();
        }
        return new Claim(median(millis), median(megabytes));
    }

    private static SnowflakeGenerator.Builder builder(MarkStore store, IdLayout layout) {
        return SnowflakeGenerator.builder()
                .strategy(store)
                .layout(layout)
                .reclaimWhenEmpty(false)
                .acquireTimeout(Duration.ofMinutes(1));
    }

    private static long allocatedBytes(ThreadMXBean threads) {
        return Arrays.stream(threads.getThreadAllocatedBytes(threads.getAllThreadIds()))
                .filter(bytes -> bytes > 0)
                .sum();
    }

    private static double median(double[] samples) {
        Arrays.sort(samples);
        return samples[samples.length / 2];
    }
}
