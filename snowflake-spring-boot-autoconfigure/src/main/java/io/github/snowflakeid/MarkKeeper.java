package io.github.snowflakeid;

import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import java.lang.System.Logger.Level;
import java.time.Instant;
import java.util.concurrent.locks.LockSupport;

/** The background thread that runs {@link SharedMarks}, so that no caller ever talks to a shared store. */
final class MarkKeeper extends WindowSource {

    private static final long CLOSE_MILLIS = 3_000;
    private static final System.Logger LOG = log();

    private final String storeName;
    private final SharedMarks marks;
    private final Thread thread = new Thread(this::run, "snowflake-marks");
    private volatile boolean wanted;
    private volatile boolean hopeless;
    private volatile boolean started;
    private volatile boolean closing;
    private volatile long lastTickUsed = -1;

    private MarkKeeper(Settings settings, MarkStore store, Cursor cursor) {
        super(settings);
        // The text form of a user's store may hold its password.
        boolean ours = store.getClass().getPackageName().startsWith(getClass().getPackageName() + ".worker.");
        storeName = ours ? store.toString() : "the store " + store.getClass().getName();
        marks = new SharedMarks(settings, store, cursor, this, LOG);
    }

    /** Returns once a worker ID is claimed, and throws if none is within {@code acquire-timeout}. */
    static MarkKeeper open(Settings settings, MarkStore store, Cursor cursor) {
        MarkKeeper keeper = new MarkKeeper(settings, store, cursor);
        keeper.thread.setDaemon(true);
        keeper.thread.start();
        keeper.awaitClaim();
        return keeper;
    }

    private void awaitClaim() {
        Platform platform = settings.platform();
        long start = platform.uptimeMillis();
        while (window().node() < 0) {
            long waited = platform.uptimeMillis() - start;
            if (hopeless || waited > settings.acquireTimeout()) {
                // An attempt under way ends before close() returns, and may name a better cause.
                close(-1);
                throw startFailure();
            }
            platform.sleep(Math.min(50, 1 + waited / 16));
        }
        started = true;
    }

    private RuntimeException startFailure() {
        IdGenerationException failure = failure();
        if (failure != null && failure.getCause() instanceof IllegalArgumentException setting) {
            return setting;
        }
        return new WorkerUnavailableException(
                "No worker ID was claimed within snowflake.acquire-timeout (" + settings.acquireTimeout() + " ms). "
                        + (failure != null
                                ? failure.getMessage()
                                : Messages.of(
                                        "No answer from " + storeName + ".", "Check the store, or allow more time.")),
                failure);
    }

    private void run() {
        int lostRaces = 0;
        while (!closing) {
            wanted = false;
            long start = settings.platform().uptimeMillis();
            long delay = SharedMarks.RETRY_MILLIS;
            try {
                delay = step();
            } catch (OutOfMemoryError whileReporting) {
                // The next round reports it, if it lasts.
            }
            lostRaces = delay == 0 ? Math.min(lostRaces + 1, 50) : 0;
            if (lostRaces > 1) {
                settings.platform().sleep(1 + settings.platform().random(lostRaces * 10));
            }
            long end = (failure() == null ? start : settings.platform().uptimeMillis()) + delay;
            // While the store fails, callers who want a window do not hurry the retries.
            while (!closing
                    && !(wanted && failure() == null)
                    && settings.platform().uptimeMillis() < end) {
                settings.platform().park((end - settings.platform().uptimeMillis()) * 1_000_000);
            }
        }
        try {
            Thread.interrupted();
            marks.release(lastTickUsed);
        } catch (Exception e) {
            LOG.log(
                    started ? Level.INFO : Level.DEBUG,
                    "The worker ID was not released, and rests until its mark passes: " + Messages.causes(e));
        }
    }

    private long step() {
        int nodeBefore = window().node();
        try {
            // Nobody may stop this thread but close(), and a set flag would fail every call to the store.
            Thread.interrupted();
            long delay = marks.step();
            if (window().node() >= 0) {
                report(nodeBefore);
            }
            return delay;
        } catch (Throwable e) {
            // Whatever it is: were this thread to die, IDs would stop for good.
            boolean first = failure() == null;
            IdGenerationException failure = failed(describe(e));
            hopeless = e instanceof IllegalArgumentException || e instanceof LinkageError;
            if (first && !hopeless && !started) {
                LOG.log(Level.INFO, "Waiting for a worker ID. " + failure.getMessage());
            } else if (first && started && !closing) {
                LOG.log(Level.WARNING, reservation() + " Retrying. " + failure.getMessage());
            }
            return SharedMarks.RETRY_MILLIS;
        }
    }

    private void report(int nodeBefore) {
        boolean wasFailing = failure() != null;
        recovered();
        if (started && (wasFailing || window().node() != nodeBefore)) {
            LOG.log(Level.INFO, "Recovered. " + reservation());
        }
    }

    private String reservation() {
        Window window = window();
        return window.node() < 0
                ? "No worker ID is held."
                : "Worker ID " + settings.layout().workerOf(window.node()) + " is reserved until "
                        + Instant.ofEpochMilli(settings.layout().endOf(window.lastTick())) + ".";
    }

    private IdGenerationException describe(Throwable e) {
        if (e instanceof IdGenerationException described) {
            return described;
        }
        return new WorkerUnavailableException(
                e instanceof SettingException
                        ? String.valueOf(e.getMessage())
                        : Messages.of(
                                "Cannot use " + storeName + ": " + Messages.causes(e) + ".",
                                "Check that it is running and within reach."),
                e);
    }

    @Override
    void request(long tick, long millis) {
        wanted = true;
        LockSupport.unpark(thread);
    }

    @Override
    String recovery() {
        return "restart the application: it will claim another worker ID";
    }

    @Override
    void close(long lastTick) {
        lastTickUsed = lastTick;
        closing = true;
        LockSupport.unpark(thread);
        Platform platform = settings.platform();
        long deadline = platform.uptimeMillis() + CLOSE_MILLIS;
        while (thread.isAlive() && platform.uptimeMillis() < deadline) {
            platform.sleep(1);
        }
    }
}
