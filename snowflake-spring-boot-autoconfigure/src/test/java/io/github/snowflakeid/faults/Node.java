package io.github.snowflakeid.faults;

import io.github.snowflakeid.GeneratorStatus;
import io.github.snowflakeid.IdGenerationException;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.testing.Database;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.StoreServer;
import io.github.snowflakeid.worker.etcd.EtcdStoreBuilder;
import io.github.snowflakeid.worker.jdbc.JdbcMarkStore;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * The process under test. Two threads issue IDs, one of them always interrupted, and write each to a mapped file, which
 * outlives {@code kill -9}. It ends when its input closes, or after an hour. It also runs on the latest release, so it
 * may use newer API only behind an option that the rolling upgrade does not give.
 */
public final class Node {

    /** Offsets of the numbers that it shares with the test. */
    static final int ISSUED = 0;

    static final int REFUSED = 8;
    static final int BROKEN_PROMISES = 16;
    static final int HOLDS = 24;
    static final int LEAD = 32;
    static final int CLOCK = 40;
    static final int BURST = 48;
    static final int STEP = 56;
    static final int STORE_FAILING = 64;
    static final int EXTENSIONS = 72;
    static final int RESERVATIONS = 80;
    static final int LOST_RACES = 88;
    static final int GIVE_BACKS = 96;

    private static final int SEGMENT = 1 << 22;

    private final Path directory = Path.of("").toAbsolutePath();
    private final ByteBuffer shared = map(directory.resolve("shared"), 0, 128);
    private final AtomicLong issued = new AtomicLong();
    private final AtomicLong refused = new AtomicLong();
    private final AtomicLong broken = new AtomicLong();
    private final AtomicLong highestReturned = new AtomicLong();
    private final InstantSource clock = System.getenv("LD_PRELOAD") == null
            ? () -> Instant.now().plusSeconds(shared.getLong(STEP))
            : InstantSource.system();
    private OptionalInt lastWorker = OptionalInt.empty();
    private long lastWindowEnd;
    private volatile SnowflakeGenerator generator;
    private volatile NodeCounter counter;
    private volatile boolean bursting;

    private Node() {}

    public static void main(String[] args) throws IOException {
        System.out.println("Library: " + library().toRealPath());
        Node node = new Node();
        daemon(node::publish);
        daemon(() -> {
            if (Long.getLong("counter") == null) {
                node.generator = node.build();
            } else {
                node.counter = new NodeCounter(Long.getLong("counter"), node.shared);
            }
            daemon(() -> node.issue(0));
            daemon(() -> node.issue(1));
        });
        System.in.transferTo(OutputStream.nullOutputStream());
        if (node.generator != null) {
            node.generator.close();
        }
        if (node.counter != null) {
            node.counter.close();
        }
    }

    /** The jar or folder from which this JVM loads the library. */
    static Path library() {
        return Machine.location(SnowflakeGenerator.class);
    }

    private SnowflakeGenerator build() {
        SnowflakeGenerator.Builder builder = SnowflakeGenerator.builder().acquireTimeout(Duration.ofHours(1));
        Optional.ofNullable(Integer.getInteger("pool")).ifPresent(pool -> builder.maxWorkerId(pool - 1));
        Optional.ofNullable(Long.getLong("reserve")).map(Duration::ofSeconds).ifPresent(builder::reserveAhead);
        builder.clock(clock);
        if (System.getProperty("store") != null) {
            String[] openerAndAddress = System.getProperty("store").split(" ", 2);
            // The short form's reservation is 3 s, and the default grace would take most of its time.
            return builder.reclaimGrace(Duration.ofSeconds(Long.getLong("reserve") == null ? 10 : 4))
                    .strategy(StoreServer.open(openerAndAddress[0], openerAndAddress[1]))
                    .build();
        }
        if (System.getProperty("etcd") != null) {
            return builder.strategy(new EtcdStoreBuilder(List.of(System.getProperty("etcd")))
                            .leaseTtl(Duration.ofSeconds(Long.getLong("ttl", 10)))
                            .build())
                    .build();
        }
        if (System.getProperty("jdbc") != null) {
            return builder.strategy(
                            new JdbcMarkStore(Database.pool(System.getProperty("jdbc")), "snowflake_worker", true))
                    .build();
        }
        return builder.workerId(1)
                .stateDirectory(Path.of(System.getProperty("marks")))
                .build();
    }

