package io.github.snowflakeid.internal.run;

import io.github.snowflakeid.internal.run.Platform.Job;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.concurrent.locks.LockSupport;

/**
 * The one kind of thread that the library starts. Only its job can end it, because IDs would stop for good if it died.
 * It takes nothing from whoever starts it: a thread local could select a tenant's database, and a class loader would
 * never be freed.
 */
final class JobThread implements Runnable {

    private static final long RETRY_MILLIS = 100;
    private static final long LONGEST_PARK_MILLIS = 3_600_000;

    static {
        // A JVM's first comparison of records initializes JDK classes, and a class that meets a full heap then stays
        // broken for good. Jobs compare records long after they start, so the first comparison is made here.
        record Sample(long number, String text) {}
        var unused = new Sample(0, "").equals(new Sample(0, ""));
    }

    private final Job job;

    private JobThread(Job job) {
        this.job = job;
    }

    // Up to Java 23 a thread keeps the class loaders of its creator's stack, as far down as a privileged frame.
    @SuppressWarnings("removal")
    static Runnable start(String name, Job job) {
        Thread thread = Runtime.version().feature() < 24
                ? AccessController.doPrivileged((PrivilegedAction<Thread>) () -> create(name, job))
                : create(name, job);
        thread.start();
        return () -> LockSupport.unpark(thread);
    }

    @SuppressWarnings("ThreadPriorityCheck") // The priority is reset, not tuned.
    private static Thread create(String name, Job job) {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        Thread thread = new Thread(root, new JobThread(job), name, 0, false);
        thread.setContextClassLoader(JobThread.class.getClassLoader());
        thread.setPriority(Thread.NORM_PRIORITY);
        thread.setDaemon(true);
        return thread;
    }

    @Override
    public void run() {
        Throwable failure = null;
        // Resolving a class needs memory, so the first rest comes before anything can fail.
        long idleMillis = 0;
        while (idleMillis != Job.DONE) {
            try {
                rest(idleMillis);
                if (failure != null) {
                    Throwable reported = failure;
                    failure = null;
                    report(reported);
                }
                idleMillis = job.runDue();
            } catch (Throwable anything) {
                failure = anything;
                idleMillis = RETRY_MILLIS;
            }
        }
    }

    private void report(Throwable failure) {
        try {
            job.survived(failure);
        } catch (Throwable whileReporting) {
            // The heap may still be full, or the logger may be what failed. The job's work comes first.
        }
    }

    /** A set interrupt flag would turn the rest into a spin, and fail the job's next call to a store. */
    private static void rest(long millis) {
        Thread.interrupted();
        LockSupport.parkNanos(Math.min(millis, LONGEST_PARK_MILLIS) * 1_000_000);
        Thread.interrupted();
    }
}
