package io.github.snowflakeid;

import io.github.snowflakeid.internal.host.HostClaim;
import java.util.Objects;

/**
 * Where a generator's worker ID comes from. It is either a number known to this process ({@link #fixed},
 * {@link #hostname()}, {@link #automatic()}), guarded by a file on this host, or a {@link MarkStore} that all instances share.
 *
 * <p>In Spring, a bean of this type is used unless {@code snowflake.strategy} is set.
 */
public sealed interface WorkerIdStrategy permits AutomaticStrategy, LocalStrategy, MarkStore {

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
        return new HostnameHash(null);
    }

    /**
     * Hashes a name. Names that differ only in the number ending their first label ({@code web-1}, {@code web-2}) get
     * different worker IDs while those numbers differ by less than the pool's size. Other names can collide.
     *
     * @param name the host's name
     * @return the strategy
     */
    static WorkerIdStrategy hostname(String name) {
        return new HostnameHash(Objects.requireNonNull(name, "name"));
    }

    /**
     * Does what {@code snowflake.strategy=local} does: {@link #automatic(String)} with this host's name.
     *
     * @return the strategy
     */
    static WorkerIdStrategy automatic() {
        return new AutomaticStrategy(new HostnameHash(null), HostClaim.FOLDER);
    }

    /**
     * Hashes a name as {@link #hostname(String)} does, but takes another worker ID if a generator on this host uses
     * that one with another state directory. Only generators with this strategy notice each other, and only where
     * {@code /dev/shm} exists, so not on macOS or Windows. For the name {@code localhost}, the worker ID is drawn at
     * random and remembered in the state directory. Two hosts that get the same worker ID can repeat IDs.
     *
     * @param name the host's name
     * @return the strategy
     */
    static WorkerIdStrategy automatic(String name) {
        return new AutomaticStrategy(new HostnameHash(Objects.requireNonNull(name, "name")), HostClaim.FOLDER);
    }
}
