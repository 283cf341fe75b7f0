package io.github.snowflakeid.counter.internal;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.counter.CounterStatus;
import io.github.snowflakeid.internal.Log;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.internal.run.BackgroundJob;
import io.github.snowflakeid.internal.run.Platform;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The one background job of many counters. Its thread starts with the first of them. */
public final class CounterJob {

    private static final long IDLE_MILLIS = 1_000;
    private static final long CLOSE_MILLIS = 5_000;

    /** Each counter looks for lost writes this often, but all together no more than 20 times a second. */
    private static final long CHECK_MILLIS = 5_000;

    private static final long CHECK_SPACING_MILLIS = 50;

    /** Checking a format takes milliseconds, and depends on nothing but the format and the reset. */
    private static final Set<String> CHECKED_FORMATS = ConcurrentHashMap.newKeySet();

    private final Platform platform;
    private final Map<String, Counter> counters = new ConcurrentHashMap<>();
    private final BackgroundJob thread;
    private volatile boolean closing;
    private boolean used;

    public CounterJob(Platform platform, Log log) {
        this.platform = platform;
        thread = new BackgroundJob(platform, log, "snowflake-counters", this::runDue);
    }

    /** Does not wait for the first block. */
    public Counter add(CounterSettings settings, MarkStore store) {
        Counter counter = counters.get(settings.name());
        if (counter == null || !counter.built) {
            Counter added = new Counter(settings, store, platform, thread::wake);
            String rule = settings.reset() + settings.format();
            if ((added.resets() || added.format.hasDate()) && !CHECKED_FORMATS.contains(rule)) {
                added.format.refuseIfItRepeats();
                CHECKED_FORMATS.add(rule);
            }
            counter = register(added);
        }
        if (!counter.settings.equals(settings)) {
            throw new SettingException(
                    settings.title() + " was built before, with other settings.",
                    "Use the same ones, or another name.");
        }
        return counter;
    }

    private synchronized Counter register(Counter added) {
        if (closing) {
            added.close();
            throw added.refusal();
        }
        Counter counter = counters.computeIfAbsent(added.settings.name(), name -> added);
        counter.builders += counter.settings.equals(added.settings) ? 1 : 0;
        used = true;
        thread.wake();
        return counter;
    }

    /** A counter that does not start is dropped, so that it can be built again with other settings. */
    public void awaitStart(Counter counter, long timeoutMillis) {
        BlockSupply supply = counter.supply;
        platform.await(
                () -> supply.started || supply.failure instanceof IllegalArgumentException || closing, timeoutMillis);
        if (!supply.started) {
            RuntimeException failure = supply.failure;
            if (closing) {
                close();
            }
            giveUp(counter);
            throw failure instanceof IllegalArgumentException ? failure : counter.refusal();
        }
        counter.built = true;
    }

    /** Another thread may still wait for the same counter, and would be left with one that nobody stocks. */
    private synchronized void giveUp(Counter counter) {
        if (--counter.builders == 0) {
            counters.remove(counter.settings.name(), counter);
        }
    }

    private long runDue() {
        long checkInterval = Math.max(CHECK_MILLIS, CHECK_SPACING_MILLIS * counters.size());
        long idle = IDLE_MILLIS;
        for (Counter counter : counters.values()) {
            idle = closing ? 0 : Math.min(idle, counter.supply.step(checkInterval));
        }
        return Math.max(0, idle);
    }

    public Map<String, CounterStatus> status() {
        return new StatusView(counters);
    }

    public void close() {
        synchronized (this) {
            closing = true;
            if (!used) {
                return;
            }
        }
        thread.finish(() -> counters.values().forEach(Counter::close), CLOSE_MILLIS);
    }
}
