package io.github.snowflakeid.internal.issue;

import io.github.snowflakeid.ClockMovedBackwardsException;
import io.github.snowflakeid.IdGenerationException;
import io.github.snowflakeid.internal.issue.Tally.Cause;
import io.github.snowflakeid.internal.run.Platform;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Holds a call that cannot be served yet, and refuses it once it has waited as long as its cause allows. */
final class Waiter {

    /** How much longer a call goes on waiting while other calls are served, beyond the tick that any call may wait. */
    static final long STARVATION_MILLIS = 30_000;

    private static final long LONGEST_PARK_MILLIS = 20;

    private final Settings settings;
    private final Bits bits;
    private final Platform platform;
    private final Lead lead;
    private final Cursor cursor;
    private final Supplier<WindowSource> sources;
    private final Rules rules;
    private final Tally tally;

    Waiter(Settings settings, Lead lead, Cursor cursor, Supplier<WindowSource> sources, Rules rules, Tally tally) {
        this.settings = settings;
        this.lead = lead;
        this.cursor = cursor;
        this.sources = sources;
        this.rules = rules;
        this.tally = tally;
        bits = settings.bits();
        platform = settings.platform();
    }

    /**
     * Returns once the verdict has changed or another thread was served. The next wait then gets a whole limit of its
     * own, but not for ever: {@code firstWait} is the uptime at which the call first waited.
     */
    void outlast(Verdict verdict, long behind, int wanted, long firstWait) {
        long start = platform.uptimeMillis();
        while (true) {
            long leadState = lead.get();
            long last = cursor.get();
            Window window = sources.get().window();
            long now = settings.clock().millis();
            Verdict present = rules.observe(leadState, last, window, now);
            if (present == Verdict.READ_AGAIN) {
                continue;
            }
            if (present != verdict || last != behind) {
                return;
            }
            long uptime = platform.uptimeMillis();
            long waited = Math.max(uptime - start, uptime - firstWait - STARVATION_MILLIS - bits.tickMillis());
            long tick = rules.tick(last, window, now);
            long excused = rules.excused(leadState, last, window, now);
            switch (verdict) {
                case TICK_NOT_DUE -> awaitTick(now, rules.millisUntilDue(tick, now, excused), waited);
                case NO_WINDOW -> awaitWindow(tick, wanted, window, waited);
                case CLOCK_BEHIND -> awaitClock(now, excused, maxWaitForClock(last, window), waited);
                case CLOCK_OUT_OF_RANGE ->
                    throw tally.refused(Cause.CLOCK_OUT_OF_RANGE, Refusals.clockOutOfRange(bits, now));
                default -> throw tally.refused(Cause.CLOSED, Refusals.closed());
            }
        }
    }

    /** The refusal that a call made now would end in, or null if it would be served. Changes nothing. */
    @Nullable
    IdGenerationException foresee() {
        long leadState = lead.get();
        long last = cursor.get();
        Window window = sources.get().window();
        long now = settings.clock().millis();
        long tick = rules.tick(last, window, now);
        long excused = rules.excused(leadState, last, window, now);
        Verdict verdict = rules.classify(leadState, last, window, now);
        if (verdict == Verdict.CLOSED) {
            return Refusals.closed();
        }
        if (verdict == Verdict.CLOCK_OUT_OF_RANGE) {
            return Refusals.clockOutOfRange(bits, now);
        }
        if (verdict == Verdict.CLOCK_BEHIND && !isWorthWaiting(excused, maxWaitForClock(last, window))) {
            return clockBehind(now, excused);
        }
        // A call that waits for the clock needs a window afterwards too.
        return tick > window.lastTick() ? sources.get().obstacle(tick) : null;
    }

    private void awaitTick(long now, long waitMillis, long waited) {
        if (waited > WindowSource.STALL_MILLIS + bits.tickMillis()) {
            throw tally.refused(Cause.CLOCK_STALLED, Refusals.clockStalled(now, waited));
        }
        // Oversleeping within the borrowed lead costs no rate, and saves most wake-ups.
        park(waitMillis - 1 + Math.min(settings.maxBorrow() / 8, 8));
    }

    private void awaitWindow(long tick, int wanted, Window spent, long waited) {
        WindowSource source = sources.get();
        long demandMillis = ((wanted >> bits.sequenceBits()) + 2) * bits.tickMillis();
        try {
            source.request(tick, Math.min(settings.maxBorrow(), demandMillis));
        } catch (ClockMovedBackwardsException e) {
            throw tally.refused(Cause.CLOCK_MOVED_BACKWARDS, e);
        } catch (IdGenerationException e) {
            throw tally.refused(Cause.WORKER_UNAVAILABLE, e);
        }
        boolean renewed = source.window().lastTick() != spent.lastTick();
        if (waited >= source.requestTimeoutMillis() + (renewed ? STARVATION_MILLIS : 0)) {
            throw tally.refused(Cause.WORKER_UNAVAILABLE, source.noWindow());
        }
        if (!renewed) {
            park(waited / 4);
        }
    }

    private void awaitClock(long now, long excused, long maxWaitForClock, long waited) {
        if (!isWorthWaiting(excused, maxWaitForClock) || waited > maxWaitForClock + 1_000) {
            throw tally.refused(Cause.CLOCK_MOVED_BACKWARDS, clockBehind(now, excused));
        }
        park(excused - settings.maxRollback());
    }

    private boolean isWorthWaiting(long excused, long maxWaitForClock) {
        return excused - settings.maxRollback() <= maxWaitForClock;
    }

    private long maxWaitForClock(long last, Window window) {
        return window.firstTick() > bits.tickOf(last) ? sources.get().aheadTimeoutMillis() : settings.maxWait();
    }

    private IdGenerationException clockBehind(long now, long excused) {
        return Refusals.clockBehind(settings, now, excused, sources.get().recovery());
    }

    /** Parks in short slices, so that a corrected clock or a close() is noticed. */
    private void park(long millis) {
        platform.park(Math.max(200_000, Math.min(millis, LONGEST_PARK_MILLIS) * 1_000_000));
    }
}
