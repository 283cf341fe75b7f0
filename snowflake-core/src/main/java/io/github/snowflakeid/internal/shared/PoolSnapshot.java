package io.github.snowflakeid.internal.shared;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.WorkerStatus;
import io.github.snowflakeid.WorkerStatus.State;
import io.github.snowflakeid.internal.Formats;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.issue.Settings;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The pool's worker IDs in one reading of the store, each judged by this host's clock and by the store's. */
final class PoolSnapshot {

    /** Clocks that differ by no more than this count as agreeing. */
    static final long CLOCK_TOLERANCE_MILLIS = 60_000;

    /** A node that has been used. Its mark is null if the entry is unreadable, or if there is only a lease. */
    record Slot(int node, @Nullable Mark mark, boolean owned, State state) {

        long until() {
            return mark == null ? 0 : mark.until();
        }

        boolean isUnreleased() {
            return mark != null && !mark.released();
        }
    }

    final long now;
    final OptionalLong storeNow;
    final boolean leased;
    final Map<Integer, Slot> slots = new TreeMap<>();

    private final Settings settings;
    private final Map<String, String> entries;

    PoolSnapshot(Settings settings, MarkStore store, Map<String, String> entries, boolean leased) {
        this.settings = settings;
        this.entries = entries;
        this.leased = leased;
        storeNow =
                store.time().map(time -> OptionalLong.of(time.toEpochMilli())).orElse(OptionalLong.empty());
        now = settings.clock().millis();
        for (String key : entries.keySet()) {
            int node = nodeOf(key);
            if (node >= settings.node(settings.minWorkerId()) && node <= settings.node(settings.maxWorkerId())) {
                slots.computeIfAbsent(node, this::judge);
            }
        }
    }

    /** The node of a mark's or a lease's key, or -1. */
    private static int nodeOf(String key) {
        try {
            return key.startsWith(Formats.MARKS) || key.startsWith(Ownership.OWNERS)
                    ? Integer.parseInt(key, key.indexOf('/') + 1, key.length(), 10)
                    : -1;
        } catch (NumberFormatException notOurs) {
            return -1;
        }
    }

    private Slot judge(int node) {
        String text = entries.get(Mark.key(node));
        Mark mark = Mark.parse(text);
        boolean owned = entries.containsKey(Ownership.OWNERS + node);
        if (text != null && mark == null) {
            if (Mark.isNewer(text)) {
                throw Formats.newer("snowflake.namespace " + Messages.quote(settings.namespace()), text);
            }
            return new Slot(node, null, owned, State.UNREADABLE);
        }
        return new Slot(node, mark, owned, owned ? State.HELD : mark == null ? State.FREE : stateOf(mark));
    }

    private State stateOf(Mark mark) {
        long ahead = mark.until() + 1 - now;
        if (ahead <= 0) {
            return mark.released() || hasPassedForTheStore(mark) ? State.FREE : State.HELD;
        }
        long explained =
                settings.maxRollback() + settings.maxBorrow() + settings.bits().tickMillis();
        if (ahead > explained + (mark.released() ? 0 : settings.reserveAhead() + CLOCK_TOLERANCE_MILLIS)) {
            return State.FAR_FUTURE;
        }
        if (!leased && !mark.released()) {
            return State.HELD;
        }
        return ahead <= settings.maxRollback() ? State.FREE : State.RESTING;
    }

    /**
     * The store's clock has a say over every mark but one that is nearer to our clock than to its own. Such a mark was
     * written on a clock like ours, and would otherwise stay taken for as long as the two clocks differ.
     */
    private boolean hasPassedForTheStore(Mark mark) {
        return storeNow.isEmpty()
                || mark.until() < storeNow.getAsLong()
                || (storeHorizon() < now && isNearerToOurClock(mark.until(), storeHorizon()));
    }

    /** The highest mark that a holder who agrees with the store's clock can have. */
    long storeHorizon() {
        return storeNow.orElseThrow() + settings.reserveAhead() + CLOCK_TOLERANCE_MILLIS;
    }

    boolean isNearerToOurClock(long mark, long otherTime) {
        return mark - otherTime > now - mark;
    }

    /** A sentence on the store's clock if it differs widely from ours. */
    Optional<String> clockDifference() {
        long ahead = now - storeNow.orElse(now);
        return Math.abs(ahead) <= CLOCK_TOLERANCE_MILLIS
                ? Optional.empty()
                : Optional.of("This host's clock (" + Instant.ofEpochMilli(now) + ") is " + Math.abs(ahead) / 1000
                        + " s " + (ahead > 0 ? "ahead of" : "behind") + " the store's.");
    }

    List<WorkerStatus> workers() {
        return slots.values().stream()
                .map(slot -> new WorkerStatus(
                        settings.bits().workerOf(slot.node()),
                        slot.state(),
                        slot.mark() == null ? null : Instant.ofEpochMilli(slot.until()),
                        Holders.find(entries, slot.node(), slot.mark())))
                .toList();
    }
}
