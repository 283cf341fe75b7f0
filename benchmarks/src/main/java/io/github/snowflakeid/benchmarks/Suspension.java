package io.github.snowflakeid.benchmarks;

import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.internal.run.Platform;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** The rate of 8 threads while the first thread in line cannot run. A clock that blocks stands for the scheduler. */
final class Suspension {
    private static final long SUSPENDED_MILLIS = 2_500;

    private Suspension() {}

    static Table table() {
        Set<Thread> victims = ConcurrentHashMap.newKeySet();
        InstantSource clock = new InstantSource() {
            @Override
            public Instant instant() {
                return Instant.ofEpochMilli(millis());
            }

            @Override
            public long millis() {
                if (Thread.currentThread().isDaemon()
                        && victims.contains(Thread.currentThread())
                        && StackWalker.getInstance()
                                .walk(frames -> frames.anyMatch(
                                        frame -> frame.getMethodName().equals("outlast")))) {
                    victims.remove(Thread.currentThread());
                    Platform.JVM.sleep(SUSPENDED_MILLIS);
                }
                return System.currentTimeMillis();
            }
        };
        try (SnowflakeGenerator ids = SnowflakeGenerator.builder()
                .layout(IdLayout.JAVASCRIPT)
                .workerId(1)
                .clock(clock)
                .build()) {
            Runnable everySecond = () -> {
                Thread victim = new Thread(() -> {
                    while (victims.contains(Thread.currentThread())) {
                        ids.nextId();
                    }
                });
                victim.setDaemon(true);
                victims.add(victim);
                victim.start();
            };
            double plain = rate(ids, () -> {});
            double disturbed = rate(ids, everySecond);
            victims.clear();
            Platform.JVM.sleep(SUSPENDED_MILLIS + 500);
            return new Table("IDs a second", "With a first thread suspended each second", "Ratio")
                    .row(
                            Table.format("%,.0f", plain),
                            Table.format("%,.0f", disturbed),
                            Table.format("%.2f", disturbed / plain));
        }
    }

    /** The first second uses up what may be borrowed, and does not count. */
    private static double rate(SnowflakeGenerator ids, Runnable everySecond) {
        long start = System.nanoTime();
        LongAdder counted = new LongAdder();
        Turns.together(9, thread -> {
            for (long seconds = 0; seconds < 7; seconds = (System.nanoTime() - start) / 1_000_000_000) {
                if (thread == 0) {
                    everySecond.run();
                    Platform.JVM.sleep(1_000);
                } else {
                    ids.nextId();
                    counted.add(Math.min(1, seconds));
                }
            }
        });
        return counted.sum() / 6.0;
    }
}
