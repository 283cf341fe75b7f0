package io.github.snowflakeid;

import io.github.snowflakeid.internal.Hostname;

/**
 * Where a generator's worker ID comes from. It is either a number known to this process ({@link #fixed},
 * {@link #hostname()}), guarded by a file on this host, or a {@link MarkStore} that all instances share.
 *
 * <p>In Spring, a bean of this type is used unless {@code snowflake.strategy} is set.
 */
public sealed interface WorkerIdStrategy permits LocalStrategy, MarkStore {

    /**
     * Uses a number that you or your platform assigns. Hosts that get the same number can repeat IDs.
     *
     * @param workerId a number within the layout's worker bits
     * @return the strategy
     */
    static WorkerIdStrategy fixed(int workerId) {
        return new LocalStrategy.Fixed(workerId);
    }

    /**
     * Hashes this host's name, found with no DNS look-up. Hosts whose hashes collide can repeat IDs.
     *
     * @return the strategy
     */
    static WorkerIdStrategy hostname() {
        return hostname(Hostname.ofThisHost());
    }

    /**
     * Hashes a name. Names that differ only in the number ending their first label ({@code web-1}, {@code web-2}) get
     * different worker IDs while those numbers differ by less than the pool's size. Other names can collide.
     *
     * @param name the host's name
     * @return the strategy
     */
    static WorkerIdStrategy hostname(String name) {
        return new HostnameHash(name);
    }
}
