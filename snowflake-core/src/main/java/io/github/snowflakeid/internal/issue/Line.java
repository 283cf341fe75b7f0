package io.github.snowflakeid.internal.issue;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;

/*
 * Serves calls in turn while they ask for more IDs than the layout has. Only the first in line watches the clock, and the
 * others sleep until the call before them is served. Nothing here can cause a repeat: it decides only who asks next.
 *
 * One ID for each turn would hold the rate to that of waking threads. So a served thread may go on without queueing, up
 * to the end of a share, which is an aligned run of sequence numbers. Whoever finds a share used up goes to the back.
 * The longer the line, the smaller a share, so that a round through the line takes about the same time.
 */
final class Line {

    /** Where one call stands. */
    enum Place {
        OUTSIDE,
        FIRST,
        /** The line did not move in time, perhaps because the first thread cannot run. The call goes on by itself. */
        GAVE_UP
    }

    private static final long ROUND_MILLIS = 200;

    /** A longer line gets longer rounds and not smaller shares, since threads cannot be woken at any rate. */
    private static final int MOST_TURNS_A_ROUND = 2_000;

    private static final long SLACK_MILLIS = 1_000;

    private final Bits bits;
    private final long idsPerRound;
    private final ReentrantLock first = new ReentrantLock(true);
    private final AtomicInteger length = new AtomicInteger();
    private volatile long shareMask;

    /** Whether a call has given up since the line last moved. IDs that are free are then not kept for the line. */
    private volatile boolean stuck;

    Line(Bits bits) {
        this.bits = bits;
        idsPerRound = (ROUND_MILLIS << bits.sequenceBits()) / bits.tickMillis();
        shareMask = bits.sequenceMask();
    }

    /** The low bits of the sequence that are all set in the last ID of a share, and so in the last ID of a tick. */
    long shareMask() {
        return shareMask;
    }

    int share() {
        return (int) (shareMask >>> bits.sequenceShift()) + 1;
    }

    boolean isNeededFor(Verdict verdict, long last) {
        long mask = shareMask;
        return verdict == Verdict.TICK_NOT_DUE
                || (verdict == Verdict.ISSUE && (last & mask) == mask && length.get() > 0 && !stuck);
    }

    /** Waits for the caller's turn. Keeps the thread's interrupt flag. */
    Place join() {
        long ticksAhead = ((long) resize(1) * share()) >> bits.sequenceBits();
        long limit = Math.min(SLACK_MILLIS + 2 * ticksAhead * bits.tickMillis(), Waiter.STARVATION_MILLIS)
                + 2 * bits.tickMillis();
        if (awaitFirst(TimeUnit.MILLISECONDS.toNanos(limit))) {
            return Place.FIRST;
        }
        stuck = true;
        resize(-1);
        return Place.GAVE_UP;
    }

    private boolean awaitFirst(long nanos) {
        long deadline = System.nanoTime() + nanos;
        boolean interrupted = false;
        try {
            do {
                try {
                    return first.tryLock(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            } while (deadline - System.nanoTime() > 0);
            return false;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Returns the caller's new place. */
    Place leave(Place place) {
        if (place != Place.FIRST) {
            return place;
        }
        stuck = false;
        resize(-1);
        first.unlock();
        return Place.OUTSIDE;
    }

    /** Returns the new length. A thread that wrote a stale share sees that the length has moved, and writes again. */
    private int resize(int change) {
        int resized = length.addAndGet(change);
        int seen;
        do {
            seen = length.get();
            long share = Long.highestOneBit(Math.max(1, idsPerRound / Math.max(1, Math.min(seen, MOST_TURNS_A_ROUND))));
            shareMask = seen == 0 ? bits.sequenceMask() : (share - 1) << bits.sequenceShift() & bits.sequenceMask();
        } while (seen != length.get());
        return resized;
    }
}
