package io.github.snowflakeid;

import io.github.snowflakeid.internal.issue.Issuer;

/** A source of unique, increasing, non-negative 64-bit IDs. Safe for use by many threads. */
@FunctionalInterface
public interface IdGenerator {

    /**
     * Issues one ID.
     *
     * @return an ID larger than every ID that this generator returned before the call began
     * @throws IdGenerationException if no ID can be issued safely now; later calls succeed once the cause is gone
     */
    long nextId();

    /**
     * Issues many IDs. A refused batch may leave a gap, but never causes a repeat.
     *
     * @param count how many: at most 10,000,000, and at most ten seconds of the layout's rate
     * @return the IDs, ascending
     * @throws IllegalArgumentException if the count is negative or too large
     * @throws IdGenerationException if the IDs cannot be issued safely now
     */
    default long[] nextIds(int count) {
        long[] ids = Issuer.newBatch(count, Long.MAX_VALUE);
        for (int i = 0; i < count; i++) {
            ids[i] = nextId();
        }
        return ids;
    }
}
