package io.github.snowflakeid;

import io.github.snowflakeid.internal.Messages;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/*
 * Issues IDs from the windows of a source.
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
 * fails if it was worked out from a cursor older than itself. Only nextId reads the cursor after the clock, which saves
 * a sixth of its time; it discards that reading if the lead shows that another thread has brought a newer one.
 */
final class Issuer {

    /** The limit, on the monotonic clock, of waits that {@code max-wait} does not govern. */
    static final long STALL_MILLIS = 3_000;

    /** How much longer a call goes on waiting while other calls are served. */
    private static final long STARVATION_MILLIS = 30_000;

    private static final int LARGEST_BATCH = 10_000_000;
    private static final long LONGEST_PARK_MILLIS = 20;

    private final Settings settings;
    private final IdLayout layout;
    private final InstantSource clock;
    private final Platform platform;
    private final Cursor cursor;
    private final WindowSource source;
    private final Lead lead;
    private final Map<Refusal, Long> refusals = new ConcurrentHashMap<>();
    private final int timeShift;
    private final int nodeShift;
    private final int sequenceShift;
    private final long epochMillis;
    private final long tickMillis;
    private final long maxBorrow;
    private final long sequenceStep;
    private final long nodeMask;
    private final long sequenceMask;
    private volatile boolean released;

    Issuer(Settings settings, Cursor cursor, WindowSource source) {
        this.settings = settings;
        this.cursor = cursor;
        this.source = source;
        layout = settings.layout();
        clock = settings.clock();
        platform = settings.platform();
        lead = new Lead(settings);
        timeShift = layout.timeShift();
        nodeShift = layout.nodeShift();
        sequenceShift = layout.sequenceShift();
        epochMillis = layout.startOf(0);
        tickMillis = layout.tickMillis();
        maxBorrow = settings.maxBorrow();
        sequenceStep = 1L << sequenceShift;
        nodeMask = layout.nodeMask();
        sequenceMask = layout.sequenceMask();
    }

    /** The common case, a later call in the same millisecond. It is kept small and flat so that callers inline it. */
    long nextId() {
        long word = lead.get();
        long now = clock.millis();
        long last = cursor.get();
        Window window = source.window();
        long ahead = epochMillis + (last >>> timeShift) * tickMillis - now;
        if (hasRoom(last, window)
                && Lead.accepts(word, now)
                && ahead > -tickMillis
                && ahead <= Lead.excusedIn(word) + maxBorrow
                && cursor.advance(last, last + sequenceStep)) {
            return last + sequenceStep;
        }
        return lead.get() == word ? take(1, word, last, window, now) : take(1);
    }

    long[] nextIds(int count) {
        long[] ids = newBatch(count, (10_000L << layout.sequenceBits()) / tickMillis);
        for (int filled = 0; filled < count; ) {
            long first = take(count - filled);
            int end = filled + runLength(first, count - filled);
            fill(ids, filled, end, first, sequenceStep);
            filled = end;
        }
        return ids;
    }

    /** Apart, so that it is compiled after a few ticks and not only after many batches. */
    private static void fill(long[] ids, int from, int to, long first, long step) {
        long id = first;
        for (int i = from; i < to; i++, id += step) {
            ids[i] = id;
        }
    }

    static long[] newBatch(int count, long tenSecondsOfIds) {
        long most = Math.max(1, Math.min(LARGEST_BATCH, tenSecondsOfIds));
        if (count < 0 || count > most) {
            throw new IllegalArgumentException(
                    Messages.of("Cannot issue a batch of " + count + " IDs.", "Ask for 0 to " + most + " at a time."));
        }
        return new long[count];
    }

    private long take(int wanted) {
        return take(wanted, lead.get(), cursor.get(), source.window(), clock.millis());
    }

