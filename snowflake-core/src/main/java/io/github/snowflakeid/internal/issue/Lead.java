package io.github.snowflakeid.internal.issue;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Tracks the excused lead: how much of the next ID's distance from the clock comes from a step back or from a window
 * that starts ahead, and not from borrowing.
 *
 * <p>It is kept with the low 32 bits of the clock reading that it belongs to, in one long, so that a step is counted
 * exactly once without a lock. Nothing here can cause a repeat: it decides only between issuing, waiting and refusing.
 */
final class Lead extends PaddedLong {

    private final Settings settings;
    private final AtomicLong steps = new AtomicLong();
    private final AtomicLong lastStepFrom = new AtomicLong(-1);

    Lead(Settings settings) {
        super(pack(settings.clock().millis(), 0));
        this.settings = settings;
    }

    /** Whether some call has already accepted this clock reading. */
    static boolean accepts(long state, long now) {
        return (int) state == (int) now;
    }

    static long excusedIn(long state) {
        return state >>> 32;
    }

    /** The excused lead at this reading, before the cap, where {@code nextTick} is the earliest that may be used. */
    long excused(long state, long now, long lastTick, long nextTick, Window window) {
        Bits bits = settings.bits();
        long excused = excusedIn(state) + stepBack(state, now);
        if (window.firstTick() > bits.tickAt(now)) {
            excused = Math.max(excused, bits.startOf(window.firstTick()) - now);
        }
        // Borrowing cannot explain more than its limit. This catches steps too large for 32 bits.
        excused = Math.max(excused, bits.startOf(lastTick) - now - settings.maxBorrow());
        return Math.max(0, Math.min(excused, bits.endOf(nextTick) - now));
    }

    /** Counts a step back once, however many calls see it. */
    void countStep(long state, long now) {
        if (stepBack(state, now) > 0 && lastStepFrom.getAndSet(state) != state) {
            steps.incrementAndGet();
        }
    }

    /** Records an acceptable reading. False if another thread recorded one first. */
    boolean accept(long expected, long now, long excused) {
        long next = pack(now, excused);
        return next == expected || compareAndSet(expected, next);
    }

    /** Records a reading that is no step back, unless there is a lead to work out. */
    boolean advance(long state, long now) {
        return state >>> 32 == 0 && (int) now - (int) state >= 0 && compareAndSet(state, now & 0xFFFF_FFFFL);
    }

    long stepsBack() {
        return steps.get();
    }

    private static long stepBack(long state, long now) {
        return Math.max(0, (int) state - (int) now);
    }

    private static long pack(long now, long excused) {
        return excused << 32 | (now & 0xFFFF_FFFFL);
    }
}
