package io.github.snowflakeid.internal.shared;

import io.github.snowflakeid.IdGenerationException;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.WorkerStatus;
import io.github.snowflakeid.WorkerUnavailableException;
import io.github.snowflakeid.internal.Diagnosis;
import io.github.snowflakeid.internal.Log;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.internal.issue.Cursor;
import io.github.snowflakeid.internal.issue.Refusals;
import io.github.snowflakeid.internal.issue.Settings;
import io.github.snowflakeid.internal.issue.Window;
import io.github.snowflakeid.internal.issue.WindowSource;
import io.github.snowflakeid.internal.run.BackgroundJob;
import io.github.snowflakeid.internal.run.Platform;
import java.time.Instant;
import java.util.List;

/** Runs {@link ClaimProtocol} in the background and reports how it fares, so that no caller talks to a shared store. */
public final class SharedWindows extends WindowSource {

    private static final long RETRY_MILLIS = 500;
    private static final long MOST_SPREAD_MILLIS = 8_000;

    /** A store that keeps forgetting must not hold start-up for ever. */
    private static final int MOST_GRACES = 3;

    private final Platform platform;
    private final Log log;
    private final String storeName;
    private final ClaimProtocol protocol;
    private final PoolListing listing;
    private final BackgroundJob job;

    // Only the background job uses these two.
    private long dueAt;
    private int lostRaces;

    private volatile long poolHasRoomAt = Long.MAX_VALUE;
    private volatile boolean wanted;
    private volatile boolean inGrace;
    private volatile boolean claimed;
    private volatile boolean fatal;
    private volatile boolean started;
    private volatile boolean closing;

    private SharedWindows(Settings settings, MarkStore store, Cursor cursor) {
        super(settings);
        platform = settings.platform();
        log = settings.log();
        storeName = store.description();
        protocol = new ClaimProtocol(settings, store, cursor, this);
        listing = new PoolListing(platform, protocol, storeName);
        job = new BackgroundJob(platform, log, "snowflake-marks", this::runDue);
        dueAt = platform.uptimeMillis();
    }

    /** Begins to claim a worker ID, and does not wait for one. */
    public static SharedWindows start(Settings settings, MarkStore store, Cursor cursor) {
        SharedWindows windows = new SharedWindows(settings, store, cursor);
        windows.job.wake();
        return windows;
    }

