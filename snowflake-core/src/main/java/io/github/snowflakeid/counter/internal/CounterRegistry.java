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
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/*
 * The design of this package.
 *
 * A Counter serves callers from the Blocks of its BlockSupply. The supply has a Reserver for each period, which raises that
 * period's entry in the store. A StoreQueue takes the steps of all supplies of one store on one thread, "the store's
 * thread", and its LossWatch notices lost writes. This registry finds counters by name and queues by store.
 *
 * Invariants:
 *
 * 1. An entry is above every number that anyone has issued or may still issue. Reserver says how it keeps that.
 * 2. A block reaches callers only after the witness has recorded its write, in a turn that met no loss and no pause.
 * 3. An instance keeps all instances paused until it has reviewed every counter whose last write may be lost. A review that
 *    fails is repeated, but does not prolong the pause, since one broken entry would then stop every counter.
 * 4. A counter has one supply at a time. The last one stops, for good, before the counter goes on with the next.
 * 5. Only the store's thread reads and writes the store. No lock is held during such a call, or during a wait.
 *
 * Every field that changes is private to one class. These are the locks, in the order in which a thread may take them:
 *
 * 1. CounterRegistry: which counters and queues exist, who builds or holds a counter, and whether all are suspended.
 * 2. Counter: its present supply, and the totals of earlier ones.
 * 3. StoreQueue: its supplies, and which of them are due, to be reviewed or leaving. It wakes its thread under this lock.
 * 4. BlockSupply: its periods, its last failure, and whether it has stopped.
 * 5. Blocks: the end of its chain, and whether it has stopped.
 *
 * All else that changes, such as Reserver, Demand, LossWatch and Witness, belongs to the store's thread and needs no lock.
 * What other threads read without a lock is volatile or atomic. Taking a number inside a block takes no lock, except for
 * the queue's when the first or the middle number wakes the store's thread.
 */

/** The counters of one {@code IdCounters} by name, and a queue for each store that they use. */
public final class CounterRegistry implements Checkpoints.Member {

    /** A counter that the application no longer holds is kept this long, since most build it anew for each request. */
    private static final long KEEP_MILLIS = 600_000;

    private static final int MOST_FIRST_STARTS_WARNED_OF = 20;

    private final Platform platform;
    private final TextFormats formats;
    private final AtomicLong firstStarts = new AtomicLong();

    // This object's lock guards changes to all that follow.
    private final Map<String, Counter> counters = new ConcurrentHashMap<>();
    private final IdentityHashMap<MarkStore, StoreQueue> queues = new IdentityHashMap<>();
    private final List<StoreQueue> closing = new ArrayList<>();

    /** How many builds are waiting for each counter, if any are. */
    private final Map<Counter, Integer> builders = new HashMap<>();

    private final Map<Counter, WeakHandle> handles = new HashMap<>();
    private final ReferenceQueue<Counter.Handle> collected = new ReferenceQueue<>();

    /** The uptime at which each counter's handle was found collected, oldest first. */
    private final Map<Counter, Long> unheld = new LinkedHashMap<>();

    private volatile boolean anyBuildEnded;
    private volatile boolean closed;
    private boolean suspended;

    public CounterRegistry(Platform platform, TextFormats formats) {
        this.platform = platform;
        this.formats = formats;
        Checkpoints.join(Checkpoints.Stage.RESERVATIONS, this);
    }

