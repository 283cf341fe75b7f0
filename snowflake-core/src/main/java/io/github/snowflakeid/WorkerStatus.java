package io.github.snowflakeid;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One worker ID of a pool, as {@link SnowflakeGenerator#workers} found it in the store.
 *
 * @param workerId the worker ID
 * @param state whether it can be claimed, judged from this host
 * @param mark the last millisecond that was reserved for it, or null if that is missing or unreadable
 * @param holder the host, process ID and application that claimed it last, or null if that was not recorded
 */
public record WorkerStatus(
        int workerId,
        State state,
        @Nullable Instant mark,
        @Nullable String holder) {

    /** Whether a worker ID can be claimed, and if not, why. */
    public enum State {
        /** It can be claimed. */
        FREE,
        /** Its holder is alive. On a store with no leases, the holder may also have crashed since it last wrote. */
        HELD,
        /** Its holder is gone, and its mark has yet to pass. */
        RESTING,
        /** Its mark is further ahead than a reservation explains: this clock is behind, or its holder's was ahead. */
        FAR_FUTURE,
        /** Its entry is no mark, so it is skipped. */
        UNREADABLE
    }
}
