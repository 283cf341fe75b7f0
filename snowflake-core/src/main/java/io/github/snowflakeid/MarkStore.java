package io.github.snowflakeid;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A store shared by all instances, from which each claims a worker ID. To use one of your own, implement a read and a
 * compare-and-set over short ASCII texts; the generator does the rest.
 *
 * <p>IDs are unique as long as the store keeps the writes that it acknowledged; if it loses some, running generators write their marks back. Calls come from a background thread,
 * never from a caller of {@link IdGenerator#nextId}, and each must have a time-out. Throw
 * {@link IllegalArgumentException} for a failure that waiting cannot cure, such as a wrong password: it stops start-up
 * at once. Any other exception is retried, and a write that threw may still take effect later. An
 * exception's message is logged, so keep secrets out of it.
 *
 * <p>A store that wraps another must forward the default methods too, or it loses what they offer.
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

    /** {@return how messages name this store} It is not {@code toString}, since that often shows a password. */
    default String description() {
        return "the store " + getClass().getName();
    }

    /**
     * Reads the store's own clock, if it has one. A host whose clock is ahead then cannot take a live holder's worker ID.
     *
     * @return the time, or nothing if the store cannot tell it
     */
    default Optional<Instant> time() {
        return Optional.empty();
    }

    /**
     * {@return whether losing everything is ordinary for this store, as for a cache} An empty namespace then counts as
     * wiped, unless {@link SnowflakeGenerator.Builder#reclaimWhenEmpty} says otherwise.
     */
    default boolean isForgetful() {
        return false;
    }

    /**
     * Offers one generator a lease, if this store can tell who is alive. It must not call the store.
     *
     * @param namespace the generator's namespace
     * @return a lease that holds no key yet, or nothing if the store has no leases
     */
    default Optional<Lease> newLease(String namespace) {
        return Optional.empty();
    }

    /** Frees the store's connections, if it has any of its own. */
    @Override
    default void close() {}

    /**
     * A generator's sign of life: an entry that {@link #readAll} lists only for as long as the lease is renewed. It
     * decides how soon a worker ID is reused, never whether an ID repeats. One thread uses it at a time.
     */
    interface Lease {

        /** {@return how often to call {@link #renew}} */
        Duration renewalInterval();

        /**
         * In one atomic step, creates the leased entry and does a {@link #compareAndSet}; or does neither.
         *
         * @param leasedKey the key to hold, which must be absent; its value is the store's choice
         * @param key the key to write
         * @param expected its value last read, or null if there must be none
         * @param value its new value
         * @return whether both were written
         */
        boolean acquire(String leasedKey, String key, @Nullable String expected, String value);

        /**
         * Keeps the lease alive. If the leased entry is gone, creates it again provided that another has a given value.
         *
         * @param leasedKey the key to hold
         * @param key the other entry's key
         * @param expected the value that it must have
         */
        void renew(String leasedKey, String key, String expected);

        /** Removes the leased entries. The lease may be used again afterwards. */
        void revoke();
    }
}
