package io.github.snowflakeid.counter.internal;

import io.github.snowflakeid.IdGenerationException;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.counter.IdCounters.Reset;
import io.github.snowflakeid.internal.Entries;
import io.github.snowflakeid.internal.Formats;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.internal.run.Platform;
import java.time.LocalDate;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Keeps one counter's periods stocked. Only the background thread changes it, and no step sleeps. */
final class BlockSupply {

    private static final String RULE_KEY = "rule";
    private static final String RULE = "snowflake-counter-rule/";
    private static final long RETRY_MILLIS = 500;

    /** A counter in use stocks the next period this early, so that an outage at midnight goes unnoticed too. */
    private static final long LOOK_AHEAD_MILLIS = 180_000;

    private final CounterSettings settings;
    private final MarkStore store;
    private final String storeName;
    private final Platform platform;
    private final Runnable wake;
    private final Demand demand;
    private final Map<String, Reserver> periods = new ConcurrentHashMap<>();

    final AtomicLong failures = new AtomicLong();
    final AtomicLong losses = new AtomicLong();
    private final AtomicLong issuedInPastPeriods = new AtomicLong();
    volatile @Nullable RuntimeException failure;
    volatile boolean started;

    private boolean ruleChecked;
    private long retryAt = Long.MIN_VALUE;
    private long checkedAt;
    private int lostRaces;

    BlockSupply(CounterSettings settings, MarkStore store, Platform platform, Runnable wake) {
        this.settings = settings;
        this.store = store;
        storeName = store.description();
        this.platform = platform;
        this.wake = wake;
        checkedAt = platform.uptimeMillis();
        demand = new Demand(settings, checkedAt);
    }

    @Nullable
    Blocks blocksOf(String period) {
        Reserver reserver = periods.get(period);
        return reserver == null ? null : reserver.blocks;
    }

    long issued() {
        long issued = issuedInPastPeriods.get();
        for (Reserver reserver : periods.values()) {
            issued += reserver.blocks.issued();
        }
        return issued;
    }

    /** Does what is due, and returns the milliseconds until it must be called again at the latest. */
    long step(long checkInterval) {
        long uptime = platform.uptimeMillis();
        if (uptime < retryAt) {
            return retryAt - uptime;
        }
        try {
            boolean checks = failure != null || uptime - checkedAt >= checkInterval;
            boolean won = stock(checks, uptime);
            lostRaces = won ? 0 : Math.min(lostRaces + 1, 20);
            checkedAt = won && checks ? uptime : checkedAt;
            if (won && failure != null && started) {
                settings.log().info(settings.title() + " has recovered.");
            }
            failure = won ? null : failure;
            started |= won;
            retryAt = platform.uptimeMillis() + platform.random(1 + lostRaces * 5);
            return won ? Long.MAX_VALUE : retryAt - platform.uptimeMillis();
        } catch (Throwable e) {
            // An error is reported too, so that callers learn why they are refused, and other counters get their turn.
            report(e);
            retryAt = platform.uptimeMillis() + RETRY_MILLIS;
            return RETRY_MILLIS;
        }
    }

    private boolean stock(boolean checks, long uptime) {
        if (!ruleChecked) {
            checkRule();
        }
        demand.observe(issued(), uptime);
        long now = settings.clock().millis();
        String present = periodAt(now);
        String coming = periodAt(now + LOOK_AHEAD_MILLIS);
        for (String period : periods.keySet()) {
            if (!period.equals(present) && !period.equals(coming)) {
                retire(period);
            }
        }
        return stock(present, checks) && (coming.equals(present) || demand.isIdle() || stock(coming, checks));
    }

    private boolean stock(String period, boolean checks) {
        Reserver reserver = periods.computeIfAbsent(
                period, key -> new Reserver(settings, store, platform, key, wake, losses::incrementAndGet));
        long wanted = demand.wanted(reserver.blocks.inHand());
        return (wanted == 0 && !checks) || reserver.reserve(wanted);
    }

    /** Another reset would take the same dates' numbers from other entries. Stored format: the name and the reset. */
    private void checkRule() {
        String ours = RULE + "1 reset=" + settings.reset().name().toLowerCase(Locale.ROOT);
        String namespace = settings.storeNamespace();
        String stored = Entries.writeOnce(store, namespace, RULE_KEY, store.read(namespace, RULE_KEY), ours);
        if (!stored.equals(ours)) {
            throw Formats.isNewer(stored, RULE)
                    ? Formats.newer(settings.storeNamespace(), stored)
                    : new SettingException(
                            settings.key("reset"),
                            settings.reset().name().toLowerCase(Locale.ROOT),
                            "the counter is in use with " + Messages.quote(stored)
                                    + ", and a change could repeat texts.",
                            "Set it back, or use a counter with another name and a format that differs.");
        }
        ruleChecked = true;
    }

    /** A clock that steps back into a retired period finds its entry, and goes on above what was issued. */
    private void retire(String period) {
        Reserver reserver = Objects.requireNonNull(periods.remove(period));
        Blocks.Unused unused = reserver.blocks.stop();
        issuedInPastPeriods.addAndGet(reserver.blocks.reserved() - unused.count());
        try {
            reserver.giveBack(unused);
        } catch (RuntimeException e) {
            settings.log()
                    .debug(settings.title() + " skips the numbers that it could not give back: " + Messages.causes(e));
        }
    }

    void retireAll() {
        periods.keySet().forEach(this::retire);
    }

    String periodAt(long millis) {
        return settings.periodOf(settings.reset() == Reset.NEVER ? LocalDate.EPOCH : settings.dateAt(millis));
    }

    private void report(Throwable e) {
        boolean first = failure == null;
        failures.incrementAndGet();
        RuntimeException described = e instanceof IllegalArgumentException || e instanceof IdGenerationException
                ? (RuntimeException) e
                : new IdGenerationException(
                        "Cannot use " + storeName + ": " + Messages.causes(e) + ".",
                        "Check that it is running and within reach.",
                        e);
        failure = described;
        if (first && started) {
            settings.log()
                    .warn(settings.title() + " serves from what it holds, and is retrying. " + described.getMessage());
        }
    }
}
