package io.github.snowflakeid.internal.shared;

import io.github.snowflakeid.IdGenerationException;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.WorkerUnavailableException;
import io.github.snowflakeid.internal.Log;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.Platform;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.internal.issue.Cursor;
import io.github.snowflakeid.internal.issue.Refusals;
import io.github.snowflakeid.internal.issue.Settings;
import io.github.snowflakeid.internal.issue.Window;
import io.github.snowflakeid.internal.issue.WindowSource;
import java.time.Instant;

/** Runs {@link ClaimProtocol} in the background and reports how it fares, so that no caller talks to a shared store. */
public final class SharedWindows extends WindowSource {

    private static final long RETRY_MILLIS = 500;

    private final Platform platform;
    private final Log log;
    private final String storeName;
    private final ClaimProtocol protocol;
    private Runnable wake = () -> {};

    // Only the background job uses these two.
    private long dueAt;
    private int lostRaces;

    private volatile boolean wanted;
    private volatile boolean fatal;
    private volatile boolean started;
    private volatile boolean closing;
    private volatile boolean closed;
    private volatile long lastTickUsed = -1;

    private SharedWindows(Settings settings, MarkStore store, Cursor cursor) {
        super(settings);
        platform = settings.platform();
        log = settings.log();
        storeName = store.description();
        protocol = new ClaimProtocol(settings, store, cursor, this);
        dueAt = platform.uptimeMillis();
    }

    /** Begins to claim a worker ID, and does not wait for one. */
    public static SharedWindows start(Settings settings, MarkStore store, Cursor cursor) {
        SharedWindows windows = new SharedWindows(settings, store, cursor);
        windows.wake = settings.platform().start("snowflake-marks", windows::runDue);
        return windows;
    }

    /** Returns once a worker ID is claimed, and throws if none is within {@code acquire-timeout}. */
    public SharedWindows awaitClaim() {
        long start = platform.uptimeMillis();
        while (window().node() < 0) {
            long waited = platform.uptimeMillis() - start;
            if (fatal || waited > settings.acquireTimeout()) {
                // An attempt under way ends before close() returns, and may name a better cause.
                close(-1);
                throw startFailure();
            }
            platform.sleep(Math.min(50, 1 + waited / 16));
        }
        started = true;
        return this;
    }

    private RuntimeException startFailure() {
        IdGenerationException failure = failure();
        if (failure != null && failure.getCause() instanceof IllegalArgumentException setting) {
            return setting;
        }
        String opening =
                "No worker ID was claimed within snowflake.acquire-timeout (" + settings.acquireTimeout() + " ms). ";
        return failure != null
                ? Refusals.because(opening, failure)
                : new WorkerUnavailableException(
                        opening + "No answer from " + storeName + ".", "Check the store, or allow more time.", null);
    }

    private long runDue() {
        if (closing) {
            release();
            return Platform.Job.DONE;
        }
        // While the store fails, callers who want a window do not hurry the retries.
        if (platform.uptimeMillis() >= dueAt || (wanted && failure() == null && lostRaces == 0)) {
            wanted = false;
            try {
                dueAt = step();
            } catch (OutOfMemoryError whileReporting) {
                dueAt = platform.uptimeMillis() + RETRY_MILLIS;
            }
        }
        // A store's client may have used up a wake-up that came during the step.
        boolean hurried = closing || (wanted && failure() == null && lostRaces == 0);
        return hurried ? 0 : Math.max(0, dueAt - platform.uptimeMillis());
    }

    /** Returns the uptime at which the next step is due. */
    private long step() {
        // Read before the step, because the first claim lets start-up finish while the step is still under way.
        boolean wasStarted = started;
        int nodeBefore = window().node();
        long start = platform.uptimeMillis();
        try {
            if (protocol.step() == ClaimProtocol.Outcome.LOST_RACE) {
                lostRaces = Math.min(lostRaces + 1, 50);
                return platform.uptimeMillis() + (lostRaces == 1 ? 0 : 1 + platform.random(lostRaces * 10));
            }
            lostRaces = 0;
            boolean wasFailing = failure() != null;
            recovered();
            if (wasStarted && (wasFailing || window().node() != nodeBefore)) {
                log.info("Recovered. " + reservation());
            }
            return start + protocol.millisUntilDue();
        } catch (Throwable e) {
            // Anything at all is caught, because IDs would stop for good if this job died.
            report(e);
            return platform.uptimeMillis() + RETRY_MILLIS;
        }
    }

    private void report(Throwable e) {
        boolean first = failure() == null;
        IdGenerationException failure = failed(describe(e));
        fatal = e instanceof IllegalArgumentException || e instanceof LinkageError;
        if (first && !fatal && !started) {
            log.info("Waiting for a worker ID. " + failure.getMessage());
        } else if (first && started && !closing) {
            log.warn(reservation() + " Retrying. " + failure.getMessage());
        }
    }

    private void release() {
        try {
            protocol.release(lastTickUsed);
        } catch (Exception e) {
            String message = "The worker ID was not released, and rests until its mark passes: " + Messages.causes(e);
            if (started) {
                log.info(message);
            } else {
                log.debug(message);
            }
        } finally {
            closed = true;
        }
    }

    private String reservation() {
        Window window = window();
        return window.node() < 0
                ? "No worker ID is held."
                : "Worker ID " + settings.bits().workerOf(window.node()) + " is reserved until "
                        + Instant.ofEpochMilli(settings.bits().endOf(window.lastTick())) + ".";
    }

    private IdGenerationException describe(Throwable e) {
        if (e instanceof IdGenerationException described) {
            return described;
        }
        return e instanceof SettingException setting
                ? new WorkerUnavailableException(setting.problem(), setting.fix(), e)
                : new WorkerUnavailableException(
                        "Cannot use " + storeName + ": " + Messages.causes(e) + ".",
                        "Check that it is running and within reach.",
                        e);
    }

    @Override
    public void request(long tick, long millis) {
        wanted = true;
        wake.run();
    }

    @Override
    public String recovery() {
        return "restart the application: it will claim another worker ID";
    }

    @Override
    public void close(long lastTick) {
        lastTickUsed = lastTick;
        closing = true;
        wake.run();
        long deadline = platform.uptimeMillis() + STALL_MILLIS;
        while (!closed && platform.uptimeMillis() < deadline) {
            platform.sleep(1);
        }
    }
}
