package io.github.snowflakeid.internal.shared;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.internal.Log;
import io.github.snowflakeid.internal.issue.Bits;
import io.github.snowflakeid.internal.issue.Cursor;
import io.github.snowflakeid.internal.issue.Settings;
import io.github.snowflakeid.internal.issue.Window;
import io.github.snowflakeid.internal.issue.WindowSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/*
 * The protocol over a shared store, as steps that one thread takes in turn. It never sleeps; SharedWindows does.
 *
 * Invariant: a node's stored mark is at or above every tick that anyone has used or may still use.
 *
 * - Every write is conditional on the text last read, so a late one can only land on the state it was meant for.
 * - A mark is ours only while it carries our token. Leases, names and clocks prove nothing. A copy of this process
 *   has the token too, so a mark higher than any that we wrote is not ours either.
 * - A window starts above the mark that its claim replaced, and is published only once the store shows its end.
 * - Claims and extensions raise the mark. Only a release lowers it: after issuing has stopped, and never below the
 *   mark that the claim replaced, which covers a predecessor that may still be issuing.
 */
final class ClaimProtocol {

    /** How a step ended, if it did not throw. */
    enum Outcome {
        HOLDING,
        /** Another instance wrote first, so the next step should follow soon. */
        LOST_RACE
    }

    private static final int DRAWS_PER_READ = 4;
    private static final int MOST_UNCONFIRMED = 64;
    private static final int MOST_LOST_EXTENSIONS = 3;

    private final Settings settings;
    private final Bits bits;
    private final MarkStore store;
    private final Ownership ownership;
    private final Cursor cursor;
    private final WindowSource windows;
    private final Log log;

    /** Claims whose write threw, and so may have landed or may yet. */
    private final Deque<Claim> unconfirmedClaims = new ArrayDeque<>();

    private final Set<Integer> reportedUnreadable = new HashSet<>();
    private @Nullable Claim claim;
    private boolean mayOwnStaleNode;
    private int lostExtensions;

    /** A node, the mark that our token replaced, the one that we last wrote or read, and the highest we may have written. */
    private record Claim(int node, long floor, Mark mark, long ceiling) {

        Claim with(Mark current) {
            return new Claim(node, floor, current, ceiling);
        }

        /** This claim while a write is under way: if the write throws, it may land all the same. */
        Claim writing(Mark raised) {
            return new Claim(node, floor, mark, Math.max(ceiling, raised.until()));
        }

        String key() {
            return Mark.key(node);
        }

        /** This claim as the store has it now, or null if the stored mark is not ours. */
        @Nullable
        Claim asStored(@Nullable String text) {
            Mark stored = text == null ? null : Mark.parse(text);
            return stored != null && stored.token().equals(mark.token()) && stored.until() <= ceiling
                    ? with(stored)
                    : null;
        }
    }

    ClaimProtocol(Settings settings, MarkStore store, Cursor cursor, WindowSource windows) {
        this.settings = settings;
        this.store = store;
        this.cursor = cursor;
        this.windows = windows;
        log = settings.log();
        bits = settings.bits();
        ownership = new Ownership(store, settings.namespace());
    }

    /** Checks and extends the claim, or makes one. After a throw, the next step reads afresh. */
    Outcome step() {
        if (claim != null) {
            Claim ours = claim.asStored(store.read(settings.namespace(), claim.key()));
            if (ours != null) {
                claim = ours;
                return keep(ours);
            }
            log.warn("The mark of worker ID " + bits.workerOf(claim.node())
                    + " is gone or belongs to another instance. Claiming afresh.");
            claim = null;
            mayOwnStaleNode = true;
        }
        try {
            claimAfresh();
        } finally {
            if (claim == null) {
                windows.publish(Window.NONE);
            }
        }
        return claim == null ? Outcome.LOST_RACE : Outcome.HOLDING;
    }

    private Outcome keep(Claim ours) {
        // A mark below our window means that the store went back to a backup.
        long promised = bits.endOf(windows.window().lastTick());
        Claim kept = ours;
        if (untilExtension(ours) <= 0 || ours.mark().until() < promised) {
            Mark raised = new Mark(Math.max(target(0), promised), ours.mark().token(), false);
            if (raised.until() > ours.mark().until()) {
                Claim writing = ours.writing(raised);
                claim = writing;
                if (!store.compareAndSet(
                        settings.namespace(), ours.key(), ours.mark().text(), raised.text())) {
                    claim = ours;
                    if (++lostExtensions >= MOST_LOST_EXTENSIONS) {
                        throw new IllegalStateException("it does not write over a mark that has not changed");
                    }
                    return Outcome.LOST_RACE;
                }
                kept = writing.with(raised);
            }
        }
        confirm(kept);
        ownership.renew(kept.node(), kept.mark().text());
        return Outcome.HOLDING;
    }