    /** Issues up to {@code wanted} IDs of one tick and returns the first. */
    private long take(int wanted, long word, long last, Window window, long now) {
        // Kept in locals so that waiting allocates nothing.
        Refusal waitingFor = null;
        long waitingBehind = last;
        long firstWait = 0;
        long thisWait = 0;
        int lostRaces = 0;
        for (; ; word = lead.get(), last = cursor.get(), window = source.window(), now = clock.millis()) {
            if (Cursor.isStopped(last)) {
                throw refuse(Refusal.CLOSED, Refusal.closed());
            }
            long nextTick = nextTick(last, window);
            long tick = Math.max(nextTick, layout.tickAt(now));
            if (isOutOfRange(tick, now)) {
                throw refuse(Refusal.CLOCK_OUT_OF_RANGE, Refusal.clockOutOfRange(layout, now));
            }
            long excused = lead.excused(word, now, cursor.tickOf(last), nextTick, window);
            if (excused > 0) {
                lead.countStep(word, now);
            }
            long early = layout.startOf(tick) - now - excused - maxBorrow;

            Refusal obstacle;
            if (excused > settings.maxRollback()) {
                obstacle = Refusal.CLOCK_MOVED_BACKWARDS;
            } else if (!lead.accept(word, now, excused)) {
                continue;
            } else if (early > 0) {
                obstacle = Refusal.CLOCK_STALLED;
            } else if (tick > window.lastTick()) {
                // Window end: nothing is issued above the mark that the store confirmed.
                obstacle = Refusal.WORKER_UNAVAILABLE;
            } else {
                long first = tryIssue(wanted, tick, last, window);
                if (first >= 0) {
                    return first;
                }
                // Under heavy contention, stepping aside for a moment lets the winner keep the cache line.
                if (++lostRaces > 1) {
                    platform.park(1);
                }
                continue;
            }

            // A wait starts afresh if its cause changed or other threads were served, but not for ever.
            long uptime = platform.uptimeMillis();
            firstWait = waitingFor == null ? uptime : firstWait;
            thisWait = waitingFor != obstacle || waitingBehind != last ? uptime : thisWait;
            waitingFor = obstacle;
            waitingBehind = last;
            long waited = Math.max(uptime - thisWait, uptime - firstWait - STARVATION_MILLIS);
            switch (obstacle) {
                case CLOCK_MOVED_BACKWARDS -> awaitClock(word, now, excused, patience(last, window), waited);
                case CLOCK_STALLED -> awaitTick(now, early, waited);
                default -> awaitWindow(tick, wanted, window, waited);
            }
        }
    }

    /** The first ID issued, or -1 if another thread moved the cursor. */
    private long tryIssue(int wanted, long tick, long last, Window window) {
        boolean sameTick = tick == cursor.tickOf(last);
        long first = sameTick ? last + sequenceStep : firstOf(tick, last, window);
        long end = first + ((runLength(first, wanted) - 1L) << sequenceShift);
        return (sameTick ? cursor.advance(last, end) : cursor.changeTick(last, first, end)) ? first : -1;
    }

    private void awaitClock(long word, long now, long excused, long patience, long waited) {
        long excess = excused - settings.maxRollback();
        if (excess <= patience && waited <= patience + 1_000) {
            park(excess);
        } else if (lead.get() == word) {
            throw refuse(Refusal.CLOCK_MOVED_BACKWARDS, clockBehind(now, excused));
        }
    }

    private void awaitTick(long now, long early, long waited) {
        if (waited > STALL_MILLIS + tickMillis) {
            throw refuse(Refusal.CLOCK_STALLED, Refusal.clockStalled(now, waited));
        }
        // Oversleeping within the borrowed lead costs no rate, and saves most wake-ups.
        park(early - 1 + Math.min(maxBorrow / 8, 8));
    }

    private void awaitWindow(long tick, int wanted, Window spent, long waited) {
        try {
            source.request(tick, Math.min(maxBorrow, ((wanted >> layout.sequenceBits()) + 2) * tickMillis));
        } catch (ClockMovedBackwardsException e) {
            throw refuse(Refusal.CLOCK_MOVED_BACKWARDS, e);
        } catch (IdGenerationException e) {
            throw refuse(Refusal.WORKER_UNAVAILABLE, e);
        }
        boolean renewed = source.window().lastTick() != spent.lastTick();
        if (waited >= source.requestTimeoutMillis() + (renewed ? STARVATION_MILLIS : 0)) {
            throw refuse(Refusal.WORKER_UNAVAILABLE, Refusal.noWindow(source.failure()));
        }
        if (!renewed) {
            park(waited / 4);
        }
    }

