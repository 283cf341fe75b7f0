package io.github.snowflakeid.internal.local;

import io.github.snowflakeid.internal.Platform;
import io.github.snowflakeid.internal.Platform.Job;
import org.jspecify.annotations.Nullable;

/** Runs a job on one thread at a time, which ends after a long rest and is started again by the next wake-up. */
final class LazyThread {

    /** What the job returns when nothing is due until it is woken. */
    static final long IDLE = Long.MAX_VALUE;

    private static final long LINGER_MILLIS = 60_000;

    private final Platform platform;
    private final String name;
    private final Job job;

    private @Nullable Runnable unpark;
    private long wokenAt;

    LazyThread(Platform platform, String name, Job job) {
        this.platform = platform;
        this.name = name;
        this.job = job;
    }

    synchronized void wake() {
        wokenAt = platform.uptimeMillis();
        if (unpark == null) {
            unpark = platform.start(name, this::runDue);
        } else {
            unpark.run();
        }
    }

    private long runDue() {
        long idleMillis = job.runDue();
        return idleMillis == IDLE ? linger() : idleMillis;
    }

    private synchronized long linger() {
        long left = wokenAt + LINGER_MILLIS - platform.uptimeMillis();
        if (left > 0) {
            return left;
        }
        unpark = null;
        return Job.DONE;
    }
}
