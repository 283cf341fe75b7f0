package io.github.snowflakeid.counter.internal;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.counter.CounterStatus;
import io.github.snowflakeid.internal.Platform;
import io.github.snowflakeid.internal.SettingException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The one background job of many counters. Its thread starts with the first of them. */
public final class CounterJob implements Platform.Job {

    private static final long IDLE_MILLIS = 1_000;
    private static final long CLOSE_MILLIS = 5_000;

    /** Each counter looks for lost writes this often, but all together no more than 20 times a second. */
    private static final long CHECK_MILLIS = 5_000;

    private static final long CHECK_SPACING_MILLIS = 50;

    /** Checking a format takes milliseconds, and depends on nothing but the format and the reset. */
    private static final Set<String> CHECKED_FORMATS = ConcurrentHashMap.newKeySet();

    private final Platform platform;
    private final Map<String, Counter> counters = new ConcurrentHashMap<>();
    private volatile @Nullable Runnable unpark;
    private volatile boolean woken;
    private volatile boolean closing;
    private volatile boolean closed;

    public CounterJob(Platform platform) {
        this.platform = platform;
    }

    /** Does not wait for the first block. */
    public Counter add(CounterSettings settings, MarkStore store) {
        Counter counter = counters.get(settings.name());
        if (counter == null || !counter.built) {
            Counter added = new Counter(settings, store, platform, this::wake);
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
        if (unpark == null) {
            unpark = platform.start("snowflake-counters", this);
        }
        wake();
        return counter;
    }

    /** A counter that does not start is dropped, so that it can be built again with other settings. */
    public void awaitStart(Counter counter, long timeoutMillis) {
        long start = platform.uptimeMillis();
        while (!counter.supply.started) {
            RuntimeException failure = counter.supply.failure;
            long waited = platform.uptimeMillis() - start;
            if (failure instanceof IllegalArgumentException || waited > timeoutMillis || closed) {
                giveUp(counter);
                throw failure instanceof IllegalArgumentException ? failure : counter.refusal();
            }
            platform.park(Math.min(20_000_000, 200_000 + waited * 100_000));
        }
        counter.built = true;
    }

    /** Another thread may still wait for the same counter, and would be left with one that nobody stocks. */
    private synchronized void giveUp(Counter counter) {
        if (--counter.builders == 0) {
            counters.remove(counter.settings.name(), counter);
        }
    }

    private void wake() {
        woken = true;
        Runnable thread = unpark;
        if (thread != null) {
            thread.run();
        }
    }

    @Override
    public long runDue() {
        if (closing) {
            counters.values().forEach(Counter::close);
            closed = true;
            return DONE;
        }
        woken = false;
        long checkInterval = Math.max(CHECK_MILLIS, CHECK_SPACING_MILLIS * counters.size());
        long idle = IDLE_MILLIS;
        for (Counter counter : counters.values()) {
            idle = closing ? 0 : Math.min(idle, counter.supply.step(checkInterval));
        }
        // A store's client may have used up a wake-up that came during a step.
        return woken ? 0 : Math.max(0, idle);
    }

    public Map<String, CounterStatus> status() {
        return new StatusView(counters);
    }

    public void close() {
        synchronized (this) {
            closing = true;
        }
        wake();
        long deadline = platform.uptimeMillis() + CLOSE_MILLIS;
        while (unpark != null && !closed && platform.uptimeMillis() < deadline) {
            platform.sleep(1);
        }
    }
}