    private void claimAfresh() {
        Map<String, String> entries = store.readAll(settings.namespace());
        NamespaceLayout.check(store, settings, entries);
        if (mayOwnStaleNode) {
            // Our own sign of life must not make a node look taken.
            ownership.resign();
            mayOwnStaleNode = false;
            entries = store.readAll(settings.namespace());
        }
        Claim landed = takeLandedClaim(entries);
        if (landed != null) {
            confirm(landed);
            ownership.renew(landed.node(), landed.mark().text());
            return;
        }
        Pool pool = new Pool(
                settings, entries, ownership.isLeased(), settings.clock().millis());
        reportUnreadable(pool);
        if (pool.isFull()) {
            throw pool.fullMessage();
        }
        for (int draw = 0; draw < DRAWS_PER_READ && claim == null && !pool.isFull(); draw++) {
            int node = pool.draw();
            tryClaim(node, entries.get(Mark.key(node)));
        }
    }

    private void tryClaim(int node, @Nullable String stored) {
        long floor =
                stored == null ? 0 : Objects.requireNonNull(Mark.parse(stored)).until();
        Mark mark = new Mark(Math.max(floor, target(floor)), Mark.newToken(), false);
        Claim attempt = new Claim(node, floor, mark, mark.until());
        if (unconfirmedClaims.size() == MOST_UNCONFIRMED) {
            unconfirmedClaims.removeFirst();
        }
        unconfirmedClaims.addLast(attempt);
        mayOwnStaleNode = true;
        boolean won = ownership.claim(node, stored, attempt.mark().text());
        mayOwnStaleNode = false;
        unconfirmedClaims.removeLast();
        if (won) {
            confirm(attempt);
        }
    }

    private @Nullable Claim takeLandedClaim(Map<String, String> entries) {
        for (Claim unconfirmed : unconfirmedClaims) {
            Claim landed = unconfirmed.asStored(entries.get(unconfirmed.key()));
            if (landed != null) {
                unconfirmedClaims.remove(unconfirmed);
                return landed;
            }
        }
        return null;
    }

    private void confirm(Claim confirmed) {
        claim = confirmed;
        lostExtensions = 0;
        windows.publish(Window.between(
                confirmed.node(), confirmed.floor(), confirmed.mark().until(), bits));
    }

    /** Gives back all that lies past the last tick used. Issuing must have stopped, and no step may follow. */
    void release(long lastTick) {
        if (claim != null) {
            lower(claim, bits.endOf(lastTick));
        }
        if (!unconfirmedClaims.isEmpty()) {
            Claim landed = takeLandedClaim(store.readAll(settings.namespace()));
            if (landed != null) {
                lower(landed, 0);
            }
        }
        ownership.resign();
    }

    private void lower(Claim held, long used) {
        // A second round is for an extension that timed out and landed since.
        for (int round = 0; round < 3; round++) {
            Claim ours = held.asStored(store.read(settings.namespace(), held.key()));
            if (ours == null) {
                return;
            }
            Mark lowered = new Mark(Math.max(ours.floor(), used), ours.mark().token(), true);
            if (store.compareAndSet(
                    settings.namespace(), ours.key(), ours.mark().text(), lowered.text())) {
                return;
            }
        }
    }

    /** Where the next ID will be: the clock, or the tick after the last one used. */
    private long position() {
        return Math.max(bits.startOf(cursor.lastTick() + 1), settings.clock().millis());
    }

    private long target(long floor) {
        long tick = bits.tickAt(Math.max(floor + 1, position()) + settings.reserveAhead());
        return bits.endOf(Math.min(tick, bits.lastTick()));
    }

    /** An extension is due when a fifth of the reservation is used. */
    private long untilExtension(Claim ours) {
        boolean atLayoutEnd = ours.mark().until() >= bits.endOf(bits.lastTick());
        return atLayoutEnd ? Long.MAX_VALUE : ours.mark().until() - position() - settings.reserveAhead() * 4 / 5;
    }

    long millisUntilDue() {
        return claim == null ? 0 : Math.max(1, Math.min(ownership.renewalMillis(), untilExtension(claim)));
    }

    private void reportUnreadable(Pool pool) {
        for (int node : pool.unreadable()) {
            if (reportedUnreadable.add(node)) {
                log.warn("Skipping worker ID " + bits.workerOf(node) + ": the entry " + Mark.key(node)
                        + " of namespace " + settings.namespace() + " is unreadable. Delete it once nothing has"
                        + " used that worker ID for longer than snowflake.reserve-ahead.");
            }
        }
    }
}
