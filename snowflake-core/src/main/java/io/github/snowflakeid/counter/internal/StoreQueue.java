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
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedQueue;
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
    record Due(long at, long arrival, BlockSupply supply) {}

    final MarkStore store;
    final String storeName;
    final Platform platform;
    final LossWatch watch;
    final AtomicLong failures = new AtomicLong();

    /** Rises with each block that is handed out, so that a caller can tell a busy store from a silent one. */
    final AtomicLong progress = new AtomicLong();

    /** Why the store cannot be used at all, if it cannot. */
    volatile @Nullable RuntimeException failure;

    private final Log log;
    private final Runnable housekeeping;
    private final BackgroundJob job;
    private final Set<BlockSupply> supplies = new LinkedHashSet<>();
    private final NavigableSet<Due> queue =
            new TreeSet<>(Comparator.comparingLong(Due::at).thenComparingLong(Due::arrival));
    private final Deque<BlockSupply> unreviewed = new ArrayDeque<>();
    private final Queue<BlockSupply> leaving = new ConcurrentLinkedQueue<>();
    private long arrivals;
    private long checkAt = AT_ONCE;
    private volatile long closeBy = Job.IDLE;

    StoreQueue(MarkStore store, CounterSettings any, Platform platform, Runnable housekeeping) {
        this.store = store;
        storeName = store.description();
        this.platform = platform;
        this.housekeeping = housekeeping;
        log = any.log();
        watch = new LossWatch(store, any, platform, this::beginReview);
        job = new BackgroundJob(platform, log, "snowflake-counters", this::runDue);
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
        long at = supply.retryAt > platform.uptimeMillis() ? Math.max(time, supply.retryAt) : time;
        Due before = supply.due;
        if (at != Job.IDLE && (before == null || at < before.at()) && !supply.isStopped()) {
            Due due = new Due(at, arrivals++, supply);
            queue.add(due);
            supply.due = due;
            if (before != null) {
                queue.remove(before);
            }
            job.wake();
        }
    }

    private synchronized void beginReview() {
        unreviewed.clear();
        supplies.stream().filter(BlockSupply::suspect).forEach(unreviewed::add);
    }

    private synchronized boolean isReviewing() {
        return !unreviewed.isEmpty();
    }

    private long runDue() {
        try {
            if (platform.uptimeMillis() >= checkAt || (failure == null && watch.owesGrace())) {
                housekeeping.run();
                watch.check(isReviewing());
                checkAt = platform.uptimeMillis() + (watch.isPaused() ? RETRY_MILLIS : CHECK_MILLIS);
                if (failure != null && progress.get() > 0) {
                    log.info("The counters in " + storeName + " have recovered.");
                }
                failure = null;
            }
            if (failure == null) {
                giveBack(platform.uptimeMillis() + TURN_MILLIS);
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
        try {
            long end = platform.uptimeMillis() + TURN_MILLIS;
            for (BlockSupply supply; platform.uptimeMillis() < end && (supply = takeDue(stepped)) != null; ) {
                if (!supply.step()) {
                    // If the whole store is down, the other counters need not each find that out.
                    checkAt = AT_ONCE;
                    break;
                }
            }
            watch.attest(isReviewing());
            stepped.forEach(BlockSupply::reread);
            // A review may also be due for a grace that has come and gone.
            kept = !watch.isPaused() && !isReviewing();
        } finally {
            for (BlockSupply supply : stepped) {
                schedule(supply, supply.settle(kept));
            }
        }
    }

    /** A supply has one step in a turn, since it holds one unconfirmed block for each period. */
    private synchronized @Nullable BlockSupply takeDue(Set<BlockSupply> stepped) {
        boolean reviews = !unreviewed.isEmpty();
        if (!reviews && (queue.isEmpty() || queue.first().at() > platform.uptimeMillis())) {
            return null;
        }
        BlockSupply supply = reviews ? unreviewed.getFirst() : queue.first().supply();
        if (!stepped.add(supply)) {
            return null;
        }
        unreviewed.pollFirst();
        Due due = supply.due;
        supply.due = null;
        if (due != null) {
            queue.remove(due);
        }
        return supply;
    }

    private synchronized long nextDue() {
        return !unreviewed.isEmpty() || !leaving.isEmpty()
                ? AT_ONCE
                : queue.isEmpty() ? Job.IDLE : queue.first().at();
    }

    private void giveBack(long until) {
        for (BlockSupply supply; platform.uptimeMillis() < until && (supply = leaving.poll()) != null; ) {
            supply.giveBack();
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
            giveBack(closeBy);
        } catch (RuntimeException e) {
            log.debug("Counters skip the numbers that they could not give back: " + Messages.causes(e));
        }
    }
}
