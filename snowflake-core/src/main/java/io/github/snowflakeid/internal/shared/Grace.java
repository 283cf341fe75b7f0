package io.github.snowflakeid.internal.shared;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.internal.Formats;
import io.github.snowflakeid.internal.issue.Settings;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The pause after a store has lost writes, in which holders put their marks back and nobody gains new ticks. Stored
 * format: {@code snowflake-grace/1 token=<32 hex digits> <open|closed>}.
 *
 * <p>The entry holds no deadline, because one from a wrong clock would block everyone for good. Each instance times it on
 * its monotonic clock from when it first sees it, and the first whose time is up closes it.
 */
final class Grace {

    static final String KEY = "grace";

    private static final String OPEN = " open";

    private final Settings settings;
    private final MarkStore store;
    private @Nullable String timed;
    private long closesAt;

    Grace(Settings settings, MarkStore store) {
        this.settings = settings;
        this.store = store;
    }

    /**
     * Opens a grace unless one is open, and times it from now. A new loss replaces a grace that we knew of before it,
     * because others are timing that one too and would close it early.
     */
    void open(boolean newLoss) {
        for (int attempt = 0; attempt < 3; attempt++) {
            String stored = store.read(settings.namespace(), KEY);
            boolean isOpen = stored != null && stored.endsWith(OPEN) && !(newLoss && stored.equals(timed));
            String text =
                    isOpen ? Objects.requireNonNull(stored) : "snowflake-grace/1 token=" + Formats.newToken() + OPEN;
            if (isOpen || store.compareAndSet(settings.namespace(), KEY, stored, text)) {
                time(text);
                return;
            }
        }
        throw new IllegalStateException("it does not take the entry " + KEY);
    }

    /** Reads the entry, and closes it if its time is up. */
    boolean isOpen() {
        return isOpen(store.read(settings.namespace(), KEY));
    }

    /** Judges the entry as it was just read, and closes it if its time is up. */
    boolean isOpen(@Nullable String stored) {
        if (stored != null && stored.endsWith(OPEN)) {
            if (!stored.equals(timed)) {
                time(stored);
            }
            String closed = stored.substring(0, stored.length() - OPEN.length()) + " closed";
            if (millisLeft() > 0 || !store.compareAndSet(settings.namespace(), KEY, stored, closed)) {
                return true;
            }
        }
        timed = null;
        return false;
    }

    boolean wasOpenWhenLastRead() {
        return timed != null;
    }

    long millisLeft() {
        return closesAt - settings.platform().uptimeMillis();
    }

    private void time(String text) {
        timed = text;
        closesAt = settings.platform().uptimeMillis() + settings.reclaimGrace();
    }
}
