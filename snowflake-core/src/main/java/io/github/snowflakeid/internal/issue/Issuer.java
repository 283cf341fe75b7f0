package io.github.snowflakeid.internal.issue;

import io.github.snowflakeid.IdGenerationException;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.issue.Line.Place;
import io.github.snowflakeid.internal.run.Platform;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/*
 * Issues IDs from the windows of a source. Rules decide whether a call may go ahead, Waiter holds one that may not, and
 * Line orders the calls when they outrun the layout.
 *
 * Unique: a tick is entered only if the current window holds it, and the cursor only grows. A thread that still holds
 * an older window does no harm: that window stays ours until close() gives back its end, and close() stops the cursor
 * first, which fails every compare-and-set in flight.
 *
 * Increasing: the cursor is the whole last ID. A call continues in its tick only under the same node; any other node
 * starts at a later tick.
 *
 * Order of reads: lead, cursor, window, clock. The clock comes last so that it is never older than the state, or a
 * descheduled thread would see a step back that never happened. The lead comes first so that its compare-and-set
 * fails if it was worked out from a cursor older than itself. Only nextId reads the clock early, which saves a sixth of
 * its time. It never refuses a call, and when it cannot issue, everything is read again.
 */
public final class Issuer {

    private static final int LARGEST_BATCH = 10_000_000;
    private static final long NOT_YET = Long.MIN_VALUE;
    private static final int REHEARSALS = 1_000;
    private static final AtomicBoolean REHEARSED = new AtomicBoolean();

    private final Bits bits;
    private final InstantSource clock;
    private final Platform platform;
    private final Cursor cursor;

    private final Lead lead;
    private final Rules rules;
    private final Tally tally;
    private final Waiter waiter;
    private final Line line;
    /** It changes only around a checkpoint, under this object's lock. */
    private volatile WindowSource source;

    private volatile boolean released;

    // These copies save nextId a load through the settings for each.
    private final int timeShift;
    private final int nodeShift;
    private final long epochMillis;
    private final long tickMillis;
    private final long maxBorrow;
    private final long sequenceStep;
    private final long nodeMask;
    private final long sequenceMask;

    /** The lowest quarter of a tick's sequence, if ticks start at random; and a factor that stands in for a new draw. */
    private final long startMask;

    private final long scatter;

    public Issuer(Settings settings, Cursor cursor, WindowSource source) {

        this.cursor = cursor;
        this.source = source;
        bits = settings.bits();
        clock = settings.clock();
        platform = settings.platform();
        lead = new Lead(settings);
        rules = new Rules(settings, lead);
        tally = new Tally(bits, cursor);
        waiter = new Waiter(settings, lead, cursor, this::source, rules, tally);
        line = new Line(bits);
        timeShift = bits.timeShift();
        nodeShift = bits.nodeShift();
        epochMillis = bits.epochMillis();
        tickMillis = bits.tickMillis();
        maxBorrow = settings.maxBorrow();
        sequenceStep = 1L << bits.sequenceShift();
        nodeMask = bits.nodeMask();
        sequenceMask = bits.sequenceMask();
        startMask = settings.randomSequenceStart() ? ((1L << bits.sequenceBits()) - 1) >> 2 : 0;
        scatter = (2L * platform.random(Integer.MAX_VALUE) + 1) * 0x9E37_79B9_7F4A_7C15L;
    }

    /** The common case is a later call in the same millisecond. It is kept small and flat so that callers inline it. */
    public long nextId() {
        long leadState = lead.get();
        long shareMask = line.shareMask();
        long now = clock.millis();
        long last = cursor.get();
        long ahead = epochMillis + (last >>> timeShift) * tickMillis - now;
        if ((last & shareMask) != shareMask
                && (last & nodeMask) == (long) source.window().node() << nodeShift
                && Lead.accepts(leadState, now)
                && ahead > -tickMillis
                && ahead <= Lead.excusedIn(leadState) + maxBorrow
                && cursor.compareAndSet(last, last + sequenceStep)) {
            return last + sequenceStep;
        }
        return nextInNewTick(leadState, shareMask, now, last);
    }

    /**
     * What every call is at a low rate: the clock has simply moved on. Each method that an idle processor must interpret
     * costs microseconds, so this one calls few, and {@link #rehearse} has them compiled.
     */
    private long nextInNewTick(long leadState, long shareMask, long now, long last) {
        Window window = source.window();
        long tick = (now - epochMillis) / tickMillis;
        long start = (((now + last) * scatter) >>> 32) & startMask;
        long first = (tick << timeShift) | ((long) window.node() << nodeShift) | (start * sequenceStep);
        boolean served = last >= 0
                && (last & shareMask) != shareMask
                && tick > last >>> timeShift
                && tick >= window.firstTick()
                && tick <= window.lastTick()
                && lead.advance(leadState, now)
                && tally.leaveTick(last, first, 1);
        return served ? first : take(1, 1);
    }

    /** An application that makes a few calls a second would take minutes to make enough of them for the compiler. */
    static void rehearseInBackground(Settings settings, WindowSource stage) {
        Bits bits = settings.bits();
        if (settings.platform() == Platform.JVM
                && bits.lastTick() > REHEARSALS
                && bits.sequenceBits() > 2
                && !REHEARSED.getAndSet(true)) {
            var unused = Platform.JVM.call("snowflake-warm-up", Executors.callable(() -> rehearse(settings, stage)));
        }
    }

