package io.github.snowflakeid.counter.internal;

import io.github.snowflakeid.IdGenerationException;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.internal.Grace;
import io.github.snowflakeid.internal.Hashes;
import io.github.snowflakeid.internal.Log;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.run.Platform;
import java.util.HexFormat;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Notices, once for all counters of a store, that it has lost writes, and pauses every instance. During the pause nobody
 * reserves, and each instance reviews its counters: it raises every entry to the end of the blocks that it took.
 */
final class LossWatch {

    static final long GRACE_MILLIS = 10_000;
    private static final int MOST_LOGGED = 20;

    final AtomicLong losses = new AtomicLong();
    private final MarkStore store;
    private final String storeName;
    private final String namespace;
    private final Log log;
    private final Witness witness;
    private final Grace grace;
    private final Runnable beginReview;
    private @Nullable String lastGrace;
    private boolean witnessOwed;
    private boolean graceOwed;
    private int findings;
    private volatile boolean paused;

    /** Stored format: the store's namespace has a hash of the counters' namespace. */
    LossWatch(MarkStore store, CounterSettings any, Platform platform, Runnable beginReview) {
        this.store = store;
        storeName = store.description();
        this.beginReview = beginReview;
        namespace = "counters." + HexFormat.of().toHexDigits(Hashes.of(any.namespace()));
        log = any.log();
        witness = new Witness(store, namespace, platform, () -> {
            beginReview.run();
            found("This instance's last reservation of numbers is gone");
        });
        grace = new Grace(store, namespace, GRACE_MILLIS, platform::uptimeMillis);
    }

    boolean owesGrace() {
        return graceOwed;
    }

    boolean isPaused() {
        return paused;
    }

    /** A write whose loss would matter. {@link #attest} must follow before anything relies on it. */
    boolean write(String counter, String key, @Nullable String expected, String value) {
        boolean written = store.compareAndSet(counter, key, expected, value);
        witnessOwed |= written;
        return written;
    }

    /** Looks for a loss, and for a pause that another instance began. */
    void check(boolean reviewing) {
        witnessOwed |= !witness.check();
        if (!attest(reviewing)) {
            followGrace(reviewing);
        }
    }

    /** Records the writes so far, and then looks for a pause. False if there was nothing to record. */
    boolean attest(boolean reviewing) {
        if (!witnessOwed && !graceOwed) {
            return false;
        }
        witness.advance();
        followGrace(reviewing);
        witnessOwed = false;
        return true;
    }

    private void followGrace(boolean reviewing) {
        // A review of many counters outlasts one grace.
        if (graceOwed || (reviewing && grace.millisLeft() < GRACE_MILLIS * 2 / 3)) {
            grace.open(true);
            graceOwed = false;
        }
        String stored = store.read(namespace, Grace.KEY);
        if (!paused && !Grace.isSame(lastGrace, stored)) {
            // The loss may have hit single entries, which the witness does not show.
            beginReview.run();
        }
        lastGrace = stored;
        paused = grace.isOpen(stored) || reviewing;
        findings = paused ? findings : 0;
    }

    void found(String evidence) {
        graceOwed = true;
        if (!paused) {
            beginReview.run();
        }
        paused = true;
        if (findings++ == 0) {
            losses.incrementAndGet();
        }
        if (findings <= MOST_LOGGED) {
            log.error(Messages.of(
                    evidence + " in " + storeName
                            + ". All instances pause and raise their counters again. Numbers that were taken since the loss may repeat.",
                    "Raise each counter's start above every number in use, and find out why the store forgot."));
        }
    }

    IdGenerationException pauseRefusal() {
        return new IdGenerationException(
                "Nobody reserves numbers for at least " + GRACE_MILLIS + " ms, because " + storeName + " lost writes.",
                "Wait for that to pass, and find out why the store forgot.",
                null);
    }

    void close() {
        witness.release();
    }
}
