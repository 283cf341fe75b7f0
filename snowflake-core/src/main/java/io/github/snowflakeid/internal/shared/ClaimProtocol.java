package io.github.snowflakeid.internal.shared;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.WorkerStatus;
import io.github.snowflakeid.internal.Grace;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.issue.Bits;
import io.github.snowflakeid.internal.issue.Cursor;
import io.github.snowflakeid.internal.issue.Settings;
import io.github.snowflakeid.internal.issue.Window;
import io.github.snowflakeid.internal.issue.WindowSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/*
 * The protocol over a shared store, as steps that one thread takes in turn. It never sleeps; SharedWindows schedules it.
 *
 * Invariant: a node's stored mark is at or above every tick that anyone has used or may still use.
 *
 * - Every write is conditional on the text last read, so a late one can only land on the state it was meant for.
 * - A mark is ours only while it carries our token. Leases, names and clocks prove nothing.
 * - A window starts above the mark that its claim replaced, and ends at a mark whose write the store acknowledged. A
 *   mark that we merely read back proves nothing.
 * - Claims and extensions raise the mark. Only a release lowers it: after issuing has stopped, and never below the
 *   mark that the claim replaced, which covers a predecessor that may still be issuing.
 *
 * A store that forgets breaks the invariant, and the holders mend it. A holder whose mark is absent or below its window
 * opens a grace and writes the end of its window back. During a grace nobody claims and nobody extends: a holder may
 * have been replaced without knowing it, and must not grow into its successor's window before that is back too.
 */
final class ClaimProtocol {

    /** How a step ended, if it did not throw. */
    enum Outcome {
        HOLDING,
        /** Another instance wrote first, so the next step should follow soon. */
        LOST_RACE,
        /** A claim or an extension is due, but must wait for a grace to end. */
        IN_GRACE
    }

    private static final int MOST_LOST_WRITES = 3;

    private final Settings settings;
    private final Bits bits;
    private final MarkStore store;
    private final Cursor cursor;
    private final WindowSource windows;
    private final Ownership ownership;
    private final Grace grace;
    private final Claimant claimant;

    /** Spreads the checks of a fleet that started together, so that one of them notices a loss soon. */
    private final int checkPhase;

    private @Nullable Claim claim;
    private boolean reclaiming;
    private boolean layoutOwed;
    private boolean holderOwed;
    private int lostWrites;

    ClaimProtocol(Settings settings, MarkStore store, Cursor cursor, WindowSource windows) {
        this.settings = settings;
        this.store = store;
        this.cursor = cursor;
        this.windows = windows;
        bits = settings.bits();
        ownership = new Ownership(store, settings.namespace());
        grace = new Grace(store, settings.namespace(), settings.reclaimGrace(), settings.platform()::uptimeMillis);
        claimant = new Claimant(settings, store, ownership, grace, this::reportLoss);
        checkPhase = settings.platform().random(Integer.MAX_VALUE);
        if (settings.reclaimGrace() < 2 * ownership.checkMillis()) {
            settings.log()
                    .warn(Messages.of(
                            "snowflake.reclaim.grace (" + settings.reclaimGrace()
                                    + " ms) is too short for instances that check their marks every "
                                    + ownership.checkMillis() + " ms. If the store loses writes, IDs can repeat.",
                            "Set it to " + 2 * ownership.checkMillis() + "ms or more."));
        }
    }

