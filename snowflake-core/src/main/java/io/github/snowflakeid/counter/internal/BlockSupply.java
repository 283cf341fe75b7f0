package io.github.snowflakeid.counter.internal;

import io.github.snowflakeid.internal.Entries;
import io.github.snowflakeid.internal.Formats;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.internal.numbering.TextFormat;
import io.github.snowflakeid.internal.run.Platform;
import io.github.snowflakeid.internal.run.Platform.Job;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one counter's periods stocked. Its queue's thread takes the steps, and no step sleeps. Stopping is final: a counter
 * that goes on, as after a checkpoint, gets a new supply.
 */
final class BlockSupply {

    private static final String RULE_KEY = "rule";
    private static final String RULE = "snowflake-counter-rule/";

    /** A counter in use stocks the next period this early, so that an outage at midnight goes unnoticed too. */
    private static final long LOOK_AHEAD_MILLIS = 180_000;

    /** A counter in use looks at its demand this often, and at its entry, which a store may lose by itself. */
    private static final long ACTIVE_MILLIS = 10_000;

    private final CounterSettings settings;
    private final TextFormat format;
    private final StoreQueue queue;
    private final Platform platform;
    private final Consumer<CounterSettings> onFirstStart;
    private final long madeAt;

    // This object's lock guards changes to these.
    private volatile List<Reserver> reservers = List.of();
    private volatile @Nullable RuntimeException failure;
    private volatile boolean stopped;
    private long issuedInPastPeriods;

    // Only the store's thread changes these.
    private final Demand demand;
    private final AtomicLong failures = new AtomicLong();
    private volatile boolean started;
    private volatile long retryAt = Long.MIN_VALUE;
    private boolean ruleChecked;
    private boolean suspect;
    private boolean won;
    private int lostRaces;
    private long readAt;

    BlockSupply(
            CounterSettings settings,
            TextFormat format,
            StoreQueue queue,
            Platform platform,
            Consumer<CounterSettings> onFirstStart) {
        this.settings = settings;
        this.format = format;
        this.queue = queue;
        this.platform = platform;
        this.onFirstStart = onFirstStart;
        madeAt = platform.uptimeMillis();
        demand = new Demand(settings, madeAt);
    }

    CounterSettings settings() {
        return settings;
    }

    TextFormat format() {
        return format;
    }

    StoreQueue queue() {
        return queue;
    }

    long madeAt() {
        return madeAt;
    }

    long failures() {
        return failures.get();
    }

    /** Whether a step has ever succeeded. */
    boolean hasStarted() {
        return started;
    }

    /** The uptime before which no step is to be taken. */
    long retryAt() {
        return retryAt;
    }

    boolean wonLastStep() {
        return won;
    }

    @Nullable
    Blocks blocksOf(String period) {
        Reserver reserver = find(period);
        return reserver == null ? null : reserver.blocks();
    }

    private @Nullable Reserver find(String period) {
        for (Reserver reserver : reservers) {
            if (reserver.period().equals(period)) {
                return reserver;
            }
        }
        return null;
    }

    synchronized long issued() {
        return issuedInPastPeriods
                + reservers.stream()
                        .mapToLong(reserver -> reserver.blocks().issued())
                        .sum();
    }

    /** Why no block would come now, or null. */
    @Nullable
    RuntimeException obstacle() {
        RuntimeException ofStore = queue.obstacle();
        return ofStore != null ? ofStore : failure;
    }

    /** Records why no block comes, or with null that nothing is wrong, and returns whether a failure was known before. */
    synchronized boolean report(@Nullable RuntimeException latest) {
        boolean wasFailing = failure != null;
        failure = latest;
        return wasFailing;
    }

    /** Whether any entry was last raised at this position of the witness, or later. */
    boolean wroteSince(long position) {
        return reservers.stream().anyMatch(reserver -> reserver.wroteSince(position));
    }

    /** Makes the next step check every entry. False if there is none to check. */
    boolean suspect() {
        suspect = !reservers.isEmpty();
        return suspect;
    }

    /** Reserves what is wanted. {@link #settle} must follow. False if the store as a whole may be failing. */
    boolean step(LossWatch watch) {
        won = false;
        try {
            won = stopped || stock(watch);
            lostRaces = won ? 0 : Math.min(lostRaces + 1, 20);
            retryAt = platform.uptimeMillis() + platform.random(1 + lostRaces * 5);
            return true;
        } catch (Throwable e) {
            RuntimeException described = queue.describe(e);
            boolean first = !report(described);
            failures.incrementAndGet();
            retryAt = platform.uptimeMillis() + StoreQueue.RETRY_MILLIS;
            if (first && started && !stopped) {
                settings.log()
                        .warn(settings.title() + " serves from what it holds, and is retrying. "
                                + described.getMessage());
            }
            return e instanceof IllegalArgumentException;
        }
    }

