package io.github.snowflakeid.internal.shared;

import io.github.snowflakeid.WorkerStatus.State;
import io.github.snowflakeid.WorkerUnavailableException;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.issue.Settings;
import io.github.snowflakeid.internal.shared.PoolSnapshot.Slot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Chooses the worker IDs to try in one reading of the store, and says why if there are none. */
final class Pool {

    /** Choosing among the lowest free IDs only keeps the store small when the layout has millions of them. */
    private static final int ENOUGH = 1024;

    /** How many worker IDs a host may burn once the fleet has outvoted its clock. Two let it restart while it runs. */
    private static final int MOST_BURNT = 2;

    private final Settings settings;
    private final PoolSnapshot snapshot;
    private final boolean mustNotBurnMore;
    private final List<Integer> candidates;

    Pool(Settings settings, PoolSnapshot snapshot) {
        this.settings = settings;
        this.snapshot = snapshot;
        ClockVote vote = ClockVote.of(snapshot, settings);
        Predicate<Slot> burnt = slot -> vote.suspected() && snapshot.isNearerToOurClock(slot.until(), vote.horizon());
        mustNotBurnMore = vote.outvoted()
                && snapshot.slots.values().stream().filter(burnt).count() >= MOST_BURNT;
        List<Integer> burntBefore = free(burnt);
        // An unreleased mark may be a live holder's, so it comes last. A mark that has passed gives true timestamps.
        candidates = !burntBefore.isEmpty() || mustNotBurnMore
                ? burntBefore
                : Stream.of(
                                unusedOrReleased(),
                                free(slot -> !slot.isUnreleased()),
                                free(slot -> slot.until() < snapshot.now),
                                free(slot -> true))
                        .filter(nodes -> !nodes.isEmpty())
                        .findFirst()
                        .orElse(List.of());
    }

    private List<Integer> unusedOrReleased() {
        List<Integer> nodes = new ArrayList<>();
        for (int worker = settings.minWorkerId(); worker <= settings.maxWorkerId() && nodes.size() < ENOUGH; worker++) {
            Slot slot = snapshot.slots.get(settings.node(worker));
            if (slot == null || (slot.state() == State.FREE && !slot.isUnreleased() && slot.until() < snapshot.now)) {
                nodes.add(settings.node(worker));
            }
        }
        return nodes;
    }

    private List<Integer> free(Predicate<Slot> wanted) {
        return in(State.FREE).filter(wanted).map(Slot::node).collect(Collectors.toCollection(ArrayList::new));
    }

    Stream<Slot> in(State state) {
        return snapshot.slots.values().stream().filter(slot -> slot.state() == state);
    }

    boolean isFull() {
        return candidates.isEmpty();
    }

    /** Removes a free node at random. A predictable one would be the very claim that a failover lost. */
    int draw() {
        List<Integer> apart =
                candidates.stream().filter(node -> !isNearOurHash(node)).toList();
        List<Integer> among = apart.isEmpty() ? candidates : apart;
        Integer node = among.get(settings.platform().random(among.size()));
        candidates.remove(node);
        return node;
    }

    /** Hosts named web-1, web-2 and so on hash to consecutive worker IDs, and the store knows nothing of their use. */
    private boolean isNearOurHash(int node) {
        int size = settings.maxWorkerId() - settings.minWorkerId() + 1;
        int distance = Math.abs(settings.bits().workerOf(node) - settings.hashedWorkerId());
        return settings.hashedWorkerId() >= 0 && Math.min(distance, size - distance) <= size / 8;
    }

    WorkerUnavailableException whyFull() {
        String clock = "this host's clock (" + Instant.ofEpochMilli(snapshot.now) + ")";
        if (mustNotBurnMore) {
            return new WorkerUnavailableException(
                    "Most running instances are far behind " + clock + ". The worker IDs that were already used at such"
                            + " times are not free yet, and any other would be lost to the rest until that time comes.",
                    "Correct this host's clock. If it is right, correct the other hosts'.",
                    null);
        }
        long farFuture = in(State.FAR_FUTURE).count();
        String problem = "The pool is full: of the worker IDs from snowflake.min-worker-id (" + settings.minWorkerId()
                + ") to snowflake.max-worker-id (" + settings.maxWorkerId() + ") in snowflake.namespace "
                + Messages.quote(settings.namespace()) + ", " + in(State.HELD).count() + " are held, "
                + in(State.RESTING).count() + " rest until their marks pass, " + farFuture
                + " have marks far in the future and " + in(State.UNREADABLE).count()
                + " are unreadable. The next comes free " + nextFree()
                + snapshot.clockDifference().map(sentence -> " " + sentence).orElse("");
        return new WorkerUnavailableException(
                problem,
                farFuture == 0
                        ? "Widen the pool, stop an instance, or lower snowflake.reserve-ahead so that a crashed"
                                + " instance's worker ID rests less."
                        : "Correct " + clock + " if it is behind. If it is right, a clock that was ahead left those"
                                + " marks: widen the pool, or see \"Recovering from a wrong clock\" in the manual's"
                                + " operations page.",
                null);
    }

    OptionalLong nextFreeAt() {
        return snapshot.slots.values().stream()
                .filter(slot -> slot.mark() != null && !slot.owned())
                .mapToLong(slot ->
                        slot.until() + 1 - (slot.isUnreleased() && !snapshot.leased ? 0 : settings.maxRollback()))
                .min();
    }

    private String nextFree() {
        OptionalLong next = nextFreeAt();
        return next.isEmpty()
                ? "when a holder stops."
                : "at " + Instant.ofEpochMilli(next.getAsLong()) + " at the earliest, or when a holder stops.";
    }
}
