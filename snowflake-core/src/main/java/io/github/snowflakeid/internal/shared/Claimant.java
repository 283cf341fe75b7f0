package io.github.snowflakeid.internal.shared;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.WorkerStatus.State;
import io.github.snowflakeid.internal.Formats;
import io.github.snowflakeid.internal.Grace;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.issue.Settings;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The part of {@link ClaimProtocol} that finds a node for a generator that has none. */
final class Claimant {

    /** Reading a large pool costs far more than a lost race does. */
    private static final int DRAWS_PER_READ = 8;

    private static final int MOST_UNCONFIRMED = 64;

    private final Settings settings;
    private final MarkStore store;
    private final Ownership ownership;
    private final Grace grace;
    private final Consumer<String> onLoss;

    /** Claims whose write threw, and so may have landed or may yet. */
    private final Deque<Claim> unconfirmedClaims = new ArrayDeque<>();

    private final Set<String> warnedOf = new HashSet<>();
    private Map<String, String> previousEntries = Map.of();
    private @Nullable String previousGrace;
    private boolean mayOwnStaleNode;

    long poolHasRoomAt = Long.MAX_VALUE;

    Claimant(Settings settings, MarkStore store, Ownership ownership, Grace grace, Consumer<String> onLoss) {
        this.settings = settings;
        this.store = store;
        this.ownership = ownership;
        this.grace = grace;
        this.onLoss = onLoss;
    }

    /** Returns a claim that the store acknowledged, or null during a grace and after lost races. */
    @Nullable
    Claim claim(LongUnaryOperator targetAbove) {
        Map<String, String> entries = store.readAll(settings.namespace());
        if (mayOwnStaleNode && ownership.isLeased()) {
            // Our own sign of life must not make a node look taken.
            ownership.resign();
            mayOwnStaleNode = false;
            entries = store.readAll(settings.namespace());
        }
        if (!Grace.isSame(previousGrace, entries.get(Grace.KEY))) {
            // An earlier attempt rests on a reading from before a loss.
            unconfirmedClaims.clear();
        }
        previousGrace = entries.get(Grace.KEY);
        boolean opened = openGraceIfForgotten(entries);
        NamespaceLayout.check(store, settings, entries.get(NamespaceLayout.KEY));
        if (opened || grace.isOpen(entries.get(Grace.KEY))) {
            return null;
        }
        Claim won = takeFrom(entries, targetAbove);
        if (won == null) {
            return null;
        }
        // If this read throws, the claim is found again like any whose write threw.
        unconfirmedClaims.addLast(won);
        String graceNow = store.read(settings.namespace(), Grace.KEY);
        unconfirmedClaims.removeLast();
        previousEntries = Map.of();
        if (Grace.isSame(previousGrace, graceNow)) {
            return won;
        }
        // The store forgot between our reading and our write, so the mark that we replaced proves nothing. Ours stays
        // as it is, since lowering it could uncover a holder's IDs.
        grace.isOpen(graceNow);
        return null;
    }

    private boolean openGraceIfForgotten(Map<String, String> entries) {
        Optional<String> forgotten = previousEntries.keySet().stream()
                .filter(key ->
                        key.startsWith(Formats.MARKS) && Mark.wentBack(previousEntries.get(key), entries.get(key)))
                .findFirst();
        boolean opens =
                forgotten.isPresent() || (settings.reclaimWhenEmpty() && !entries.containsKey(NamespaceLayout.KEY));
        if (opens) {
            grace.open(forgotten.isPresent());
        }
        forgotten.ifPresent(key -> onLoss.accept("the entry " + Messages.quote(key) + " is gone or went back"));
        previousEntries = entries;
        return opens;
    }

    private @Nullable Claim takeFrom(Map<String, String> entries, LongUnaryOperator targetAbove) {
        Claim landed = findLanded(entries);
        if (landed != null) {
            // Acknowledged writes only: a server can show a write that its standby never got.
            return attempt(landed.again(Math.max(landed.ceiling(), targetAbove.applyAsLong(landed.floor()))), entries);
        }
        PoolSnapshot snapshot = new PoolSnapshot(settings, store, entries, ownership.isLeased());
        Pool pool = new Pool(settings, snapshot);
        warnOfOddities(snapshot, pool);
        if (pool.isFull()) {
            poolHasRoomAt = pool.nextFreeAt().stream()
                    .map(time -> settings.platform().uptimeMillis() + time - snapshot.now)
                    .findAny()
                    .orElse(Long.MAX_VALUE);
            throw pool.whyFull();
        }
        Claim won = null;
        for (int draw = 0; draw < DRAWS_PER_READ && won == null && !pool.isFull(); draw++) {
            int node = pool.draw();
            Mark stored = Mark.parse(entries.get(Mark.key(node)));
            won = attempt(
                    Claim.over(node, stored, targetAbove.applyAsLong(stored == null ? 0 : stored.until())), entries);
        }
        return won;
    }

    private @Nullable Claim attempt(Claim attempt, Map<String, String> entries) {
        if (unconfirmedClaims.size() == MOST_UNCONFIRMED) {
            unconfirmedClaims.removeFirst();
        }
        unconfirmedClaims.addLast(attempt);
        mayOwnStaleNode = true;
        boolean won = ownership.claim(
                attempt.node(), entries.get(attempt.key()), attempt.mark().text());
        if (!won && attempt.mark().text().equals(store.read(settings.namespace(), attempt.key()))) {
            // A client that sends a write twice loses to its own first attempt. That counts as a write that threw.
            throw new IllegalStateException("it took a claim and answered that it had not");
        }
        mayOwnStaleNode = won;
        unconfirmedClaims.removeLast();
        if (!won) {
            return null;
        }
        // Every earlier attempt on this node expected a text that is now gone.
        unconfirmedClaims.removeIf(earlier -> earlier.node() == attempt.node());
        return attempt.acknowledged(attempt.mark());
    }

    /** A claim whose write threw but landed, so that it can be given back. */
    @Nullable
    Claim findLanded() {
        return unconfirmedClaims.isEmpty() ? null : findLanded(store.readAll(settings.namespace()));
    }

    private @Nullable Claim findLanded(Map<String, String> entries) {
        for (Claim unconfirmed : unconfirmedClaims) {
            Claim landed = unconfirmed.asStored(Mark.parse(entries.get(unconfirmed.key())));
            if (landed != null) {
                return landed;
            }
        }
        return null;
    }

    private void warnOfOddities(PoolSnapshot snapshot, Pool pool) {
        snapshot.clockDifference()
                .filter(sentence -> warnedOf.add("clock"))
                .ifPresent(sentence ->
                        settings.log().warn(sentence + " Correct whichever is wrong: IDs carry this host's time."));
        pool.in(State.UNREADABLE)
                .filter(slot -> warnedOf.add(Mark.key(slot.node())))
                .forEach(slot -> settings.log()
                        .warn("Skipping worker ID " + settings.bits().workerOf(slot.node()) + ": the entry "
                                + Mark.key(slot.node()) + " of namespace " + settings.namespace()
                                + " is unreadable. Delete it"
                                + " once nothing has used that worker ID for longer than snowflake.reserve-ahead."));
    }
}
