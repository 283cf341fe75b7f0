package io.github.snowflakeid;

import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Short windows taken on demand from a file, so that restarts and processes on one host can share a worker ID. */
final class LocalMarks extends WindowSource {

    private static final long WINDOW_MILLIS = 100;
    private static final long LONGEST_WINDOW_MILLIS = 1_000;

    /** Keeps threads out of {@link MarkFile}'s monitor, and guards every instance's fields. */
    private static final ReentrantLock JVM = new ReentrantLock();

    private final IdLayout layout;
    private final int node;
    private final MarkFile file;

    private Span held = Span.NONE;
    private Span proposed = Span.NONE;
    private long lastUpdateMillis;
    private boolean closed;

    private LocalMarks(Settings settings, int node, StateDirectory directory) {
        super(settings);
        this.node = node;
        layout = settings.layout();
        file = new MarkFile(directory, settings, node);
    }

    static WindowSource open(Settings settings, int node, StateDirectory directory) {
        LocalMarks marks = new LocalMarks(settings, node, directory);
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
            log().log(
                            Level.WARNING,
                            "Going on with no history: a restart on an earlier clock, or a second process with this worker ID,"
                                    + " can repeat IDs. The default of " + unusable.getMessage());
            return new NoMarks(settings, node);
        }
    }

    private void start() throws IOException {
        if (!retry(() -> tryReserve(Math.max(0, layout.tickAt(settings.clock().millis())), 0))) {
            throw new WorkerUnavailableException(Messages.of(
                    "The file " + Messages.quote(file.path()) + " stayed locked for " + requestTimeoutMillis() + " ms.",
                    "Resume or end the process that locks it, or set another snowflake.state-directory."));
        }
        if (held.floor() == MarkFile.NO_HISTORY) {
            NoMarks.outwaitPredecessor(settings);
        }
    }

    @Override
    void request(long tick, long millis) {
        try {
            if (tryReserve(tick, millis)) {
                recovered();
            }
        } catch (IOException | SettingException e) {
            throw failed(new WorkerUnavailableException(
                    Messages.of(
                            "Cannot update the file " + Messages.quote(file.path()) + " (" + reason(e) + ").",
                            "Make snowflake.state-directory usable again; no restart is needed."),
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
            if (!file.update(stored -> propose(stored, tick, millis).mark())) {
                return false;
            }
            lastUpdateMillis = settings.platform().uptimeMillis() - start;
            held = proposed;
            publish(Window.between(node, held.floor(), held.mark(), layout));
            return true;
        } finally {
            JVM.unlock();
        }
    }

    private Span propose(long stored, long tick, long millis) {
        long above = stored;
        if (held.exists() && stored < held.mark()) {
            // The file was lost or damaged while in use. Step over what a process that shares it is likely to hold.
            above = Math.max(held.mark(), layout.endOf(tick))
                    + Math.min(settings.maxBorrow(), settings.maxRollback())
                    + WINDOW_MILLIS;
        }
        long firstFree = Window.firstTickAbove(above, layout);
        long now = settings.clock().millis();
        long ahead = layout.startOf(firstFree) - now;
        long patience =
                !held.exists() ? Math.max(settings.maxWait(), 1_000 + layout.tickMillis()) : aheadTimeoutMillis();
        if (firstFree > tick && ahead - settings.maxRollback() > patience) {
            throw Refusal.clockBehind(settings, now, ahead, recovery());
        }
        // On a slow disk, a short window would be over before it was written.
        long needed = Math.max(millis, 3 * lastUpdateMillis);
        long length = Math.max(WINDOW_MILLIS, Math.min(needed, LONGEST_WINDOW_MILLIS));
        long last = Math.max(tick, firstFree) + Math.max(1, length / layout.tickMillis()) - 1;
        boolean continuesOurs = held.exists() && stored == held.mark();
        proposed = new Span(continuesOurs ? held.floor() : above, layout.endOf(Math.min(last, layout.lastTick())));
        return proposed;
    }

    @Override
    long requestTimeoutMillis() {
        return Issuer.STALL_MILLIS;
    }

    /** Other processes' windows are no fault of the clock, so they are waited out even if {@code max-wait} is 0. */
    @Override
    long aheadTimeoutMillis() {
        return Math.max(settings.maxWait(), Issuer.STALL_MILLIS + layout.tickMillis());
    }

    /** Only callers use the file, so after a failure an idle generator must look again to learn that it is over. */
    @Override
    @Nullable
    IdGenerationException obstacle(long tick) {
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
    String recovery() {
        return "stop the application, remove " + file.path() + " and start it again";
    }

    @Override
    void close(long lastTick) {
        long used = Math.max(0, layout.endOf(lastTick));
        try {
            retry(() -> tryGiveBack(used));
        } catch (IOException | SettingException e) {
            log().log(Level.DEBUG, "The rest of the window was not given back; it passes by itself.", e);
        }
    }

    private boolean tryGiveBack(long used) throws IOException {
        if (!JVM.tryLock()) {
            return false;
        }
        try {
            closed = true;
            // Only if nobody reserved after us, and never below what was reserved before us.
            return file.update(stored -> stored == held.mark() ? Math.max(held.floor(), used) : stored);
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

    /** The mark that a window replaced, and the one that it wrote. */
    private record Span(long floor, long mark) {
        static final Span NONE = new Span(MarkFile.NO_HISTORY, MarkFile.NO_HISTORY);

        boolean exists() {
            return mark != MarkFile.NO_HISTORY;
        }
    }

    private interface Attempt {
        boolean succeeds() throws IOException;
    }
}