    /** The understudy shares no state with a real issuer, and its IDs are thrown away. */
    private static void rehearse(Settings settings, WindowSource stage) {
        Bits bits = settings.bits();
        stage.publish(new Window(0, 0, REHEARSALS));
        Issuer understudy = new Issuer(settings, new Cursor(bits), stage);
        understudy.cursor.compareAndSet(Cursor.UNUSED, 0);
        understudy.lead.compareAndSet(understudy.lead.get(), bits.startOf(0) & 0xFFFF_FFFFL);
        for (int tick = 1; tick <= REHEARSALS; tick++) {
            understudy.nextInNewTick(
                    understudy.lead.get(), bits.sequenceMask(), bits.startOf(tick), understudy.cursor.get());
        }
    }

    public long[] nextIds(int count) {
        long[] ids = newBatch(count, (10_000L << bits.sequenceBits()) / tickMillis);
        for (int filled = 0; filled < count; ) {
            int share = line.share();
            long first = take(count - filled, share);
            int end = filled + runLength(first, count - filled, share);
            fill(ids, filled, end, first, sequenceStep);
            filled = end;
        }
        return ids;
    }

    /** This is a separate method, so that the JIT compiles the loop early. */
    private static void fill(long[] ids, int from, int to, long first, long step) {
        long id = first;
        for (int i = from; i < to; i++, id += step) {
            ids[i] = id;
        }
    }

    public static long[] newBatch(int count, long tenSecondsOfIds) {
        long most = Math.max(1, Math.min(LARGEST_BATCH, tenSecondsOfIds));
        if (count < 0 || count > most) {
            throw new IllegalArgumentException(
                    Messages.of("Cannot issue a batch of " + count + " IDs.", "Ask for 0 to " + most + " at a time."));
        }
        return new long[count];
    }

    /** Issues up to {@code wanted} IDs of one share, which lies within one tick, and returns the first. */
    private long take(int wanted, int share) {
        long firstWait = NOT_YET;
        Place place = null;
        try {
            while (true) {
                long leadState = lead.get();
                long last = cursor.get();
                Window window = source.window();
                long now = clock.millis();
                Verdict verdict = rules.observe(leadState, last, window, now);
                if (place == null && line.isNeededFor(verdict, last)) {
                    place = line.join();
                } else if (verdict == Verdict.ISSUE) {
                    long first = firstId(rules.tick(last, window, now), last, window);
                    if (tryIssue(last, first, runLength(first, wanted, share))) {
                        return first;
                    }
                    // Under heavy contention, stepping aside for a moment lets the winner keep the cache line.
                    platform.park(1);
                } else if (verdict != Verdict.READ_AGAIN) {
                    // Any other wait may end in a refusal, and each call must come to that within its own limit.
                    place = verdict == Verdict.TICK_NOT_DUE ? place : line.leave(place);
                    firstWait = firstWait == NOT_YET ? platform.uptimeMillis() : firstWait;
                    waiter.outlast(verdict, last, wanted, firstWait);
                }
            }
        } finally {
            line.leave(place);
        }
    }

    private long firstId(long tick, long last, Window window) {
        if (tick == bits.tickOf(last)) {
            return last + sequenceStep;
        }
        boolean saturated = last >= 0 && (last & sequenceMask) == sequenceMask;
        long sequence = startMask != 0 && !saturated ? platform.random((int) startMask + 1) : 0;
        return bits.compose(tick, window.node(), sequence);
    }

    private int runLength(long first, int wanted, int share) {
        return Math.min(wanted, share - bits.sequenceOf(first) % share);
    }

    /** False if another thread moved the cursor first. */
    private boolean tryIssue(long last, long first, int count) {
        long end = first + (count - 1) * sequenceStep;
        return bits.tickOf(first) == bits.tickOf(last)
                ? cursor.compareAndSet(last, end)
                : tally.leaveTick(last, end, count);
    }

    public WindowSource source() {
        return source;
    }

    /** Serves from the next source, unless the generator is closed or its source is no longer the expected one. */
    synchronized boolean takeUp(WindowSource expected, WindowSource next) {
        if (source != expected || isClosed()) {
            return false;
        }
        next.countOnFrom(expected);
        source = next;
        return true;
    }

    /** Ends the present source, and keeps the last ID so that order holds. False if the generator is closed. */
    boolean giveUp(WindowSource windowless) {
        WindowSource present;
        long last;
        synchronized (this) {
            present = source;
            if (!takeUp(present, windowless)) {
                return false;
            }
            // A call that still holds the old window read the cursor before it, so moving the cursor fails that call.
            do {
                last = cursor.get();
            } while (!tally.leaveTick(
                    last,
                    bits.compose(Math.min(bits.tickOf(last) + 1, bits.lastTick()), 0, 0) | nodeMask | sequenceMask,
                    0));
        }
        present.end(bits.tickOf(last));
        return true;
    }

    boolean isClosed() {
        return cursor.get() == Cursor.STOPPED;
    }

    public void close() {
        // Stop before release: the source gives back everything past the last tick used.
        long last;
        synchronized (this) {
            do {
                last = cursor.get();
            } while (!tally.leaveTick(last, Cursor.STOPPED, 0));
        }
        if (last != Cursor.STOPPED) {
            try {
                source.end(bits.tickOf(last));
            } finally {
                released = true;
            }
        }
        // A second closer must not go on to close the store under the first.
        platform.await(() -> released, 2 * WindowSource.STALL_MILLIS);
    }

    /** The refusal that a call made now would end in, or null if it would be served. */
    public @Nullable IdGenerationException refusal() {
        return waiter.foresee();
    }

    /** The earliest tick that the next ID may have under this window, whatever the clock says. */
    public long earliestTick(Window window) {
        return rules.earliestTick(cursor.get(), window);
    }

    public long issued() {
        return tally.issued();
    }

    public Map<String, Long> refusals() {
        return tally.refusals();
    }

    public long clockStepsBack() {
        return lead.stepsBack();
    }
}
