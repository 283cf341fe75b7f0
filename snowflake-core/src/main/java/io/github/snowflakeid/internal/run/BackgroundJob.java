package io.github.snowflakeid.internal.run;

import io.github.snowflakeid.internal.Log;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.run.Platform.Job;
import org.jspecify.annotations.Nullable;

/**
 * The life of a piece of background work. It runs on one thread at a time, which the first wake-up starts. That thread
 * ends after a long rest, and the next wake-up starts another.
 */
public final class BackgroundJob {

    private static final long LINGER_MILLIS = 60_000;
    private static final long REPORT_EVERY_MILLIS = 60_000;

    private final Platform platform;
    private final Log log;
    private final String name;
    private final Job work;

    /** Null while there is no thread. */
    private volatile @Nullable Runnable unpark;

    private volatile boolean woken;
    private volatile @Nullable Runnable lastStep;
    private volatile boolean finished;

    // Only the thread uses these two.
    private long wokenAt;
    private long quietUntil = Long.MIN_VALUE;

    public BackgroundJob(Platform platform, Log log, String name, Job work) {
        this.platform = platform;
        this.log = log;
        this.name = name;
        this.work = work;
    }

    /** The work gets a whole turn after this call, unless it has finished. */
    public void wake() {
        woken = true;
        Runnable thread = unpark;
        (thread != null ? thread : startThread()).run();
    }

    /**
     * Ends the work with one last step on its own thread, and waits for that. Only the first call's step is taken.
     *
     * @return false if the limit passed first; the step is still taken once the thread is free
     */
    public boolean finish(Runnable step, long limitMillis) {
        synchronized (this) {
            lastStep = lastStep == null ? step : lastStep;
        }
        wake();
        return platform.await(() -> finished, limitMillis);
    }

    private synchronized Runnable startThread() {
        Runnable thread = unpark;
        if (thread == null) {
            thread = platform.start(name, new Turns());
            unpark = thread;
        }
        return thread;
    }

    /** A wake-up sets its flag and then looks for a thread. This does the reverse, so one of the two sees the other. */
    private synchronized boolean endThread() {
        Runnable thread = unpark;
        unpark = null;
        if (woken) {
            unpark = thread;
            return false;
        }
        return true;
    }

    private final class Turns implements Job {

        @Override
        public long runDue() {
            if (woken) {
                wokenAt = platform.uptimeMillis();
                woken = false;
            }
            Runnable last = lastStep;
            long idleMillis = finished ? DONE : last != null ? takeLastStep(last) : work.runDue();
            if (idleMillis == DONE) {
                finished = true;
                return DONE;
            }
            // A store's client may have used up the thread's permit, if a wake-up came during the turn.
            return woken ? 0 : idleMillis == IDLE ? linger() : idleMillis;
        }

        private long takeLastStep(Runnable last) {
            try {
                last.run();
                return DONE;
            } finally {
                finished = true;
            }
        }

        private long linger() {
            long left = wokenAt + LINGER_MILLIS - platform.uptimeMillis();
            return left > 0 ? left : endThread() ? DONE : 0;
        }

        @Override
        public void survived(Throwable failure) {
            work.survived(failure);
            if (platform.uptimeMillis() >= quietUntil) {
                log.error(Messages.of(
                        "The thread " + name + " met " + failure.getClass().getName() + " (" + Messages.causes(failure)
                                + "), and goes on.",
                        failure instanceof LinkageError
                                ? "Remove that cause and restart, because the JVM does not try a broken class again."
                                : "Remove that cause; no restart is needed."));
                quietUntil = platform.uptimeMillis() + REPORT_EVERY_MILLIS;
            }
        }
    }
}
