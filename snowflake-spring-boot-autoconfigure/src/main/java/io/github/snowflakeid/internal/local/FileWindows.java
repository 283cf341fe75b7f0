package io.github.snowflakeid.internal.local;

import io.github.snowflakeid.ClockMovedBackwardsException;
import io.github.snowflakeid.IdGenerationException;
import io.github.snowflakeid.WorkerUnavailableException;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.Platform;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.internal.issue.Bits;
import io.github.snowflakeid.internal.issue.Refusals;
import io.github.snowflakeid.internal.issue.Settings;
import io.github.snowflakeid.internal.issue.Window;
import io.github.snowflakeid.internal.issue.WindowSource;
import java.io.IOException;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Short windows taken on demand from a file, so that restarts and processes on one host can share a worker ID. */
public final class FileWindows extends WindowSource {

    private static final long WINDOW_MILLIS = 100;
    private static final long LONGEST_WINDOW_MILLIS = 1_000;

    /** Keeps threads out of {@link MarkFile}'s monitor, and guards every instance's fields. */
    private static final ReentrantLock JVM = new ReentrantLock();

    private final Bits bits;
    private final int node;
    private final MarkFile file;

    private Span held = Span.NONE;
    private long lastUpdateMillis;
    private boolean closed;

    private FileWindows(Settings settings, int node, StateDirectory directory) {
        super(settings);
        this.node = node;
        bits = settings.bits();
        file = new MarkFile(directory, settings, node);
    }

    public static WindowSource open(Settings settings, int node, StateDirectory directory) {
        FileWindows marks = new FileWindows(settings, node, directory);
        try {
            marks.start();
            return marks;
        } catch (IOException e) {
            SettingException unusable = new SettingException(
                    "state-directory",
                    directory.path(),
                    "it cannot be used (" + reason(e) + ").",
                    "Set snowflake.state-directory to a directory that this user can write to.");
            if (!directory.isDefault()) {
                throw unusable.because(e);
            }
            settings.log()
                    .warn(
                            "Going on with no history: a restart on an earlier clock, or a second process with this worker ID,"
                                    + " can repeat IDs. The default of " + unusable.getMessage());
            return new MemoryWindows(settings, node);
        }
    }

    private void start() throws IOException {
        if (!retry(() -> tryReserve(Math.max(0, bits.tickAt(settings.clock().millis())), 0))) {
            throw new WorkerUnavailableException(
                    "The file " + Messages.quote(file.path()) + " stayed locked for " + requestTimeoutMillis() + " ms.",
                    "Resume or end the process that locks it, or set another snowflake.state-directory.",
                    null);
        }
        if (held.floor() == MarkFile.NO_HISTORY) {
            MemoryWindows.outwaitPredecessor(settings);
        }
    }

    @Override
    public void request(long tick, long millis) {
        try {
            if (tryReserve(tick, millis)) {
                recovered();
            }
        } catch (IOException | SettingException e) {
            throw failed(new WorkerUnavailableException(
                    "Cannot update the file " + Messages.quote(file.path()) + " (" + reason(e) + ").",
                    "Make snowflake.state-directory usable again; no restart is needed.",
                    e));
        } catch (ClockMovedBackwardsException e) {
            throw failed(e);
        }
    }

    /** False if the file is locked just now. */
    private boolean tryReserve(long tick, long millis) throws IOException {
        if (!JVM.tryLock()) {
            return false;
        }
        try {
            if (closed || tick <= window().lastTick()) {
                return true;
            }
            long start = settings.platform().uptimeMillis();
            Span written = file.update(stored -> propose(stored, tick, millis));
            if (written == null) {
                return false;
            }
            lastUpdateMillis = settings.platform().uptimeMillis() - start;
            held = written;
            publish(Window.between(node, held.floor(), held.mark(), bits));
            return true;
        } finally {
            JVM.unlock();
        }
    }

    private Span propose(long stored, long tick, long millis) {
        long above = stored;
        if (held.exists() && stored < held.mark()) {
            // The file was lost or damaged while in use. Step over what a process that shares it is likely to hold.
            above = Math.max(held.mark(), bits.endOf(tick))
                    + Math.min(settings.maxBorrow(), settings.maxRollback())
                    + WINDOW_MILLIS;
        }
        long firstFree = Window.firstTickAbove(above, bits);
        long now = settings.clock().millis();
        long ahead = bits.startOf(firstFree) - now;
        long maxWaitForClock =
                !held.exists() ? Math.max(settings.maxWait(), 1_000 + bits.tickMillis()) : aheadTimeoutMillis();
        if (firstFree > tick && ahead - settings.maxRollback() > maxWaitForClock) {
            throw Refusals.clockBehind(settings, now, ahead, recovery());
        }
        // On a slow disk, a short window would be over before it was written.
        long needed = Math.max(millis, 3 * lastUpdateMillis);
        long length = Math.max(WINDOW_MILLIS, Math.min(needed, LONGEST_WINDOW_MILLIS));
        long last = Math.max(tick, firstFree) + Math.max(1, length / bits.tickMillis()) - 1;
        boolean continuesOurs = held.exists() && stored == held.mark();
        return new Span(continuesOurs ? held.floor() : above, bits.endOf(Math.min(last, bits.lastTick())));
    }

    @Override
    public long requestTimeoutMillis() {
        return STALL_MILLIS;
    }

    /** Other processes' windows are no fault of the clock, so they are waited out even if {@code max-wait} is 0. */
    @Override
    public long aheadTimeoutMillis() {
        return Math.max(settings.maxWait(), STALL_MILLIS + bits.tickMillis());
    }

    /** Only callers use the file, so after a failure an idle generator must look again to learn that it is over. */
    @Override
    public @Nullable IdGenerationException obstacle(long tick) {
        try {
            if (failure() != null) {
                request(tick, 0);
            }
            return failure();
        } catch (IdGenerationException e) {
            return e;
        }
    }

    @Override
    public String recovery() {
        return "stop the application, remove " + file.path() + " and start it again";
    }

    @Override
    public void close(long lastTick) {
        long used = Math.max(0, bits.endOf(lastTick));
        try {
            retry(() -> tryGiveBack(used));
        } catch (IOException | SettingException e) {
            settings.log().debug("The rest of the window was not given back, and passes by itself: " + reason(e));
        }
    }

    private boolean tryGiveBack(long used) throws IOException {
        if (!JVM.tryLock()) {
            return false;
        }
        try {
            closed = true;
            // Only if nobody reserved after us, and never below what was reserved before us.
            return file.update(
                            stored -> new Span(stored, stored == held.mark() ? Math.max(held.floor(), used) : stored))
                    != null;
        } finally {
            JVM.unlock();
        }
    }

    private boolean retry(Attempt attempt) throws IOException {
        Platform platform = settings.platform();
        long deadline = platform.uptimeMillis() + requestTimeoutMillis();
        while (!attempt.succeeds()) {
            if (platform.uptimeMillis() > deadline) {
                return false;
            }
            platform.sleep(1);
        }
        return true;
    }

    private static String reason(Exception e) {
        return e.getClass().getSimpleName() + ": " + Messages.causes(e);
    }

    private interface Attempt {
        boolean succeeds() throws IOException;
    }
}
