package io.github.snowflakeid.counter.internal;

import io.github.snowflakeid.IdGenerationException;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.counter.CounterStatus;
import io.github.snowflakeid.counter.IdCounter;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.internal.ShortLived;
import io.github.snowflakeid.internal.numbering.TextFormat;
import io.github.snowflakeid.internal.numbering.TextFormats;
import io.github.snowflakeid.internal.run.Checkpoints;
import io.github.snowflakeid.internal.run.Platform;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The counters of one {@code IdCounters} by name, and a queue for each store that they use. Its lock covers no wait. */
public final class CounterRegistry implements Checkpoints.Member {

    /** A counter that the application no longer holds is kept this long, since most build it anew for each request. */
    private static final long KEEP_MILLIS = 600_000;

    private static final int MOST_FIRST_STARTS_WARNED_OF = 20;

    private final Platform platform;
    private final TextFormats formats = new TextFormats();
    private final Map<String, Counter> counters = new ConcurrentHashMap<>();
    private final IdentityHashMap<MarkStore, StoreQueue> queues = new IdentityHashMap<>();
    private final ReferenceQueue<Counter.Handle> collected = new ReferenceQueue<>();

    /** The uptime at which each counter's handle was found collected, oldest first. */
    private final Map<Counter, Long> unheld = new LinkedHashMap<>();

    private final List<StoreQueue> closing = new ArrayList<>();
    private final AtomicLong firstStarts = new AtomicLong();
    private volatile boolean closed;
    private boolean suspended;

    public CounterRegistry(Platform platform) {
        this.platform = platform;
        Checkpoints.join(Checkpoints.Stage.RESERVATIONS, this);
    }

    /** Does not wait for the first block. {@link #awaitStart} must follow. */
    public Counter add(
            CounterSettings settings, @Nullable MarkStore own, Supplier<MarkStore> otherwise, long acquireMillis) {
        Counter known = counters.get(settings.name());
        BlockSupply running = known == null ? null : known.supply;
        TextFormat format = running != null && running.settings.equals(settings)
                ? running.format
                : formats.ofCounter(settings.key(""), settings.format(), settings.periods());
        // Opening a store may create beans, so it comes before the lock.
        MarkStore store =
                own != null ? own : known != null && !known.hasOwnStore ? known.supply.queue.store : otherwise.get();
        synchronized (this) {
            if (closed || suspended) {
                throw new IdGenerationException(
                        settings.title() + " cannot be built: its IdCounters is closed"
                                + (closed ? "." : " for a checkpoint of this JVM."),
                        "Build it before that, or after the restore.",
                        null);
            }
            Counter counter = counters.get(settings.name());
            if (counter == null) {
                counter = new Counter(this, supply(settings, format, store), acquireMillis, own != null);
                counters.put(settings.name(), counter);
            } else if (!counter.supply.settings.admits(settings)
                    || ((own != null || counter.hasOwnStore) && store != counter.supply.queue.store)) {
                throw new SettingException(
                        settings.title() + " was built before, with other settings or another store.",
                        "Use the same ones, or another name. Only the zone may change.");
            } else if (counter.supply.isStopped()
                    || !counter.supply.settings.zone().equals(settings.zone())) {
                counter.supply.queue.retire(counter.supply);
                counter.goOnWith(supply(settings, format, counter.supply.queue.store));
            }
            counter.builders++;
            return counter;
        }
    }

    /** A counter that does not start is dropped, so that it can be built again with other settings. */
    public IdCounter awaitStart(Counter counter, long timeoutMillis) {
        platform.await(
                () -> counter.built
                        || closed
                        || renew(counter).started
                        || counter.supply.obstacle() instanceof IllegalArgumentException,
                timeoutMillis);
        synchronized (this) {
            counter.builders--;
            counter.built |= counter.supply.started;
            if (counter.built) {
                return handleOf(counter);
            }
            RuntimeException failure =
                    counter.supply.obstacle() instanceof IllegalArgumentException setting ? setting : counter.refusal();
            // Another thread may still wait for the same counter, and would be left with one that nobody stocks.
            if (counter.builders == 0) {
                forget(counter);
            }
            throw failure;
        }
    }