    /** What {@link #take} would throw now. Changes nothing. */
    @Nullable
    IdGenerationException obstacle() {
        long word = lead.get();
        long last = cursor.get();
        Window window = source.window();
        long now = clock.millis();
        long nextTick = nextTick(last, window);
        long tick = Math.max(nextTick, layout.tickAt(now));
        if (Cursor.isStopped(last)) {
            return Refusal.closed();
        }
        if (isOutOfRange(tick, now)) {
            return Refusal.clockOutOfRange(layout, now);
        }
        long excused = lead.excused(word, now, cursor.tickOf(last), nextTick, window);
        if (excused - settings.maxRollback() > patience(last, window)) {
            return clockBehind(now, excused);
        }
        return tick > window.lastTick() ? source.obstacle(tick) : null;
    }

    GeneratorStatus status() {
        IdGenerationException obstacle = obstacle();
        long last = cursor.get();
        Window window = source.window();
        long now = clock.millis();
        long next = Math.max(now, layout.startOf(nextTick(last, window)));
        Map<String, Long> refused = new LinkedHashMap<>();
        for (Refusal cause : Refusal.values()) {
            refused.put(cause.name().toLowerCase(Locale.ROOT), refusals.getOrDefault(cause, 0L));
        }
        return new Status(
                settings.datacenterId(),
                window.node() < 0 ? OptionalInt.empty() : OptionalInt.of(layout.workerOf(window.node())),
                Optional.ofNullable(obstacle).map(Throwable::getMessage),
                Optional.ofNullable(source.failure()).map(Throwable::getMessage),
                Duration.ofMillis(next - now),
                Duration.ofMillis(Math.max(0, layout.startOf(window.lastTick() + 1) - next)),
                Duration.ofMillis(Math.max(0, layout.startOf(layout.lastTick() + 1) - now)),
                cursor.issued(),
                Collections.unmodifiableMap(refused),
                lead.stepsBack(),
                source.failures(),
                source.workerChanges());
    }

    void close() {
        // Stop first: the source gives back everything past the last tick used.
        long last = cursor.stop();
        if (!Cursor.isStopped(last)) {
            try {
                source.close(cursor.tickOf(last));
            } finally {
                released = true;
            }
        }
        // A second closer must not go on to close the store under the first.
        for (long start = platform.uptimeMillis(); !released && platform.uptimeMillis() - start < 2 * STALL_MILLIS; ) {
            park(1);
        }
    }

    private boolean hasRoom(long last, Window window) {
        return (last & sequenceMask) != sequenceMask && (last & nodeMask) == (long) window.node() << nodeShift;
    }

    /** The earliest tick that the next ID may have, whatever the clock says. */
    private long nextTick(long last, Window window) {
        return Math.max(window.firstTick(), cursor.tickOf(last) + (hasRoom(last, window) ? 0 : 1));
    }

    private long firstOf(long tick, long last, Window window) {
        boolean saturated = last >= 0 && (last & sequenceMask) == sequenceMask;
        long sequence = settings.randomSequenceStart() && !saturated
                ? platform.random(Math.max(1, (1 << layout.sequenceBits()) / 4))
                : 0;
        return tick << timeShift | (long) window.node() << nodeShift | sequence << sequenceShift;
    }

    private int runLength(long first, int wanted) {
        return (int) Math.min(wanted, ((~first & sequenceMask) >>> sequenceShift) + 1);
    }

    private boolean isOutOfRange(long tick, long now) {
        return now < layout.startOf(0) || tick > layout.lastTick();
    }

    private long patience(long last, Window window) {
        return window.firstTick() > cursor.tickOf(last) ? source.aheadTimeoutMillis() : settings.maxWait();
    }

    private IdGenerationException clockBehind(long now, long excused) {
        return Refusal.clockBehind(settings, now, excused, source.recovery());
    }

    /** Parks in short slices, so that a corrected clock or a close() is noticed. */
    private void park(long millis) {
        platform.park(Math.max(200_000, Math.min(millis, LONGEST_PARK_MILLIS) * 1_000_000));
    }

    private IdGenerationException refuse(Refusal cause, IdGenerationException refusal) {
        refusals.merge(cause, 1L, Long::sum);
        return refusal;
    }
}
