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
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Notices, once for all counters of a store, that it has lost writes, and pauses every instance. During the pause nobody
 * reserves, and each instance reviews its counters: it raises every entry to the end of the blocks that it took.
 *
 * <p>A counter is in doubt if the witness no longer vouches for its last write. The pause is prolonged until all of those
 * are reviewed. The review of the others may outlast the pause, and begins a new one if it finds an entry that went back.
 */
final class LossWatch {

    static final long GRACE_MILLIS = 10_000;
    private static final int MOST_LOGGED = 20;

    /** The position for a review that puts no write in doubt. */
    private static final long NO_DOUBT = Long.MAX_VALUE;

    private final AtomicLong losses = new AtomicLong();
    private final MarkStore store;
    private final String storeName;
    private final String namespace;
    private final Log log;
    private final Witness witness;
    private final Grace grace;
    private final LongConsumer beginReview;
    private @Nullable String lastGrace;
    private boolean witnessOwed;
    private boolean graceOwed;
    private int findings;
    private volatile boolean paused;

    /** Stored format: the store's namespace has a hash of the counters' namespace. */
    LossWatch(MarkStore store, CounterSettings any, Platform platform, LongConsumer beginReview) {
        this.store = store;
        storeName = store.description();
        this.beginReview = beginReview;
        namespace = "counters." + HexFormat.of().toHexDigits(Hashes.of(any.namespace()));
        log = any.log();
        witness = new Witness(store, namespace, platform, lostFrom -> {
            beginReview.accept(lostFrom);
            found("This instance's last reservation of numbers is gone");
        });
        grace = new Grace(store, namespace, GRACE_MILLIS, platform::uptimeMillis);
    }

    long losses() {
        return losses.get();
    }

    /** The witness's position, by which a write that is made now can later be told to be in doubt. */
    long position() {
        return witness.position();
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
    void check(boolean inDoubt) {
        witnessOwed |= !witness.check();
        if (!attest(inDoubt)) {
            followGrace(inDoubt);
        }
    }

    /** Records the writes so far, and then looks for a pause. False if there was nothing to record. */
    boolean attest(boolean inDoubt) {
        if (!witnessOwed && !graceOwed) {
            return false;
        }
        witness.advance();
        followGrace(inDoubt);
        witnessOwed = false;
        return true;
    }

    private void followGrace(boolean inDoubt) {
        // Writing back many counters outlasts one grace.
        if (graceOwed || (inDoubt && grace.millisLeft() < GRACE_MILLIS * 2 / 3)) {
            grace.open(true);
            graceOwed = false;
        }
        String stored = store.read(namespace, Grace.KEY);
        if (!paused && !Grace.isSame(lastGrace, stored)) {
            // The loss may have hit single entries, which the witness does not show.
            beginReview.accept(NO_DOUBT);
        }
        lastGrace = stored;
        paused = grace.isOpen(stored) || inDoubt;
        findings = paused ? findings : 0;
    }

    void found(String evidence) {
        graceOwed = true;
        if (!paused) {
            beginReview.accept(NO_DOUBT);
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