    /** Returns once a worker ID is claimed, and throws if none is within {@code acquire-timeout}, a grace aside. */
    public WindowSource awaitClaim() {
        long mostExcused = MOST_GRACES * (settings.reclaimGrace() + RETRY_MILLIS);
        long deadline = platform.uptimeMillis() + settings.acquireTimeout();
        for (long excused = 0; !claimed && !fatal && platform.uptimeMillis() <= deadline + excused; ) {
            long before = platform.uptimeMillis();
            boolean wasInGrace = inGrace;
            long left = deadline + (wasInGrace ? mostExcused : excused) - before;
            platform.await(() -> claimed || fatal || inGrace != wasInGrace, left);
            excused = Math.min(mostExcused, excused + (wasInGrace ? platform.uptimeMillis() - before : 0));
        }
        // A restart after a crash finds its own mark, which may pass just after the time is up.
        long extra = settings.acquireTimeout() / 5;
        if (poolHasRoomAt <= platform.uptimeMillis() + extra) {
            platform.await(() -> claimed || fatal, extra);
        }
        if (!claimed && window().node() < 0) {
            // An attempt under way ends before close() returns, and may name a better cause.
            close(-1);
            throw startFailure();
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
        return failure != null || inGrace
                ? Refusals.because(opening, failure != null ? failure : graceRefusal())
                : new WorkerUnavailableException(
                        opening + "No answer from " + storeName + ".", "Check the store, or allow more time.", null);
    }

    private WorkerUnavailableException graceRefusal() {
        return new WorkerUnavailableException(
                "The marks in " + storeName + " were lost, so nobody may reserve anything for snowflake.reclaim.grace ("
                        + settings.reclaimGrace() + " ms).",
                "Wait for that to pass. If it keeps happening, find out why the store forgets.",
                null);
    }

    private long runDue() {
        if (platform.uptimeMillis() >= dueAt || isHurried()) {
            wanted = false;
            dueAt = step();
            claimed |= window().node() >= 0;
        }
        return isHurried() ? 0 : Math.max(0, dueAt - platform.uptimeMillis());
    }

    /** Callers who want a window bring a step forward, unless the last one has just failed to get them one. */
    private boolean isHurried() {
        return wanted && failure() == null && lostRaces == 0 && !inGrace;
    }

    /** Returns the uptime at which the next step is due. */
    private long step() {
        int nodeBefore = window().node();
        long start = platform.uptimeMillis();
        try {
            ClaimProtocol.Outcome outcome = protocol.step();
            if (outcome == ClaimProtocol.Outcome.IN_GRACE && !inGrace && !started) {
                log.info("Waiting for snowflake.reclaim.grace (" + settings.reclaimGrace() + " ms), in which running"
                        + " instances can write back what " + storeName + " may have lost.");
            }
            inGrace = outcome == ClaimProtocol.Outcome.IN_GRACE;
            if (outcome == ClaimProtocol.Outcome.LOST_RACE) {
                lostRaces = Math.min(lostRaces + 1, 50);
                return platform.uptimeMillis() + (lostRaces == 1 ? 0 : 1 + platform.random(lostRaces * 10));
            }
            lostRaces = 0;
            boolean wasFailing = failure() != null;
            recovered();
            if (started && window().node() >= 0 && (wasFailing || window().node() != nodeBefore)) {
                log.info("Recovered. " + reservation());
            }
            return platform.uptimeMillis() + (inGrace ? RETRY_MILLIS : protocol.millisUntilDue());
        } catch (Throwable e) {
            // An error is reported too, so that callers learn why they are refused.
            report(e);
            poolHasRoomAt = protocol.poolHasRoomAt();
            // A fleet that starts together can swamp a store. After a slow failure, each waits a different time.
            long spread = claimed ? 0 : Math.min(4 * (platform.uptimeMillis() - start), settings.acquireTimeout() / 4);
            return platform.uptimeMillis()
                    + RETRY_MILLIS
                    + platform.random(1 + (int) Math.min(spread, MOST_SPREAD_MILLIS));
        }
    }

    private void report(Throwable e) {
        inGrace = false;
        boolean first = failure() == null;
        IdGenerationException failure = failed(describe(e, storeName));
        fatal = e instanceof IllegalArgumentException || e instanceof LinkageError;
        if (first && !fatal && !started) {
            log.info("Waiting for a worker ID. " + failure.getMessage());
        } else if (first && started && !closing) {
            log.warn(reservation() + " Retrying. " + failure.getMessage());
        }
    }

    private void release(long lastTick) {
        try {
            protocol.release(lastTick);
        } catch (Exception e) {
            String message = "The worker ID was not released, and rests until its mark passes: " + Messages.causes(e);
            if (started) {
                log.info(message);
            } else {
                log.debug(message);
            }
        }
    }

    private String reservation() {
        Window window = window();
        return window.node() < 0
                ? "No worker ID is held."
                : "Worker ID " + settings.bits().workerOf(window.node()) + " is reserved until "
                        + Instant.ofEpochMilli(settings.bits().endOf(window.lastTick())) + ".";
    }

    static IdGenerationException describe(Throwable e, String storeName) {
        if (e instanceof IdGenerationException described) {
            return described;
        }
        return e instanceof SettingException setting
                ? new WorkerUnavailableException(setting.problem(), setting.fix(), e)
                : new WorkerUnavailableException(
                        "Cannot use " + storeName + ": " + Messages.causes(e) + ".", Diagnosis.UNKNOWN, e);
    }

    @Override
    public void request(long tick, long millis) {
        wanted = true;
        job.wake();
    }

    @Override
    public IdGenerationException noWindow() {
        return inGrace ? graceRefusal() : super.noWindow();
    }

    @Override
    public List<WorkerStatus> workers() {
        return listing.read();
    }

    @Override
    public String recovery() {
        return "restart the application: it will claim another worker ID";
    }

    @Override
    public void close(long lastTick) {
        closing = true;
        job.finish(() -> release(lastTick), STALL_MILLIS);
    }
}
