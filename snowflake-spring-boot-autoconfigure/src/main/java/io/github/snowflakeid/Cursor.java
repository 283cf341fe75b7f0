package io.github.snowflakeid;

import java.util.concurrent.atomic.AtomicLong;

/** The last ID issued, which is all the state that uniqueness and order depend on, and a count of IDs so far. */
final class Cursor extends PaddedLong {

    // Both are negative and have a used-up sequence, so no call continues from them.
    private static final long UNUSED = ~(1L << 62);
    private static final long STOPPED = -1;

    private final IdLayout layout;

    // IDs issued = settled + the last ID's sequence + 1. Only a change of tick touches these.
    private final AtomicLong settled = new AtomicLong();
    private final AtomicLong changesBegun = new AtomicLong();
    private final AtomicLong changesEnded = new AtomicLong();
    private final AtomicLong lastCount = new AtomicLong();

    Cursor(IdLayout layout) {
        super(UNUSED);
        this.layout = layout;
    }

    static boolean isStopped(long last) {
        return last == STOPPED;
    }

    /** The tick of a value from {@link #get}, or -1 if that is no ID. */
    long tickOf(long last) {
        return last < 0 ? -1 : last >>> layout.timeShift();
    }

    /** Issues the IDs after {@code last} up to {@code end}, in the same tick. */
    boolean advance(long last, long end) {
        return compareAndSet(last, end);
    }

    /** Issues the IDs from {@code first} up to {@code end}, in a later tick. */
    boolean changeTick(long last, long first, long end) {
        return replace(last, end, used(last) - (used(first) - 1));
    }

    /** Ends issuing for good, and returns the value that {@link #get} had. */
    long stop() {
        while (true) {
            long last = get();
            if (replace(last, STOPPED, used(last))) {
                return last;
            }
        }
    }

    long issued() {
        for (int attempt = 0; attempt < 100; attempt++) {
            long ended = changesEnded.get();
            long count = settled.get() + used(get());
            if (changesBegun.get() == ended) {
                return lastCount.accumulateAndGet(count, Math::max);
            }
        }
        return lastCount.get();
    }

    private boolean replace(long last, long next, long settle) {
        changesBegun.incrementAndGet();
        boolean replaced = advance(last, next);
        if (replaced) {
            settled.addAndGet(settle);
        }
        changesEnded.incrementAndGet();
        return replaced;
    }

    private long used(long id) {
        return id < 0 ? 0 : ((id & layout.sequenceMask()) >>> layout.sequenceShift()) + 1;
    }
}
