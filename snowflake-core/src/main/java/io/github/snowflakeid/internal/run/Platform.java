package io.github.snowflakeid.internal.run;

import io.github.snowflakeid.internal.Chance;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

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
            return Chance.below(bound);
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

    /** Waits for a condition, looking less often as time passes. False if the limit passed first. */
    default boolean await(BooleanSupplier condition, long limitMillis) {
        long start = uptimeMillis();
        while (!condition.getAsBoolean()) {
            long waited = uptimeMillis() - start;
            if (waited > limitMillis) {
                return false;
            }
            park(Math.min(20_000_000, 200_000 + waited * 50_000));
        }
        return true;
    }

    /** Runs the job on a new thread until it is done. The result wakes that thread early. */
    default Runnable start(String name, Job job) {
        return JobThread.start(name, job);
    }

    /** Runs one task on a new thread, so that a caller can stop waiting for work that has no limit of its own. */
    default <T> Future<T> call(String name, Callable<T> task) {
        FutureTask<T> result = new FutureTask<>(task);
        start(name, () -> {
            result.run();
            return Job.DONE;
        });
        return result;
    }

    /** Background work that keeps its own schedule and never sleeps, so that the simulation can run it unchanged. */
    interface Job {

        long DONE = -1;

        /** Nothing is due until the job is woken. */
        long IDLE = Long.MAX_VALUE;

        /** Does what is due, if anything, and returns the milliseconds until more is, or {@link #DONE}. */
        long runDue();

        /** Hears of whatever {@link #runDue} threw, which is called again shortly. It may throw as well. */
        default void survived(Throwable failure) {}
    }
}
