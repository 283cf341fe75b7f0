package io.github.snowflakeid.internal.shared;

import io.github.snowflakeid.internal.issue.Settings;
import io.github.snowflakeid.internal.shared.PoolSnapshot.Slot;
import java.util.List;

/**
 * Whether this host's clock seems to be the one that is ahead. A witness is a holder whose mark has passed by our clock,
 * and a peer is one whose mark has not. A clock that is ahead burns the worker IDs that it uses, since nobody else can
 * use them until that time comes.
 *
 * @param horizon the highest mark of those who disagree with us
 * @param suspected whether more disagree than agree, so that we should reuse what we burnt before
 * @param outvoted whether several holders that are known to be alive disagree, so that we should burn no more
 */
record ClockVote(long horizon, boolean suspected, boolean outvoted) {

    static ClockVote of(PoolSnapshot snapshot, Settings settings) {
        List<Slot> holders = snapshot.slots.values().stream()
                .filter(slot -> slot.isUnreleased() && (slot.owned() || !snapshot.leased))
                .toList();
        List<Slot> passed =
                holders.stream().filter(slot -> slot.until() < snapshot.now).toList();
        int peers = holders.size() - passed.size();
        long latest = passed.stream().mapToLong(Slot::until).max().orElse(0);
        if (snapshot.leased) {
            return new ClockVote(latest, passed.size() > peers, passed.size() > Math.max(1, peers));
        }
        if (snapshot.storeNow.isPresent()) {
            long horizon = snapshot.storeHorizon();
            long witnesses = countBetween(passed, snapshot.storeNow.getAsLong(), horizon);
            // The store's clock is one more vote, but it alone never outvotes us: it may be the wrong one.
            boolean wide = horizon < snapshot.now;
            return new ClockVote(horizon, wide && witnesses + 1 > peers, wide && witnesses > Math.max(1, peers));
        }
        // These may all have crashed. Only the latest, which lie as close together as a live fleet's marks, count.
        return new ClockVote(latest, countBetween(passed, latest - settings.reserveAhead(), latest) > peers, false);
    }

    private static long countBetween(List<Slot> slots, long from, long to) {
        return slots.stream()
                .filter(slot -> slot.until() >= from && slot.until() <= to)
                .count();
    }
}
