package io.github.snowflakeid.internal.issue;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/*
 * Serves calls in turn while they ask for more IDs than the layout has. Only the first in line watches the clock, and the
 * others sleep until the call before them is served. Nothing here can cause a repeat: it decides only who asks next.
 *
 * One ID for each turn would hold the rate to that of waking threads. So a served thread may go on without queueing, up
 * to the end of a share, which is an aligned run of sequence numbers. Whoever finds a share used up goes to the back.
 * The longer the line, the smaller a share, so that a round through the line takes about the same time.
 *
 * No step takes a lock or walks the queue, so neither a suspended thread nor a line of any length holds the rest up. One
 * waiting call is the watcher, which wakes now and then and passes over a first that does not move. A race can leave two
 * calls first for a turn, which costs only their order.
 */
final class Line {

    /** One call's place. Its flag is set once, when the call is told to go on or stops waiting to be told. */
    static final class Place {
        private volatile @Nullable Thread thread = Thread.currentThread();
        private final AtomicBoolean goesOn = new AtomicBoolean();
        private volatile long firstSince;
        private boolean gaveUp;
    }

    private static final long ROUND_MILLIS = 200;

    /** A longer line gets longer rounds and not smaller shares, since threads cannot be woken at any rate. */
    private static final int MOST_TURNS_A_ROUND = 2_000;

    private static final long SLACK_MILLIS = 1_000;

    /** Well under what may be borrowed by default, so that a first who is passed over has cost no IDs. */
    private static final long PATIENCE_MILLIS = 40;

    private final Bits bits;
    private final long idsPerRound;
    private final long patienceNanos;
    private final Queue<Place> waiting = new ConcurrentLinkedQueue<>();
    private final AtomicReference<@Nullable Place> first = new AtomicReference<>();
    private final AtomicReference<@Nullable Place> watcher = new AtomicReference<>();
    private volatile @Nullable Place newest;

    /** The place of a call that finds the line empty, so that a single thread allocates nothing. */
    private final Place alone = new Place();

    private final AtomicInteger length = new AtomicInteger();
    private volatile long shareMask;

    Line(Bits bits) {
        this.bits = bits;
        idsPerRound = (ROUND_MILLIS << bits.sequenceBits()) / bits.tickMillis();
        shareMask = bits.sequenceMask();
        patienceNanos = TimeUnit.MILLISECONDS.toNanos(PATIENCE_MILLIS + 2 * bits.tickMillis());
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
                || (verdict == Verdict.ISSUE && (last & mask) == mask && first.get() != null);
    }

    /** Waits for the caller's turn. Keeps the thread's interrupt flag. */
    Place join() {
        long ticksAhead = ((long) resize(1) * share()) >> bits.sequenceBits();
        long limit = Math.min(SLACK_MILLIS + 2 * ticksAhead * bits.tickMillis(), Waiter.STARVATION_MILLIS)
                + 2 * bits.tickMillis();
        if (first.get() == null && waiting.isEmpty()) {
            alone.firstSince = System.nanoTime();
            if (first.compareAndSet(null, alone)) {
                alone.thread = Thread.currentThread();
                return alone;
            }
        }
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(limit);
        Place place = new Place();
        Place present = first.get();
        if (present != null && present.thread == place.thread) {
            // A call from inside the first's own clock cannot wait for it.
            place.gaveUp = true;
            resize(-1);
            return place;
        }
        waiting.add(place);
        newest = place;
        callNext();
        boolean interrupted = false;
        while (!place.goesOn.get()) {
            long left = deadline - System.nanoTime();
            if (left <= 0) {
                place.gaveUp = place.goesOn.compareAndSet(false, true);
            } else {
                interrupted |= Thread.interrupted();
                boolean watches = watcher.get() == place || watcher.compareAndSet(null, place);
                LockSupport.parkNanos(this, watches ? Math.min(left, patienceNanos) : left);
            }
            passOverIfStill();
        }
        handOverTheWatch(place);
        if (place.gaveUp) {
            resize(-1);
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return place;
    }

    /** Wakes a call that still waits, which then finds the watch vacant. */
    private void handOverTheWatch(Place from) {
        if (watcher.get() == from && watcher.compareAndSet(from, null)) {
            Place last = newest;
            Place successor = last != null && !last.goesOn.get() ? last : waiting.peek();
            LockSupport.unpark(successor == null ? null : successor.thread);
        }
    }

    /** Returns the caller's new place: none, unless it gave up and so must not join again. */
    @Nullable
    Place leave(@Nullable Place place) {
        if (place == null || place.gaveUp) {
            return place;
        }
        resize(-1);
        place.thread = null;
        pass(place);
        return null;
    }

    private void passOverIfStill() {
        Place present = first.get();
        if (present != null && System.nanoTime() - present.firstSince > patienceNanos) {
            pass(present);
        }
    }

    private void pass(Place present) {
        if (first.compareAndSet(present, null)) {
            callNext();
        }
    }

    /** A joiner queues and then looks for a first. A leaver does the reverse, so one of the two sees the other. */
    private void callNext() {
        for (Place next; first.get() == null && (next = waiting.poll()) != null; ) {
            next.firstSince = System.nanoTime();
            first.set(next);
            if (next.goesOn.compareAndSet(false, true)) {
                if (next.thread != Thread.currentThread()) {
                    LockSupport.unpark(next.thread);
                    handOverTheWatch(next);
                }
                // That call now calls the one after it. If both did, two would be first.
                return;
            }
            first.compareAndSet(next, null);
        }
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