    /** Does not wait for the first block. {@link #awaitStart} must follow. */
    public Counter add(
            CounterSettings settings, @Nullable MarkStore own, Supplier<MarkStore> otherwise, long acquireMillis) {
        Counter known = counters.get(settings.name());
        BlockSupply running = known == null ? null : known.supply();
        TextFormat format = running != null && running.settings().equals(settings)
                ? running.format()
                : formats.ofCounter(settings.key(""), settings.format(), settings.periods());
        // Opening a store may create beans, so it comes before the lock.
        MarkStore store = own != null ? own : known != null && !known.hasOwnStore() ? storeOf(known) : otherwise.get();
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
                counter = new Counter(this, platform, supply(settings, format, store), acquireMillis, own != null);
                counters.put(settings.name(), counter);
            } else {
                rebuild(
                        counter,
                        settings,
                        format,
                        (own == null && !counter.hasOwnStore()) || store == storeOf(counter));
            }
            builders.merge(counter, 1, Integer::sum);
            return counter;
        }
    }

    private void rebuild(Counter counter, CounterSettings settings, TextFormat format, boolean sameStore) {
        BlockSupply last = counter.supply();
        if (!sameStore || !last.settings().admits(settings)) {
            throw new SettingException(
                    settings.title() + " was built before, with other settings or another store.",
                    "Use the same ones, or another name. Only the zone may change.");
        }
        if (last.isStopped() || !last.settings().zone().equals(settings.zone())) {
            last.queue().retire(last);
            counter.goOnWith(supply(settings, format, storeOf(counter)));
        }
    }

    private static MarkStore storeOf(Counter counter) {
        return counter.supply().queue().store();
    }

    /**
     * A counter that does not start is dropped, so that it can be built again with other settings.
     *
     * @param patient whether to wait the whole time for a store that is down. The first builds always do, because an
     *     application may start before its store. A later one is likely to hold up a request.
     */
    public IdCounter awaitStart(Counter counter, long timeoutMillis, boolean patient) {
        counter.awaitStart(timeoutMillis, !patient && anyBuildEnded);
        synchronized (this) {
            anyBuildEnded = true;
            builders.computeIfPresent(counter, (same, count) -> count == 1 ? null : count - 1);
            if (counter.hasStarted()) {
                return handleOf(counter);
            }
            RuntimeException failure = counter.supply().obstacle() instanceof IllegalArgumentException setting
                    ? setting
                    : counter.refusal();
            // Another thread may still wait for the same counter, and would be left with one that nobody stocks.
            if (!builders.containsKey(counter)) {
                forget(counter);
            }
            throw failure;
        }
    }

    /** The counter's supply, which is a new one if the last was stopped for a checkpoint that is over. */
    BlockSupply renew(Counter counter) {
        if (counter.supply().isStopped()) {
            synchronized (this) {
                BlockSupply last = counter.supply();
                if (last.isStopped() && !closed && !suspended) {
                    counter.goOnWith(supply(last.settings(), last.format(), storeOf(counter)));
                }
            }
        }
        return counter.supply();
    }

    private BlockSupply supply(CounterSettings settings, TextFormat format, MarkStore store) {
        StoreQueue queue = queues.get(store);
        if (queue == null) {
            queue = new StoreQueue(store, settings, platform, this::forgetUnheld);
            queues.put(store, queue);
            if (store.isForgetful()) {
                settings.log()
                        .warn(Messages.of(
                                "Counters are kept in " + queue.storeName()
                                        + ", which can forget. Their numbers then repeat.",
                                "Keep them in a durable store, or make this one persist every write."));
            }
        }
        BlockSupply supply = new BlockSupply(
                settings, format, queue, platform, store instanceof ShortLived ? first -> {} : this::warnOfFirstStart);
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
        WeakHandle known = handles.get(counter);
        Counter.Handle handle = known == null ? null : known.get();
        if (handle == null) {
            handle = new Counter.Handle(counter);
            handles.put(counter, new WeakHandle(handle, collected));
            unheld.remove(counter);
        }
        return handle;
    }

    private synchronized void forgetUnheld() {
        long now = platform.uptimeMillis();
        while (collected.poll() instanceof WeakHandle gone) {
            if (handles.remove(gone.counter, gone)) {
                unheld.put(gone.counter, now);
            }
        }
        for (Iterator<Map.Entry<Counter, Long>> oldest = unheld.entrySet().iterator(); oldest.hasNext(); ) {
            Map.Entry<Counter, Long> entry = oldest.next();
            if (now - entry.getValue() < KEEP_MILLIS || builders.containsKey(entry.getKey())) {
                return;
            }
            oldest.remove();
            forget(entry.getKey());
        }
    }

    private void forget(Counter counter) {
        BlockSupply supply = counter.supply();
        StoreQueue queue = supply.queue();
        counters.remove(supply.settings().name(), counter);
        queue.retire(supply);
        if (queue.isEmpty() && queues.remove(queue.store(), queue)) {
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
        synchronized (this) {
            closed = true;
        }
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

        private final Counter counter;

        WeakHandle(Counter.Handle handle, ReferenceQueue<Counter.Handle> collected) {
            super(handle, collected);
            counter = handle.counter();
        }
    }
}
