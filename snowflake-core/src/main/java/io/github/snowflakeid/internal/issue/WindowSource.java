package io.github.snowflakeid.internal.issue;

import io.github.snowflakeid.IdGenerationException;
import io.github.snowflakeid.WorkerStatus;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Hands a generator its windows, and remembers how its store is doing. */
public abstract class WindowSource {

    /** The limit, on the monotonic clock, of waits that {@code max-wait} does not govern. */
    public static final long STALL_MILLIS = 3_000;

    protected final Settings settings;

    private volatile Window window = Window.NONE;
    private volatile @Nullable IdGenerationException failure;
    private final AtomicLong failures = new AtomicLong();
    private final AtomicLong losses = new AtomicLong();
    private final AtomicLong workerChanges = new AtomicLong();
    private int lastNode = -1;

    private volatile Watcher watcher = Watcher.NONE;

    protected WindowSource(Settings settings) {
        this.settings = settings;
    }

    /**
     * Asks for a window that reaches the tick, and does not wait for it. May refuse by throwing. The caller expects to use
     * about {@code millis} of it at once.
     */
    public abstract void request(long tick, long millis);

    /** How long a caller waits for a window that it asked for. */
    public long requestTimeoutMillis() {
        return settings.maxWait();
    }

    /** How long a caller waits for the clock to come within reach of a window that starts ahead. */
    public long aheadTimeoutMillis() {
        return settings.maxWait();
    }

    /** Why a caller that needs this tick, which is past the window, would be refused; null if it would not. */
    public @Nullable IdGenerationException obstacle(long tick) {
        return noWindow();
    }

    /** The refusal for a caller whose wait for a window is over. */
    public IdGenerationException noWindow() {
        return Refusals.noWindow(failure);
    }

    /** The worker IDs that a shared store has a record of. */
    public List<WorkerStatus> workers() {
        return List.of();
    }

    /** What an operator can do about a mark that is ahead of a correct clock. */
    public abstract String recovery();

    /** Gives back what lies past the last tick used, or -1. Called once, after issuing has stopped. */
    public abstract void close(long lastTick);

    /** Closes this source, and then tells the watcher. */
    public final void end(long lastTick) {
        try {
            close(lastTick);
        } finally {
            watcher.ended(lastTick);
        }
    }

    /** Sets the one watcher, before any ID is issued. It hears of the present window at once. */
    public final synchronized WindowSource watchedBy(Watcher watcher) {
        this.watcher = watcher;
        watcher.reaching(window.lastTick());
        return this;
    }

    /** Goes on counting where an earlier source of the same generator stopped. */
    final void countOnFrom(WindowSource earlier) {
        failures.addAndGet(earlier.failures());
        losses.addAndGet(earlier.losses());
        workerChanges.addAndGet(earlier.workerChanges());
    }

    public final Window window() {
        return window;
    }

    /** Only for a window that the store has confirmed, and from one thread at a time. */
    public final synchronized void publish(Window confirmed) {
        watcher.reaching(confirmed.lastTick());
        if (confirmed.node() >= 0) {
            if (lastNode >= 0 && lastNode != confirmed.node()) {
                workerChanges.incrementAndGet();
            }
            lastNode = confirmed.node();
        }
        window = confirmed;
    }

    public final IdGenerationException failed(IdGenerationException cause) {
        failures.incrementAndGet();
        failure = cause;
        return cause;
    }

    public final void recovered() {
        failure = null;
    }

    /** The failure of the latest attempt to use the store, or null if that succeeded. */
    public final @Nullable IdGenerationException failure() {
        return failure;
    }

    public final long failures() {
        return failures.get();
    }

    public final long workerChanges() {
        return workerChanges.get();
    }

    public final void countLoss() {
        losses.incrementAndGet();
    }

    public final long losses() {
        return losses.get();
    }

    /** Keeps a record of its own of how far a generator's IDs may reach. */
    public interface Watcher {

        Watcher NONE = new Watcher() {};

        /** Comes before any ID of a window that ends at this tick. */
        default void reaching(long lastTick) {}

        /** No ID lies past this tick, which is -1 if none was issued. */
        default void ended(long lastTick) {}
    }
}
