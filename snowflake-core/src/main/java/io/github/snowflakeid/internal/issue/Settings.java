package io.github.snowflakeid.internal.issue;

import io.github.snowflakeid.internal.Log;
import io.github.snowflakeid.internal.run.Platform;
import java.time.Duration;
import java.time.InstantSource;

/**
 * A generator's checked settings. Durations are in milliseconds.
 *
 * @param hashedWorkerId the worker ID that this host's name gives an instance which uses no store, or -1 if none runs
 */
public record Settings(
        Bits bits,
        InstantSource clock,
        Platform platform,
        Log log,
        String namespace,
        String applicationName,
        int datacenterId,
        int minWorkerId,
        int maxWorkerId,
        long maxBorrow,
        long maxRollback,
        long maxWait,
        long reserveAhead,
        long acquireTimeout,
        long reclaimGrace,
        boolean reclaimWhenEmpty,
        boolean randomSequenceStart,
        int hashedWorkerId) {

    /** The upper limit of the durations that an ID may be ahead by, since {@link Lead} has 31 bits for them. */
    public static final Duration LONGEST_LEAD = Duration.ofDays(24);

    public int node(int workerId) {
        return bits.node(datacenterId, workerId);
    }
}
