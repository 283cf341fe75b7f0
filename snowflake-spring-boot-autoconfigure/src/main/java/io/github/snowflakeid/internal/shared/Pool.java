package io.github.snowflakeid.internal.shared;

import io.github.snowflakeid.WorkerUnavailableException;
import io.github.snowflakeid.internal.Formats;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.issue.Settings;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The worker IDs of one reading of the store, sorted into those that can be claimed and those that cannot. */
final class Pool {

    /** Choosing among the lowest free IDs only keeps the store small when the layout has millions of them. */
    private static final int ENOUGH = 1024;

    private final Settings settings;
    private final List<Integer> passed = new ArrayList<>();
    private final List<Integer> nearlyPassed = new ArrayList<>();
    private final List<Integer> unreadable = new ArrayList<>();
    private int held;
    private int resting;
    private long nextFree = Long.MAX_VALUE;

    Pool(Settings settings, Map<String, String> entries, boolean listsOwners, long now) {
        this.settings = settings;
        for (int worker = settings.minWorkerId();
                worker <= settings.maxWorkerId() && passed.size() < ENOUGH;
                worker++) {
            int node = settings.node(worker);
            String text = entries.get(Mark.key(node));
            Mark mark = text == null ? null : Mark.parse(text);
            if (text != null && mark == null) {
                if (Mark.isNewer(text)) {
                    throw Formats.newer("snowflake.namespace " + Messages.quote(settings.namespace()), text);
                }
                unreadable.add(node);
            } else if (entries.containsKey(Ownership.OWNERS + node)) {
                held++;
            } else if (mark == null || mark.until() < now) {
                passed.add(node);
            } else if (!listsOwners && !mark.released()) {
                held++;
                nextFree = Math.min(nextFree, mark.until() + 1);
            } else if (mark.until() + 1 - now <= settings.maxRollback()) {
                nearlyPassed.add(node);
            } else {
                resting++;
                nextFree = Math.min(nextFree, mark.until() + 1 - settings.maxRollback());
            }
        }
    }

    boolean isFull() {
        return passed.isEmpty() && nearlyPassed.isEmpty();
    }

    /** Removes a free node at random, so that instances that start together rarely want the same one. */
    int draw() {
        List<Integer> from = passed.isEmpty() ? nearlyPassed : passed;
        return from.remove(settings.platform().random(from.size()));
    }

    List<Integer> unreadable() {
        return unreadable;
    }

    WorkerUnavailableException fullMessage() {
        return new WorkerUnavailableException(
                "The pool is full: of the worker IDs from snowflake.min-worker-id (" + settings.minWorkerId()
                        + ") to snowflake.max-worker-id (" + settings.maxWorkerId() + ") in snowflake.namespace "
                        + Messages.quote(settings.namespace()) + ", " + held + " are held, " + resting
                        + " rest until their marks pass and " + unreadable.size()
                        + " are unreadable. The next comes free "
                        + (nextFree == Long.MAX_VALUE
                                ? "when a holder stops."
                                : "at " + Instant.ofEpochMilli(nextFree) + " at the earliest, or when a holder stops."),
                "Widen the pool, stop an instance, or lower snowflake.reserve-ahead so that a crashed instance's"
                        + " worker ID rests less.",
                null);
    }
}
