package io.github.snowflakeid.counter.internal;

import io.github.snowflakeid.IdGenerationException;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.internal.Diagnosis;
import io.github.snowflakeid.internal.Log;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.run.BackgroundJob;
import io.github.snowflakeid.internal.run.Platform;
import io.github.snowflakeid.internal.run.Platform.Job;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The background work of all counters of one store: one thread, and one queue by due time. A counter whose callers wait
 * comes first, and an idle one is not in the queue at all. A turn reserves for a few counters, has {@link LossWatch}
 * attest those writes together, and only then hands out the blocks.
 */
final class StoreQueue {

    static final long RETRY_MILLIS = 500;
    private static final long CHECK_MILLIS = 3_000;
    private static final long TURN_MILLIS = 50;
    private static final long CLOSE_MILLIS = 5_000;
    private static final long AT_ONCE = Long.MIN_VALUE;

    /** A place in the queue. */
    private record Due(long at, long arrival, BlockSupply supply) {}

    private final MarkStore store;
    private final String storeName;
    private final Platform platform;
    private final Log log;
    private final Runnable housekeeping;
    private final BackgroundJob job;

    // This object's lock guards these. After a loss, a supply that awaits its review is in inDoubt if the pause must
    // last until then, and otherwise in unreviewed.
    private final Set<BlockSupply> supplies = new LinkedHashSet<>();
    private final NavigableSet<Due> queue =
            new TreeSet<>(Comparator.comparingLong(Due::at).thenComparingLong(Due::arrival));
    private final Map<BlockSupply, Due> places = new HashMap<>();
    private final Set<BlockSupply> inDoubt = new LinkedHashSet<>();
    private final Set<BlockSupply> unreviewed = new LinkedHashSet<>();
    private final Queue<BlockSupply> leaving = new ArrayDeque<>();
    private long arrivals;
    private volatile long closeBy = Job.IDLE;

    // Only the store's thread changes these.
    private final LossWatch watch;
    private final AtomicLong failures = new AtomicLong();
    private final AtomicLong progress = new AtomicLong();
    private volatile @Nullable RuntimeException failure;
    private long checkAt = AT_ONCE;
    private boolean reviewBegan;

    StoreQueue(MarkStore store, CounterSettings any, Platform platform, Runnable housekeeping) {
        this.store = store;
        storeName = store.description();
        this.platform = platform;
        this.housekeeping = housekeeping;
        log = any.log();
        watch = new LossWatch(store, any, platform, this::beginReview);
        job = new BackgroundJob(platform, log, "snowflake-counters", this::runDue);
    }

    MarkStore store() {
        return store;
    }

    String storeName() {
        return storeName;
    }

    long failures() {
        return failures.get();
    }

    long losses() {
        return watch.losses();
    }

    /** Rises with each step that succeeds, so that a caller can tell a busy store from a silent one. */
    long progress() {
        return progress.get();
    }

    /** Whether the store works, but nobody may reserve because it lost writes. */
    boolean isPaused() {
        return failure == null && watch.isPaused();
    }

    /** Why no counter of this store would get a block now, or null. */
    @Nullable
    RuntimeException obstacle() {
        RuntimeException known = failure;
        return known == null && watch.isPaused() ? watch.pauseRefusal() : known;
    }

    synchronized void add(BlockSupply supply) {
        supplies.add(supply);
        hurry(supply);
    }

    /** Stops it at once. Its unused numbers are given back later. */
    synchronized void retire(BlockSupply supply) {
        supply.stop();
        if (supplies.remove(supply)) {
            leaving.add(supply);
        }
    }

    synchronized boolean isEmpty() {
        return supplies.isEmpty();
    }

    /** For a caller who waits. */
    void hurry(BlockSupply supply) {
        schedule(supply, AT_ONCE);
    }

    /** Brings the supply's next step forward to this uptime, unless a failure holds it back. */
    synchronized void schedule(BlockSupply supply, long time) {
        long retryAt = supply.retryAt();
        long at = retryAt > platform.uptimeMillis() ? Math.max(time, retryAt) : time;
        Due before = places.get(supply);
        if (at != Job.IDLE && (before == null || at < before.at()) && !supply.isStopped()) {
            Due due = new Due(at, arrivals++, supply);
            queue.add(due);
            places.put(supply, due);
            if (before != null) {
                queue.remove(before);
            }
            job.wake();
        }
    }

    private synchronized void beginReview(long lostFrom) {
        reviewBegan = true;
        for (BlockSupply supply : supplies) {
            if (supply.suspect()) {
                (supply.wroteSince(lostFrom) ? inDoubt : unreviewed).add(supply);
            }
        }
    }

    private synchronized boolean isInDoubt() {
        return !inDoubt.isEmpty();
    }

