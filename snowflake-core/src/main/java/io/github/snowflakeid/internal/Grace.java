package io.github.snowflakeid.internal;

import io.github.snowflakeid.MarkStore;
import java.util.Objects;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The pause after a store has lost writes, in which instances write back what they hold and nobody reserves more. Stored
 * format: {@code snowflake-grace/1 token=<32 hex digits> <open|closed>}.
 *
 * <p>The entry holds no deadline, because one from a wrong clock would block everyone for good. Each instance times it on
 * its monotonic clock from when it first sees it, and the first whose time is up closes it.
 */
public final class Grace {

    public static final String KEY = "grace";

    private static final String OPEN = " open";
    private static final String CLOSED = " closed";

    private final MarkStore store;
    private final String namespace;
    private final long millis;
    private final LongSupplier uptime;
    private @Nullable String timed;
    private long closesAt;

    public Grace(MarkStore store, String namespace, long millis, LongSupplier uptime) {
        this.store = store;
        this.namespace = namespace;
        this.millis = millis;
        this.uptime = uptime;
    }

    /**
     * Opens a grace unless one is open, and times it from now. A new loss replaces a grace that we knew of before it,
     * because others are timing that one too and would close it early.
     */
    public void open(boolean newLoss) {
        for (int attempt = 0; attempt < 3; attempt++) {
            String stored = store.read(namespace, KEY);
            boolean isOpen = stored != null && stored.endsWith(OPEN) && !(newLoss && stored.equals(timed));
            String text = isOpen ? Objects.requireNonNull(stored) : "snowflake-grace/1 token=" + Chance.token() + OPEN;
            if (isOpen || store.compareAndSet(namespace, KEY, stored, text)) {
                time(text);
                return;
            }
        }
        throw new IllegalStateException("it does not take the entry " + KEY);
    }

    /** Reads the entry, and closes it if its time is up. */
    public boolean isOpen() {
        return isOpen(store.read(namespace, KEY));
    }

    /** Judges the entry as it was just read, and closes it if its time is up. */
    public boolean isOpen(@Nullable String stored) {
        if (stored != null && stored.endsWith(OPEN)) {
            if (!stored.equals(timed)) {
                time(stored);
            }
            String closed = stored.replace(OPEN, CLOSED);
            if (millisLeft() > 0 || !store.compareAndSet(namespace, KEY, stored, closed)) {
                return true;
            }
        }
        timed = null;
        return false;
    }

    /** Whether no grace began between two readings of the entry. */
    public static boolean isSame(@Nullable String earlier, @Nullable String later) {
        return Objects.equals(earlier, later)
                || (earlier != null && earlier.replace(OPEN, CLOSED).equals(later));
    }

    public boolean wasOpenWhenLastRead() {
        return timed != null;
    }

    public long millisLeft() {
        return closesAt - uptime.getAsLong();
    }

    private void time(String text) {
        timed = text;
        closesAt = uptime.getAsLong() + millis;
    }
}
