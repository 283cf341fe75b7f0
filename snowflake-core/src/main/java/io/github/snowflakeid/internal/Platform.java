package io.github.snowflakeid.internal;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Monotonic time, sleep, chance and threads: what the simulation replaces, beside the clock and the store. */
public interface Platform {

    Platform JVM = new Platform() {
        @Override
        public long uptimeMillis() {
            return Math.floorDiv(System.nanoTime(), 1_000_000);
        }

        @Override
        public void park(long nanos) {
            // A set interrupt flag would turn every wait into a spin.
            boolean interrupted = Thread.interrupted();
            if (interrupted) {
                // So would the permit that an interrupt leaves behind.
                LockSupport.parkNanos(1);
            }
            LockSupport.parkNanos(nanos);
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }

        @Override
        public int random(int bound) {
            return ThreadLocalRandom.current().nextInt(bound);
        }
    };

    /** Monotonic, from an arbitrary origin. */
    long uptimeMillis();

    /** May return early. Keeps the thread's interrupt flag. */
    void park(long nanos);

    int random(int bound);

    /** Waits the whole time. Keeps the thread's interrupt flag. */
    default void sleep(long millis) {
        long end = uptimeMillis() + millis;
        while (millis > 0 && uptimeMillis() <= end) {
            park(Math.max(1, end - uptimeMillis()) * 1_000_000);
        }
    }

    /** Runs the job on a daemon thread until it is done. The result wakes that thread early. */
    default Runnable start(String name, Job job) {
        Thread thread = new Thread(
                () -> {
                    for (long idleMillis; (idleMillis = job.runDue()) != Job.DONE; ) {
                        // Only the job may end this thread, and a set flag would fail its next call to a store.
                        Thread.interrupted();
                        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(idleMillis));
                        Thread.interrupted();
                    }
                },
                name);
        thread.setDaemon(true);
        thread.start();
        return () -> LockSupport.unpark(thread);
    }

    /** Background work that keeps its own schedule and never sleeps, so that the simulation can run it unchanged. */
    interface Job {

        long DONE = -1;

        /** Does what is due, if anything, and returns the milliseconds until more is, or {@link #DONE}. */
        long runDue();
    }
}
