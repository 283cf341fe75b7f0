package io.github.snowflakeid.internal.local;

import io.github.snowflakeid.internal.issue.Bits;
import io.github.snowflakeid.internal.issue.Cursor;
import io.github.snowflakeid.internal.issue.Refusals;
import io.github.snowflakeid.internal.issue.Settings;
import io.github.snowflakeid.internal.issue.Window;
import io.github.snowflakeid.internal.issue.WindowSource;

/**
 * What one generator holds under a local mark, and the rules by which it moves that mark. Each rule turns the stored
 * mark into the span to write, and runs under the mark's lock. Not for use by two threads at once.
 */
final class Reservation {

    /** The window of a generator that has a file to itself, and the most that a busy sharer grows to. */
    static final long WINDOW_MILLIS = 100;

    /** How far past the clock a window is extended before anyone asks. */
    static final long AHEAD_MILLIS = 200;

    private static final long SHORTEST_MILLIS = 2;
    private static final long LONGEST_MILLIS = 1_000;
    private static final long SHARED_FOR_MILLIS = 5_000;
    private static final long SAME_CALL_MILLIS = 50;

    private final Settings settings;
    private final Bits bits;
    private final int node;
    private final Cursor cursor;
    private final String recovery;
    private final long loneMillis;

    private Span held = Span.NONE;
    private long length = SHORTEST_MILLIS;
    private long sharedUntil = Long.MIN_VALUE;
    private long lastUpdateMillis;
    private long heldAt;

    /** The first tick of the latest window that a caller asked for. */
    private long askedFrom = -1;

    /** While nobody else moves the mark, a caller gets at least {@code loneMillis}. */
    Reservation(Settings settings, int node, Cursor cursor, String recovery, long loneMillis) {
        this.settings = settings;
        this.node = node;
        this.cursor = cursor;
        this.recovery = recovery;
        this.loneMillis = loneMillis;
        bits = settings.bits();
    }

    /** Other generators' windows are no fault of the clock, so they are waited out even if {@code max-wait} is 0. */
    static long aheadTimeoutMillis(Settings settings) {
        return Math.max(
                settings.maxWait(), WindowSource.STALL_MILLIS + settings.bits().tickMillis());
    }

    Span held() {
        return held;
    }

    boolean isShared() {
        return settings.platform().uptimeMillis() < sharedUntil;
    }

    /** Takes over a span that has been written, and returns its window. */
    Window hold(Span written, long tookMillis) {
        // The first update also loads classes, so it says little about the disk.
        lastUpdateMillis = held.exists() ? tookMillis : 0;
        heldAt = settings.platform().uptimeMillis();
        held = written;
        return Window.between(node, held.floor(), held.mark(), bits);
    }

    /**
     * A span that reaches the wanted tick and the clock, for a caller who expects to use {@code millis} at once. It lies
     * above the last mark that this JVM has {@code written}, which is higher than the stored one only after a loss.
     */
    Span reach(long stored, long written, long wanted, long millis) {
        long now = settings.clock().millis();
        long tick = Math.max(wanted, bits.tickAt(now));
        boolean continuesOurs = isOurs(stored) && stored >= written;
        long above = stored;
        if (held.exists() && stored < held.mark()) {
            // The file was lost or damaged while in use. Step over what a process that shares it is likely to hold.
            above = Math.max(held.mark(), bits.endOf(tick))
                    + Math.max(AHEAD_MILLIS, Math.min(settings.maxBorrow(), settings.maxRollback()) + WINDOW_MILLIS);
        }
        above = Math.max(above, written);
        long firstFree = Window.firstTickAbove(above, bits);
        long ahead = bits.startOf(firstFree) - now;
        long maxWaitForClock =
                held.exists() ? aheadTimeoutMillis(settings) : Math.max(settings.maxWait(), 1_000 + bits.tickMillis());
        if (firstFree > tick && ahead - settings.maxRollback() > maxWaitForClock) {
            throw Refusals.clockBehind(settings, now, ahead, recovery);
        }
        long first = Math.max(tick, firstFree);
        long needed = SHORTEST_MILLIS;
        if (held.exists()) {
            length = nextLength(wanted, now, ahead);
            askedFrom = first;
            // Every request names two ticks or more; only a batch names more.
            needed = Math.max(length, millis > 2 * bits.tickMillis() ? millis : 0);
            if (!isShared()) {
                // On a slow disk, a short window would be over before it was written.
                needed = Math.max(needed, Math.max(loneMillis, 3 * lastUpdateMillis));
            }
        }
        long last = first + Math.max(1, Math.min(needed, LONGEST_MILLIS) / bits.tickMillis()) - 1;
        return new Span(continuesOurs ? held.floor() : above, endOf(last));
    }

    /** Every tick that a sharer takes and does not use pushes the others ahead, so a window must earn its length. */
    private long nextLength(long wanted, long now, long ahead) {
        long used = cursor.lastTick();
        if (used < askedFrom && settings.platform().uptimeMillis() - heldAt < SAME_CALL_MILLIS) {
            // The last window was over before its caller got to it.
            return Math.min(LONGEST_MILLIS, Math.max(2 * length, 3 * lastUpdateMillis));
        }
        boolean usedUp = wanted == used + 1 && (wanted > bits.tickAt(now) || ahead < AHEAD_MILLIS);
        return usedUp ? Math.min(WINDOW_MILLIS, 2 * length) : SHORTEST_MILLIS;
    }

    /** Our span, continued up to the time. If the mark is no longer ours it stays, and so does the window in use. */
    Span extend(long stored, long untilMillis) {
        return isOurs(stored)
                ? new Span(held.floor(), Math.max(stored, endOf(bits.tickAt(untilMillis))))
                : Span.unchanged(stored);
    }

    /** Gives back only if nobody reserved after us, and never goes below what was reserved before us. */
    Span giveBack(long stored, long lastTick) {
        long used = Math.max(0, bits.endOf(lastTick));
        return new Span(stored, isOurs(stored) ? Math.max(held.floor(), used) : stored);
    }

    /** Also notes a sharer, if the mark shows one. */
    private boolean isOurs(long stored) {
        if (held.exists() && stored != held.mark() && stored != MarkFile.NO_HISTORY) {
            sharedUntil = settings.platform().uptimeMillis() + SHARED_FOR_MILLIS;
        }
        return held.exists() && stored == held.mark();
    }

    private long endOf(long tick) {
        return bits.endOf(Math.min(tick, bits.lastTick()));
    }
}
