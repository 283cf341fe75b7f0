package io.github.snowflakeid;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A store shared by all instances, from which each claims a worker ID. To use one of your own, implement a read and a
 * compare-and-set over short ASCII texts; the generator does the rest.
 *
 * <p>IDs are unique as long as the store keeps the writes that it acknowledged. Calls come from a background thread,
 * never from a caller of {@link IdGenerator#nextId}, and each must have a time-out. Throw
 * {@link IllegalArgumentException} for a failure that waiting cannot cure, such as a wrong password: it stops start-up
 * at once. Any other exception is retried, and a write that threw may still take effect later. An
 * exception's message is logged, so keep secrets out of it.
 *
 * <p>Several generators may share a store. Whoever creates it closes it, after them.
 */
public non-sealed interface MarkStore extends WorkerIdStrategy, AutoCloseable {

    /**
     * Reads a namespace.
     *
     * @param namespace up to 64 letters, digits and {@code ._-}; case matters
     * @return its entries by key, including every write acknowledged before this call
     */
    Map<String, String> readAll(String namespace);

    /**
     * Reads one entry. This runs every few seconds, so override it if that is cheaper than reading them all.
     *
     * @param namespace the namespace
     * @param key the key
     * @return the value, or null if there is none
     */
    default @Nullable String read(String namespace, String key) {
        return readAll(namespace).get(key);
    }

    /**
     * Writes an entry, atomically and durably, if it still has the expected value.
     *
     * @param namespace the namespace
     * @param key up to 32 characters
     * @param expected the value last read, or null if there must be none
     * @param value up to 255 characters
     * @return whether the value was written
     */
    boolean compareAndSet(String namespace, String key, @Nullable String expected, String value);

    /** Frees the store's connections, if it has any of its own. */
    @Override
    default void close() {}
}
