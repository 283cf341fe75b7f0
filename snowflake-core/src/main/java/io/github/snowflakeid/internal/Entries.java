package io.github.snowflakeid.internal;

import io.github.snowflakeid.MarkStore;
import org.jspecify.annotations.Nullable;

/** What the generator and the counters both do with a shared store's entries. */
public final class Entries {

    private Entries() {}

    /** Writes our text unless the entry has one, and returns the text that stands. {@code found} was just read. */
    public static String writeOnce(MarkStore store, String namespace, String key, @Nullable String found, String ours) {
        String stored = found != null
                ? found
                : store.compareAndSet(namespace, key, null, ours) ? ours : store.read(namespace, key);
        if (stored == null) {
            throw new IllegalStateException("it neither took the entry " + key + " nor shows one");
        }
        return stored;
    }
}
