package io.github.snowflakeid;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/** Monotonic time, sleep and chance: what the simulation replaces, beside the clock and the store. */
interface Platform {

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
}
