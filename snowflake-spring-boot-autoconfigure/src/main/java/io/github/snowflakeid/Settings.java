package io.github.snowflakeid;

import java.time.InstantSource;

/** A generator's checked settings. Durations are in milliseconds. */
record Settings(
        IdLayout layout,
        InstantSource clock,
        Platform platform,
        String namespace,
        int datacenterId,
        int minWorkerId,
        int maxWorkerId,
        long maxBorrow,
        long maxRollback,
        long maxWait,
        long reserveAhead,
        long acquireTimeout,
        boolean randomSequenceStart) {

    /** The datacenter and worker bits together. */
    int node(int workerId) {
        return datacenterId << layout.workerBits() | workerId;
    }
}