    /** Hands out what the step reserved if the store has kept it, and returns the uptime of the next step. */
    long settle(boolean kept) {
        long now = platform.uptimeMillis();
        reservers.forEach(reserver -> reserver.settle(kept));
        if (!kept) {
            retryAt = now + StoreQueue.RETRY_MILLIS;
        } else if (won) {
            if (report(null) && started) {
                settings.log().info(settings.title() + " has recovered.");
            }
            started = true;
        }
        if (won && started && failure == null && isIdle()) {
            reservers.forEach(reserver -> reserver.blocks().rest());
            return Job.IDLE;
        }
        // Whole seconds let many counters share a turn.
        return won && kept ? (now + ACTIVE_MILLIS) / 1_000 * 1_000 : retryAt;
    }

    private boolean isIdle() {
        return demand.isIdle(platform.uptimeMillis());
    }

    private boolean stock(LossWatch watch) {
        if (!ruleChecked || suspect) {
            checkRule();
        }
        demand.observe(issued(), platform.uptimeMillis());
        for (Reserver reserver : reservers) {
            if (suspect && !reserver.reserve(0, watch)) {
                return false;
            }
        }
        boolean onlyReviews = suspect && started && isIdle();
        suspect = false;
        if (onlyReviews || watch.isPaused()) {
            return true;
        }
        long now = settings.clock().millis();
        String present = settings.periods().at(now);
        String coming = settings.periods().at(now + LOOK_AHEAD_MILLIS);
        for (Reserver reserver : reservers) {
            if (!reserver.period().equals(present) && !reserver.period().equals(coming)) {
                drop(reserver, watch);
            }
        }
        return stock(present, watch) && (coming.equals(present) || isIdle() || stock(coming, watch));
    }

    private boolean stock(String period, LossWatch watch) {
        Reserver reserver = reserverOf(period);
        long wanted = demand.wanted(reserver.blocks().inHand());
        long uptime = platform.uptimeMillis();
        if (stopped || (wanted == 0 && (isIdle() || uptime - readAt < ACTIVE_MILLIS / 2))) {
            return true;
        }
        readAt = uptime;
        return reserver.reserve(wanted, watch);
    }

    private synchronized Reserver reserverOf(String period) {
        Reserver reserver = find(period);
        if (reserver == null) {
            reserver =
                    new Reserver(settings, queue.store(), period, () -> queue.schedule(this, platform.uptimeMillis()));
            reservers = Stream.concat(reservers.stream(), Stream.of(reserver)).toList();
            if (stopped) {
                reserver.blocks().stop();
            }
        }
        return reserver;
    }

    /** A clock that steps back into a dropped period finds its entry, and goes on above what was issued. */
    private void drop(Reserver past, LossWatch watch) {
        synchronized (this) {
            issuedInPastPeriods += past.blocks().stop().issued();
            reservers = reservers.stream().filter(reserver -> reserver != past).toList();
        }
        past.giveBack(watch);
    }

    /** Another reset would take the same dates' numbers from other entries. Stored format: the name and the reset. */
    private void checkRule() {
        String reset = settings.reset().name().toLowerCase(Locale.ROOT);
        String ours = RULE + "1 reset=" + reset;
        String namespace = settings.storeNamespace();
        String found = queue.store().read(namespace, RULE_KEY);
        if (found == null && !ruleChecked && settings.mustExist()) {
            throw new SettingException(
                    settings.key("must-exist"),
                    true,
                    queue.storeName() + " has never seen this counter in the namespace "
                            + Messages.quote(settings.namespace()) + ", so it would begin again.",
                    "Set the strategy, prefix and namespace back. For a new store, raise snowflake."
                            + settings.key("start") + " above every number in use, and start once without must-exist.");
        }
        String stored = Entries.writeOnce(queue.store(), namespace, RULE_KEY, found, ours);
        if (!stored.equals(ours)) {
            throw Formats.isNewer(stored, RULE)
                    ? Formats.newer(namespace, stored)
                    : new SettingException(
                            settings.key("reset"),
                            reset,
                            "the counter is in use with " + Messages.quote(stored)
                                    + ", and a change could repeat texts.",
                            "Set it back, or use a counter with another name and a format that differs.");
        }
        if (found == null && !ruleChecked) {
            onFirstStart.accept(settings);
        }
        ruleChecked = true;
    }

    /** After this, no number is issued. Any thread may call it. */
    synchronized void stop() {
        stopped = true;
        reservers.forEach(reserver -> reserver.blocks().stop());
    }

    boolean isStopped() {
        return stopped;
    }

    void giveBack(LossWatch watch) {
        reservers.forEach(reserver -> reserver.giveBack(watch));
    }

    void reread(LossWatch watch) {
        reservers.forEach(reserver -> reserver.reread(watch));
    }
}