    /** The counter's supply, which is a new one if the last was stopped for a checkpoint that is over. */
    BlockSupply renew(Counter counter) {
        if (counter.supply.isStopped()) {
            synchronized (this) {
                BlockSupply last = counter.supply;
                if (last.isStopped() && !closed && !suspended) {
                    counter.goOnWith(supply(last.settings, last.format, last.queue.store));
                }
            }
        }
        return counter.supply;
    }

    private BlockSupply supply(CounterSettings settings, TextFormat format, MarkStore store) {
        StoreQueue queue = queues.get(store);
        if (queue == null) {
            queue = new StoreQueue(store, settings, platform, this::forgetUnheld);
            queues.put(store, queue);
            if (store.isForgetful()) {
                settings.log()
                        .warn(Messages.of(
                                "Counters are kept in " + queue.storeName
                                        + ", which can forget. Their numbers then repeat.",
                                "Keep them in a durable store, or make this one persist every write."));
            }
        }
        BlockSupply supply = new BlockSupply(
                settings, format, queue, store instanceof ShortLived ? first -> {} : this::warnOfFirstStart);
        queue.add(supply);
        return supply;
    }

    private void warnOfFirstStart(CounterSettings settings) {
        long count = firstStarts.incrementAndGet();
        String message = Messages.of(
                settings.title() + " is new to its store, and begins at " + settings.start() + "."
                        + (count == MOST_FIRST_STARTS_WARNED_OF
                                ? " Further new counters are logged at debug level."
                                : ""),
                "If it has been used before, check the strategy, prefix and namespace. To refuse such a start, set snowflake."
                        + settings.key("must-exist") + "=true.");
        if (count <= MOST_FIRST_STARTS_WARNED_OF) {
            settings.log().warn(message);
        } else {
            settings.log().debug(message);
        }
    }

    private Counter.Handle handleOf(Counter counter) {
        Counter.Handle handle = counter.handle == null ? null : counter.handle.get();
        if (handle == null) {
            handle = new Counter.Handle(counter);
            counter.handle = new WeakHandle(handle, collected);
            unheld.remove(counter);
        }
        return handle;
    }

    private synchronized void forgetUnheld() {
        long now = platform.uptimeMillis();
        while (collected.poll() instanceof WeakHandle gone) {
            if (gone.counter.handle == gone) {
                unheld.put(gone.counter, now);
            }
        }
        for (Iterator<Map.Entry<Counter, Long>> oldest = unheld.entrySet().iterator(); oldest.hasNext(); ) {
            Map.Entry<Counter, Long> entry = oldest.next();
            if (now - entry.getValue() < KEEP_MILLIS || entry.getKey().builders > 0) {
                return;
            }
            oldest.remove();
            forget(entry.getKey());
        }
    }

    private void forget(Counter counter) {
        StoreQueue queue = counter.supply.queue;
        counters.remove(counter.supply.settings.name(), counter);
        queue.retire(counter.supply);
        if (queue.isEmpty() && queues.remove(queue.store, queue)) {
            queue.close();
        }
    }

    public Map<String, CounterStatus> status() {
        return new StatusView(counters);
    }

    boolean isClosed() {
        return closed;
    }

    public void close() {
        closed = true;
        formats.clear();
        suspend();
    }

    /** Every counter stops before any store is waited for. */
    @Override
    public void suspend() {
        List<StoreQueue> awaited;
        synchronized (this) {
            suspended = true;
            queues.values().forEach(StoreQueue::close);
            closing.addAll(queues.values());
            queues.clear();
            awaited = List.copyOf(closing);
        }
        awaited.forEach(StoreQueue::awaitClosed);
    }

    /** Each counter reserves anew when it is next called. */
    @Override
    public synchronized void resume() {
        suspended = false;
        closing.clear();
    }

    private static final class WeakHandle extends WeakReference<Counter.Handle> {

        final Counter counter;

        WeakHandle(Counter.Handle handle, ReferenceQueue<Counter.Handle> collected) {
            super(handle, collected);
            counter = handle.counter();
        }
    }
}
