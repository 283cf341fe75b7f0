package io.github.snowflakeid.internal.local;

import io.github.snowflakeid.ClockMovedBackwardsException;
import io.github.snowflakeid.IdGenerationException;
import io.github.snowflakeid.WorkerUnavailableException;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.issue.Cursor;
import io.github.snowflakeid.internal.issue.Settings;
import io.github.snowflakeid.internal.issue.WindowSource;
import io.github.snowflakeid.internal.run.Platform;
import java.io.IOException;
import java.nio.file.Files;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** All of one generator's use of its mark file. Other threads only leave requests here, and read how it is going. */
final class MarkJob implements Platform.Job {

    private static final long NEVER = Long.MAX_VALUE;
    private static final long FIRST_BACKOFF_MILLIS = 100;
    private static final long LONGEST_BACKOFF_MILLIS = 2_000;

    /** For this long, a failed attempt answers callers in place of a new one. */
    private static final long FRESH_MILLIS = 50;

    private final Settings settings;
    private final Platform platform;
    private final WindowSource source;
    private final MarkFile file;
    private final Reservation reservation;
    private final Prefetch prefetch;

    private final AtomicReference<@Nullable Request> request = new AtomicReference<>();
    private volatile long blockedSince = NEVER;
    private volatile long freshUntil = Long.MIN_VALUE;
    private volatile @Nullable Exception startFailure;
    private volatile boolean foundHistory;

    /** When the job tries the file without being asked: at the start, and after an attempt that did not succeed. */
    private long retryAt;

    private long backoff = FIRST_BACKOFF_MILLIS;

    MarkJob(Settings settings, int node, Cursor cursor, MarkFile file, WindowSource source) {
        this.settings = settings;
        this.file = file;
        this.source = source;
        platform = settings.platform();
        reservation = new Reservation(settings, node, cursor, file.recovery(), Reservation.WINDOW_MILLIS);
        prefetch = new Prefetch(settings, cursor);
        retryAt = platform.uptimeMillis();
    }

    void ask(long tick, long millis) {
        request.set(new Request(tick, millis));
    }

    /** Whether the file has been locked, or the disk silent, for as long as a caller waits. */
    boolean isBlocked() {
        return blockedSince <= platform.uptimeMillis() - WindowSource.STALL_MILLIS;
    }

    boolean hasJustFailed() {
        return platform.uptimeMillis() < freshUntil;
    }

    @Nullable
    Exception startFailure() {
        return startFailure;
    }

    /** Whether the first window replaced a mark. */
    boolean foundHistory() {
        return foundHistory;
    }

    IdGenerationException blocked() {
        return new WorkerUnavailableException(
                "The file " + Messages.quote(file.path()) + " stayed locked, or its disk did not answer, for "
                        + WindowSource.STALL_MILLIS + " ms.",
                "Resume or end the process that locks it, check the disk, or set another snowflake.state-directory.",
                null);
    }

    @Override
    public long runDue() {
        try {
            return work();
        } catch (IOException | RuntimeException e) {
            blockedSince = NEVER;
            if (!reservation.held().exists()) {
                startFailure = e;
                return DONE;
            }
            backOff(
                    e instanceof ClockMovedBackwardsException behind
                            ? behind
                            : new WorkerUnavailableException(
                                    "Cannot update the file " + Messages.quote(file.path()) + " (" + reason(e) + ").",
                                    "Make snowflake.state-directory usable again; no restart is needed.",
                                    e));
            freshUntil = platform.uptimeMillis() + FRESH_MILLIS;
            return 0;
        }
    }

    /** An attempt that was cut short must not go on counting as a silent disk, so it is made again. */
    @Override
    public void survived(Throwable failure) {
        blockedSince = NEVER;
        retryAt = platform.uptimeMillis();
    }

    private long work() throws IOException {
        Request asked = request.getAndSet(null);
        if (asked != null && asked.tick() > source.window().lastTick()) {
            prefetch.begin();
            reach(asked.tick(), asked.millis());
            return 0;
        }
        if (retryAt != NEVER) {
            long left = retryAt - platform.uptimeMillis();
            if (left <= 0) {
                reach(Math.max(0, settings.bits().tickAt(settings.clock().millis())), 0);
            }
            return Math.max(0, left);
        }
        long dueIn = reservation.isShared()
                ? IDLE
                : prefetch.dueIn(reservation.held().mark());
        if (dueIn == 0) {
            extend();
        }
        return dueIn;
    }

    private void reach(long tick, long millis) throws IOException {
        boolean covered = tick <= source.window().lastTick();
        update((stored, written) ->
                covered ? Span.unchanged(stored) : reservation.reach(stored, written, tick, millis));
    }

    private void extend() throws IOException {
        Span before = reservation.held();
        blockedSince = platform.uptimeMillis();
        // Only a caller brings back a file that was removed, so that a directory can be cleaned up after its last use.
        if (Files.exists(file.path())) {
            update((stored, written) -> reservation.extend(stored, prefetch.target()));
        }
        if (retryAt == NEVER && reservation.held().equals(before)) {
            blockedSince = NEVER;
            prefetch.end();
        }
    }

    private void update(MarkFile.Change change) throws IOException {
        long start = platform.uptimeMillis();
        blockedSince = Math.min(blockedSince, start);
        Span written = file.update(change);
        if (written == null) {
            if (!isBlocked()) {
                retryAt = platform.uptimeMillis() + 1;
            } else if (retryAt <= start) {
                backOff(blocked());
            }
            return;
        }
        blockedSince = NEVER;
        retryAt = NEVER;
        backoff = FIRST_BACKOFF_MILLIS;
        source.recovered();
        if (!written.isEmpty()) {
            if (!reservation.held().exists()) {
                foundHistory = written.floor() != MarkFile.NO_HISTORY;
            }
            source.publish(reservation.hold(written, platform.uptimeMillis() - start));
        }
    }

    private void backOff(IdGenerationException failure) {
        source.failed(failure);
        retryAt = platform.uptimeMillis() + backoff;
        backoff = Math.min(2 * backoff, LONGEST_BACKOFF_MILLIS);
    }

    /** The job's last step. */
    void giveBack(long lastTick) {
        platform.await(() -> tryToGiveBack(lastTick), WindowSource.STALL_MILLIS);
    }

    /** False if the file is locked just now. */
    private boolean tryToGiveBack(long lastTick) {
        try {
            return !reservation.held().exists()
                    || file.update((stored, written) -> reservation.giveBack(stored, lastTick)) != null;
        } catch (IOException | RuntimeException e) {
            settings.log().debug("The rest of the window was not given back, and passes by itself: " + reason(e));
            return true;
        }
    }

    static String reason(Exception e) {
        return e.getClass().getSimpleName() + ": " + Messages.causes(e);
    }

    private record Request(long tick, long millis) {}
}