    /** Each round is a millisecond's share of the rate: as single calls on thread 0, and as a batch on thread 1. */
    private void issue(int thread) {
        int perRound = Math.max(1, Integer.getInteger("rate") / 2_000);
        Path file = directory.resolve(thread + ".ids");
        ByteBuffer out = map(file, 0, SEGMENT);
        long segments = 1;
        while (true) {
            for (int calls = thread == 0 ? perRound : 1; calls > 0; calls--) {
                for (long id : call(thread, bursting ? 10_000 : perRound)) {
                    if (!out.hasRemaining()) {
                        out = map(file, segments++ * SEGMENT, SEGMENT);
                    }
                    out.putLong(id);
                }
            }
            if (!bursting) {
                Machine.unchecked(() -> {
                    Thread.sleep(Integer.getInteger("rate") < 2_000 ? 20 : 1);
                    return null;
                });
            }
        }
    }

    private long[] call(int thread, int batch) {
        long before = highestReturned.get();
        if (thread == 1) {
            Thread.currentThread().interrupt();
        }
        try {
            long[] ids = counter != null
                    ? counter.take(thread == 0 ? 1 : batch)
                    : thread == 0 ? new long[] {generator.nextId()} : generator.nextIds(batch);
            if (ids[0] <= before) {
                broken.incrementAndGet();
            }
            highestReturned.accumulateAndGet(ids[ids.length - 1], Math::max);
            issued.addAndGet(ids.length);
            return ids;
        } catch (IdGenerationException e) {
            refused.incrementAndGet();
            return new long[0];
        } finally {
            if (Thread.interrupted() != (thread == 1)) {
                broken.incrementAndGet();
            }
        }
    }

    private void publish() {
        long start = System.nanoTime();
        while (System.nanoTime() - start < TimeUnit.HOURS.toNanos(1)) {
            bursting = shared.getLong(BURST) != 0;
            shared.putLong(ISSUED, issued.get()).putLong(REFUSED, refused.get()).putLong(BROKEN_PROMISES, broken.get());
            shared.putLong(CLOCK, System.currentTimeMillis());
            if (generator != null) {
                long now = clock.millis();
                GeneratorStatus status = generator.status();
                // The status is relative to the clock, so the window's end is exact only if the clock has not moved.
                if (clock.millis() == now) {
                    countExtension(status, now);
                }
                shared.putLong(HOLDS, status.refusal().isEmpty() ? 1 : 0)
                        .putLong(LEAD, status.lead().toMillis());
                shared.putLong(STORE_FAILING, status.storeFailure().isPresent() ? 1 : 0);
            }
            LockSupport.parkNanos(25_000_000);
        }
        Runtime.getRuntime().halt(2);
    }

    /** An extension moves the end of the window forward and keeps the worker ID. */
    private void countExtension(GeneratorStatus status, long now) {
        if (status.reservationRemaining().isZero()) {
            return;
        }
        long end = now + status.lead().plus(status.reservationRemaining()).toMillis();
        if (status.workerId().equals(lastWorker) && end > lastWindowEnd) {
            shared.putLong(EXTENSIONS, shared.getLong(EXTENSIONS) + 1);
        }
        lastWorker = status.workerId();
        lastWindowEnd = end;
    }

    static MappedByteBuffer map(Path file, long position, int size) {
        return Machine.unchecked(() -> {
            try (FileChannel channel = FileChannel.open(
                    file, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
                return channel.map(FileChannel.MapMode.READ_WRITE, position, size);
            }
        });
    }

    private static void daemon(Runnable task) {
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((dying, error) -> {
            System.getLogger("node").log(System.Logger.Level.ERROR, "Died of " + error, error);
            Runtime.getRuntime().halt(1);
        });
        thread.start();
    }
}
