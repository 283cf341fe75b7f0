package io.github.snowflakeid.internal.issue;

/**
 * Decides whether an ID may be issued. Issuing, waiting and the status all ask here, so they cannot disagree. A reading
 * travels as four arguments and not as an object, so that no call allocates.
 */
final class Rules {

    private final Settings settings;
    private final Bits bits;
    private final Lead lead;

    Rules(Settings settings, Lead lead) {
        this.settings = settings;
        this.lead = lead;
        bits = settings.bits();
    }

    /** Changes nothing. */
    Verdict classify(long leadState, long last, Window window, long now) {
        long tick = tick(last, window, now);
        if (last == Cursor.STOPPED) {
            return Verdict.CLOSED;
        }
        if (now < bits.startOf(0) || tick > bits.lastTick()) {
            return Verdict.CLOCK_OUT_OF_RANGE;
        }
        long excused = excused(leadState, last, window, now);
        if (excused > settings.maxRollback()) {
            return Verdict.CLOCK_BEHIND;
        }
        if (millisUntilDue(tick, now, excused) > 0) {
            return Verdict.TICK_NOT_DUE;
        }
        // Window end: nothing is issued above the mark that the store confirmed.
        return tick > window.lastTick() ? Verdict.NO_WINDOW : Verdict.ISSUE;
    }

    /** Classifies a caller's reading, and records it in the lead unless the clock is at fault. */
    Verdict observe(long leadState, long last, Window window, long now) {
        Verdict verdict = classify(leadState, last, window, now);
        if (verdict == Verdict.CLOSED || verdict == Verdict.CLOCK_OUT_OF_RANGE) {
            return verdict;
        }
        long excused = excused(leadState, last, window, now);
        if (excused > 0) {
            lead.countStep(leadState, now);
        }
        boolean current =
                verdict == Verdict.CLOCK_BEHIND ? lead.get() == leadState : lead.accept(leadState, now, excused);
        return current ? verdict : Verdict.READ_AGAIN;
    }

    /** The tick that the next ID will have. */
    long tick(long last, Window window, long now) {
        return Math.max(earliestTick(last, window), bits.tickAt(now));
    }

    long excused(long leadState, long last, Window window, long now) {
        return lead.excused(leadState, now, bits.tickOf(last), earliestTick(last, window), window);
    }

    long millisUntilDue(long tick, long now, long excused) {
        return bits.startOf(tick) - now - excused - settings.maxBorrow();
    }

    /** The earliest tick that the next ID may have, whatever the clock says. Only the same node continues in a tick. */
    long earliestTick(long last, Window window) {
        boolean hasRoom = (~last & bits.sequenceMask()) != 0 && bits.nodeOf(last) == window.node();
        return Math.max(window.firstTick(), bits.tickOf(last) + (hasRoom ? 0 : 1));
    }
}