    /** Checks and extends the claim, or makes one. After a throw, the next step reads afresh. */
    Outcome step() {
        Claim held = claim;
        if (held == null) {
            return claimAfresh();
        }
        String text = store.read(settings.namespace(), held.key());
        Mark stored = Mark.parse(text);
        Claim ours = held.asStored(stored);
        if (ours != null && ours.mark().until() >= ours.promised()) {
            claim = ours;
            reclaiming = false;
            return keep(ours);
        }
        // Evidence of a loss: none of these can happen in a store that keeps its writes.
        boolean forgotten = stored == null ? text == null : stored.until() < held.promised() || held.supersedes(stored);
        if (forgotten) {
            grace.open(!reclaiming);
            if (!reclaiming) {
                reportLoss("the mark of worker ID " + bits.workerOf(held.node()) + " is gone or went back");
            }
            reclaiming = true;
            if (stored == null || held.supersedes(stored)) {
                return reclaim(held, text);
            }
            if (stored.released()
                    || stored.until() <= held.floor()
                    || stored.until() < settings.clock().millis()) {
                return reclaim(held.above(stored.until()), text);
            }
        }
        settings.log()
                .warn("The mark of worker ID " + bits.workerOf(held.node())
                        + " is damaged or belongs to another instance. Claiming afresh.");
        claim = null;
        reclaiming = false;
        if (forgotten) {
            // The other instance may be inside our window, so we stop now and not at the end of the attempt.
            windows.publish(Window.NONE);
        }
        return claimAfresh();
    }

    private Outcome claimAfresh() {
        Claim won = null;
        try {
            won = claimant.claim(this::target);
        } finally {
            if (won == null) {
                windows.publish(Window.NONE);
            }
        }
        if (won == null) {
            return grace.wasOpenWhenLastRead() ? Outcome.IN_GRACE : Outcome.LOST_RACE;
        }
        adopt(won);
        holderOwed = true;
        writeOwedEntries(won);
        return Outcome.HOLDING;
    }

    /** Writes the end of our window back. A higher mark that the store shows may cover a successor's IDs, so it stays. */
    private Outcome reclaim(Claim held, @Nullable String text) {
        Mark stored = Mark.parse(text);
        Claim attempt = held.again(Math.max(held.promised(), stored == null ? 0 : stored.until()));
        // If the write throws and lands, the next step finds a retired token and writes again.
        adopt(held.retiring(attempt.mark().token()));
        if (!store.compareAndSet(
                settings.namespace(), held.key(), text, attempt.mark().text())) {
            return lostWrite();
        }
        reclaiming = false;
        layoutOwed = true;
        holderOwed = true;
        lostWrites = 0;
        adopt(attempt);
        return keep(attempt);
    }

    private Outcome keep(Claim ours) {
        boolean due = millisUntilExtension(ours) <= 0;
        // An open grace is also read when nothing is due, so that it is closed before a newcomer has to time it.
        boolean inGrace = (due || grace.wasOpenWhenLastRead()) && grace.isOpen();
        boolean postponed = due && inGrace && outlastsAGrace();
        Claim kept = ours;
        if (due && !postponed) {
            // A write that landed unacknowledged is exceeded, so that no text is stored twice.
            long until = Math.max(
                    target(ours.floor()), bits.endOf(bits.tickAt(ours.mark().until()) + 1));
            Mark raised = new Mark(
                    Math.min(until, bits.endOf(bits.lastTick())), ours.mark().token(), false);
            claim = ours.writing(raised);
            if (!store.compareAndSet(
                    settings.namespace(), ours.key(), ours.mark().text(), raised.text())) {
                // The write may have landed all the same. If it did not, a higher mark under our token is a copy's.
                if (!raised.text().equals(store.read(settings.namespace(), ours.key()))) {
                    claim = ours;
                }
                return lostWrite();
            }
            kept = ours.acknowledged(raised);
            adopt(kept);
        }
        lostWrites = 0;
        ownership.renew(kept.node(), kept.mark().text());
        writeOwedEntries(kept);
        return postponed ? Outcome.IN_GRACE : Outcome.HOLDING;
    }

    /** With a shorter reservation, postponing the extension would refuse calls after every loss. */
    private boolean outlastsAGrace() {
        return settings.reserveAhead() * 4 / 5 >= settings.reclaimGrace() + 2 * ownership.checkMillis();
    }

