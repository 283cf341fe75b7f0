package io.github.snowflakeid;

import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Hands a generator its windows, and remembers how its store is doing. */
abstract class WindowSource {

    final Settings settings;

    private volatile Window window = Window.NONE;
    private volatile @Nullable IdGenerationException failure;
    private final AtomicLong failures = new AtomicLong();
    private final AtomicLong workerChanges = new AtomicLong();
    private int lastNode = -1;

    WindowSource(Settings settings) {
        this.settings = settings;
    }

    /**
     * Asks for a window that reaches the tick, and does not wait for it. May refuse by throwing. The caller expects to use
     * about {@code millis} of it at once.
     */
    abstract void request(long tick, long millis);

    /** How long a caller waits for a window that it asked for. */
    long requestTimeoutMillis() {
        return settings.maxWait();
    }

    /** How long a caller waits for the clock to come within reach of a window that starts ahead. */
    long aheadTimeoutMillis() {
        return settings.maxWait();
    }

    /** Why a caller that needs this tick, which is past the window, would be refused; null if it would not. */
    @Nullable
    IdGenerationException obstacle(long tick) {
        return Refusal.noWindow(failure);
    }

    /** What an operator can do about a mark that is ahead of a correct clock. */
    abstract String recovery();

    /** Gives back what lies past the last tick used, or -1. Called once, after issuing has stopped. */
    abstract void close(long lastTick);

    /** Looked up when needed: finding the JDK's logging costs a quiet start-up several milliseconds. */
    static System.Logger log() {
        return System.getLogger(SnowflakeGenerator.class.getName());
    }

    final Window window() {
        return window;
    }

    /** Only for a window that the store has confirmed, and from one thread at a time. */
    final void publish(Window confirmed) {
        if (confirmed.node() >= 0) {
            if (lastNode >= 0 && lastNode != confirmed.node()) {
                workerChanges.incrementAndGet();
            }
            lastNode = confirmed.node();
        }
        window = confirmed;
    }

    final IdGenerationException failed(IdGenerationException cause) {
        failures.incrementAndGet();
        failure = cause;
        return cause;
    }

    final void recovered() {
        failure = null;
    }

    /** The failure of the latest attempt to use the store, or null if that succeeded. */
    final @Nullable IdGenerationException failure() {
        return failure;
    }

    final long failures() {
        return failures.get();
    }

    final long workerChanges() {
        return workerChanges.get();
    }
}
