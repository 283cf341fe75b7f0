package io.github.snowflakeid.internal.issue;

import io.github.snowflakeid.IdGenerationException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Counts a generator's IDs and refusals. IDs in the present tick are read off the cursor's sequence, so that only a change
 * of tick pays for counting.
 */
final class Tally {

    /** The values of the tag {@code cause}, in upper case. */
    enum Cause {
        CLOCK_MOVED_BACKWARDS,
        CLOCK_OUT_OF_RANGE,
        CLOCK_STALLED,
        WORKER_UNAVAILABLE,
        CLOSED
    }

    private final long sequenceMask;
    private final int sequenceShift;
    private final Cursor cursor;
    private final AtomicLongArray refusals = new AtomicLongArray(Cause.values().length);

    /** The number of IDs issued, less those that the cursor's sequence accounts for. */
    private final AtomicLong settled = new AtomicLong();

    // A reader trusts its sum only if no change of tick overlapped it.
    private final AtomicLong changesBegun = new AtomicLong();
    private final AtomicLong changesEnded = new AtomicLong();
    private final AtomicLong lastCount = new AtomicLong();

    Tally(Bits bits, Cursor cursor) {
        sequenceMask = bits.sequenceMask();
        sequenceShift = bits.sequenceShift();
        this.cursor = cursor;
    }

    /** Moves the cursor out of its tick, which issues {@code count} IDs. False if another thread moved it first. */
    boolean leaveTick(long last, long next, int count) {
        changesBegun.incrementAndGet();
        boolean moved = cursor.compareAndSet(last, next);
        if (moved) {
            settled.addAndGet(inSequence(last) + count - inSequence(next));
        }
        changesEnded.incrementAndGet();
        return moved;
    }

    long issued() {
        for (int attempt = 0; attempt < 100; attempt++) {
            long ended = changesEnded.get();
            long count = settled.get() + inSequence(cursor.get());
            if (changesBegun.get() == ended) {
                return lastCount.accumulateAndGet(count, Math::max);
            }
        }
        return lastCount.get();
    }

    /** Counts a refusal, and returns it to be thrown. */
    @SuppressWarnings("EnumOrdinal")
    IdGenerationException refused(Cause cause, IdGenerationException refusal) {
        refusals.incrementAndGet(cause.ordinal());
        return refusal;
    }

    @SuppressWarnings("EnumOrdinal")
    Map<String, Long> refusals() {
        Map<String, Long> counts = new LinkedHashMap<>();
        for (Cause cause : Cause.values()) {
            counts.put(cause.name().toLowerCase(Locale.ROOT), refusals.get(cause.ordinal()));
        }
        return Collections.unmodifiableMap(counts);
    }

    private long inSequence(long id) {
        return id < 0 ? 0 : ((id & sequenceMask) >>> sequenceShift) + 1;
    }
}