    private Outcome lostWrite() {
        if (++lostWrites >= MOST_LOST_WRITES) {
            throw new IllegalStateException("it does not write over a mark that has not changed");
        }
        return Outcome.LOST_RACE;
    }

    private void adopt(Claim acknowledged) {
        claim = acknowledged;
        windows.publish(Window.between(acknowledged.node(), acknowledged.floor(), acknowledged.promised(), bits));
    }

    private void writeOwedEntries(Claim ours) {
        if (holderOwed) {
            Holders.record(store, settings, ours);
            holderOwed = false;
        }
        if (layoutOwed) {
            NamespaceLayout.check(store, settings, store.read(settings.namespace(), NamespaceLayout.KEY));
            layoutOwed = false;
        }
    }

    private void reportLoss(String evidence) {
        windows.countLoss();
        settings.log()
                .warn("Writes that were acknowledged are missing from " + store.description() + ": " + evidence
                        + ". Holders write their marks back, and nobody claims for snowflake.reclaim.grace ("
                        + settings.reclaimGrace() + " ms). Find out why the store forgot.");
    }

    /** Gives back all that lies past the last tick used. Issuing must have stopped, and no step may follow. */
    void release(long lastTick) {
        long used = bits.endOf(lastTick);
        if (claim != null) {
            lower(claim, used);
        }
        Claim landed = claimant.findLanded();
        if (landed != null) {
            lower(landed, 0);
        }
        ownership.resign();
    }

    private void lower(Claim held, long used) {
        // A second round is for an extension that timed out and landed since.
        for (int round = 0; round < 3; round++) {
            String text = store.read(settings.namespace(), held.key());
            Mark stored = Mark.parse(text);
            Mark lowered = new Mark(Math.max(held.floor(), used), held.mark().token(), true);
            // Even if the store has forgotten our mark, or shows an older one, what we used must be on record.
            boolean wentBack = stored != null && stored.until() < Math.min(lowered.until(), held.promised());
            if (stored == null ? text != null : !(wentBack || held.supersedes(stored))) {
                return;
            }
            if (store.compareAndSet(settings.namespace(), held.key(), text, lowered.text())) {
                return;
            }
        }
    }

    /** Reads the pool. Unlike the other methods, this one may be called from any thread. */
    List<WorkerStatus> workers() {
        return new PoolSnapshot(settings, store, store.readAll(settings.namespace()), ownership.isLeased()).workers();
    }

    /** The uptime at which a pool that was last found full has a free worker ID, if no holder stops before. */
    long poolHasRoomAt() {
        return claimant.poolHasRoomAt;
    }

    /** The time from a step that ended in {@link Outcome#HOLDING} to the next. */
    long millisUntilDue() {
        long interval = ownership.checkMillis();
        long untilCheck = interval - Math.floorMod(settings.platform().uptimeMillis() + checkPhase, interval);
        long untilGraceEnds = grace.wasOpenWhenLastRead() ? grace.millisLeft() : interval;
        long untilExtension = claim == null ? 0 : millisUntilExtension(claim);
        return Math.max(1, Math.min(untilCheck, Math.min(untilGraceEnds, untilExtension)));
    }

    /** An extension is due when a fifth of the reservation is used. */
    private long millisUntilExtension(Claim ours) {
        boolean atLayoutEnd = ours.promised() >= bits.endOf(bits.lastTick());
        return atLayoutEnd ? Long.MAX_VALUE : ours.promised() - position() - settings.reserveAhead() * 4 / 5;
    }

    private long target(long floor) {
        long tick = bits.tickAt(Math.max(floor + 1, position()) + settings.reserveAhead());
        return bits.endOf(Math.min(tick, bits.lastTick()));
    }

    /** Where the next ID will be: the clock, or the tick after the last one used. */
    private long position() {
        return Math.max(bits.startOf(cursor.lastTick() + 1), settings.clock().millis());
    }
}