    private long runDue() {
        try {
            if (platform.uptimeMillis() >= checkAt || (failure == null && watch.owesGrace())) {
                housekeeping.run();
                watch.check(isInDoubt());
                checkAt = platform.uptimeMillis() + (watch.isPaused() ? RETRY_MILLIS : CHECK_MILLIS);
                if (failure != null && progress.get() > 0) {
                    log.info("The counters in " + storeName + " have recovered.");
                }
                failure = null;
            }
            if (failure == null) {
                giveBack(platform.uptimeMillis() + TURN_MILLIS, false);
                turn();
            }
        } catch (Throwable e) {
            // An error is reported too, so that callers learn why they are refused.
            boolean first = failure == null;
            RuntimeException described = describe(e);
            failure = described;
            failures.incrementAndGet();
            checkAt = platform.uptimeMillis() + RETRY_MILLIS;
            if (first && progress.get() > 0 && closeBy == Job.IDLE) {
                log.warn("Counters serve from what they hold, and are retrying. " + described.getMessage());
            }
        }
        long now = platform.uptimeMillis();
        return Math.max(now, failure != null ? checkAt : Math.min(watch.owesGrace() ? now : checkAt, nextDue())) - now;
    }

    private void turn() {
        Set<BlockSupply> stepped = new LinkedHashSet<>();
        boolean kept = false;
        reviewBegan = false;
        try {
            long end = platform.uptimeMillis() + TURN_MILLIS;
            for (BlockSupply supply; platform.uptimeMillis() < end && (supply = takeDue(stepped)) != null; ) {
                if (!supply.step(watch)) {
                    // If the whole store is down, the other counters need not each find that out.
                    checkAt = AT_ONCE;
                    break;
                }
            }
            watch.attest(isInDoubt());
            stepped.forEach(supply -> supply.reread(watch));
            // Another instance may have begun a pause that is already over. The review that it caused shows that.
            kept = !watch.isPaused() && !reviewBegan;
        } finally {
            for (BlockSupply supply : stepped) {
                schedule(supply, supply.settle(kept));
                if (kept && supply.wonLastStep()) {
                    progress.incrementAndGet();
                }
            }
        }
    }

    /** A supply has one step in a turn, since it holds one unconfirmed block for each period. */
    private synchronized @Nullable BlockSupply takeDue(Set<BlockSupply> stepped) {
        BlockSupply supply = firstInLine(stepped.size() % 2 == 1);
        if (supply == null || !stepped.add(supply)) {
            return null;
        }
        inDoubt.remove(supply);
        unreviewed.remove(supply);
        Due due = places.remove(supply);
        if (due != null) {
            queue.remove(due);
        }
        return supply;
    }

    /** Counters in doubt come first. Other reviews alternate with the steps that are due, so that neither starves. */
    private synchronized @Nullable BlockSupply firstInLine(boolean prefersReview) {
        if (!inDoubt.isEmpty()) {
            return inDoubt.iterator().next();
        }
        boolean anyDue = !queue.isEmpty() && queue.first().at() <= platform.uptimeMillis();
        if (!unreviewed.isEmpty() && (prefersReview || !anyDue)) {
            return unreviewed.iterator().next();
        }
        return anyDue ? queue.first().supply() : null;
    }

    /** Once the queue is closing, only the last step gives back, because it looks for a loss first. */
    private synchronized @Nullable BlockSupply takeLeaving(boolean isLastStep) {
        return isLastStep || closeBy == Job.IDLE ? leaving.poll() : null;
    }

    private synchronized long nextDue() {
        return !inDoubt.isEmpty() || !unreviewed.isEmpty() || !leaving.isEmpty()
                ? AT_ONCE
                : queue.isEmpty() ? Job.IDLE : queue.first().at();
    }

    private void giveBack(long until, boolean isLastStep) {
        for (BlockSupply supply; platform.uptimeMillis() < until && (supply = takeLeaving(isLastStep)) != null; ) {
            supply.giveBack(watch);
        }
    }

    RuntimeException describe(Throwable e) {
        return e instanceof IllegalArgumentException || e instanceof IdGenerationException
                ? (RuntimeException) e
                : new IdGenerationException(
                        "Cannot use " + storeName + ": " + Messages.causes(e) + ".", Diagnosis.UNKNOWN, e);
    }

    /** Stops every supply, and does not wait for what they give back. */
    void close() {
        synchronized (this) {
            List.copyOf(supplies).forEach(this::retire);
            closeBy = platform.uptimeMillis() + CLOSE_MILLIS;
        }
        job.finish(this::lastStep, -1);
    }

    void awaitClosed() {
        job.finish(this::lastStep, closeBy - platform.uptimeMillis());
    }

    private void lastStep() {
        try {
            watch.check(false);
            watch.close();
            giveBack(closeBy, true);
        } catch (RuntimeException e) {
            log.debug("Counters skip the numbers that they could not give back: " + Messages.causes(e));
        }
    }
}
