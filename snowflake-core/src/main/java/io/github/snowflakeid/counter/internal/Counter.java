package io.github.snowflakeid.counter.internal;

import io.github.snowflakeid.IdGenerationException;
import io.github.snowflakeid.counter.CounterStatus;
import io.github.snowflakeid.counter.IdCounter;
import io.github.snowflakeid.counter.IdCounters.Reset;
import io.github.snowflakeid.internal.numbering.KeyGuard;
import io.github.snowflakeid.internal.numbering.Periods;
import io.github.snowflakeid.internal.numbering.TextFormat;
import io.github.snowflakeid.internal.numbering.TextFormat.Day;
import io.github.snowflakeid.internal.run.Platform;
import java.time.InstantSource;
import java.time.LocalDate;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The callers' side of a counter. A call takes its number and its date from one view, so the two always belong together. */
public final class Counter {

    /** How long a call waits while the store is failing, while it gives no block to anyone, and in all. */
    private static final long FAILING_MILLIS = 1_000;

    private static final long SILENT_MILLIS = 5_000;
    private static final long STARVATION_MILLIS = 30_000;

    /** What the application holds. Once it lets go of that, the registry may forget the counter. */
    record Handle(Counter counter) implements IdCounter {

        @Override
        public long next() {
            return counter.next();
        }

        @Override
        public String nextText() {
            return counter.nextText();
        }
    }

    private record View(TextFormat format, Day day, Blocks blocks) {}

    private final CounterRegistry registry;
    private final Platform platform;
    private final long acquireMillis;
    private final boolean hasOwnStore;
    private final InstantSource clock;
    private final boolean resets;
    private final boolean dated;
    private final AtomicLong refusals = new AtomicLong();

    /** Any caller may replace it. A stale one does no harm, because its blocks are empty or its day is over. */
    private volatile @Nullable View view;

    // This object's lock guards changes to these, and to the three totals.
    private volatile BlockSupply supply;
    private volatile boolean startedBefore;

    // What earlier supplies counted, less what the present one's queue had counted before it came.
    private long issuedBefore;
    private long failuresBefore;
    private long lossesBefore;

    Counter(CounterRegistry registry, Platform platform, BlockSupply supply, long acquireMillis, boolean hasOwnStore) {
        this.registry = registry;
        this.platform = platform;
        this.supply = supply;
        this.acquireMillis = acquireMillis;
        this.hasOwnStore = hasOwnStore;
        clock = supply.settings().clock();
        resets = supply.settings().reset() != Reset.NEVER;
        dated = supply.format().hasDate();
        failuresBefore = -supply.queue().failures();
        lossesBefore = -supply.queue().losses();
    }

    BlockSupply supply() {
        return supply;
    }

    boolean hasOwnStore() {
        return hasOwnStore;
    }

    /** Whether this supply or an earlier one has started. */
    boolean hasStarted() {
        return supply.hasStarted() || startedBefore;
    }

    /** Whether this is one of the library's counters, and begins again in each period. */
    public static boolean resets(@Nullable Object counter) {
        return counter instanceof Handle ours && ours.counter.resets;
    }

    long next() {
        if (resets) {
            KeyGuard.refuseIfAskedForKey();
        }
        View known = view(resets);
        long number = known == null ? Blocks.NONE : known.blocks().take();
        return number != Blocks.NONE ? number : await((fresh, late) -> late);
    }

    String nextText() {
        View known = view(dated);
        long number = known == null ? Blocks.NONE : known.blocks().take();
        return known != null && number != Blocks.NONE ? text(known, number) : await(Counter::text);
    }

    private static String text(View view, long number) {
        return view.format().text(view.day(), number);
    }

    /** Null if the last view's day is over. */
    private @Nullable View view(boolean readsClock) {
        View known = view;
        if (known == null || !readsClock) {
            return known;
        }
        long now = clock.millis();
        return now >= known.day().from() && now < known.day().until() ? known : null;
    }

    private <T> T await(BiFunction<View, Long, T> result) {
        long start = platform.uptimeMillis();
        Silence silence = new Silence(start);
        while (true) {
            BlockSupply present = supply.isStopped() ? registry.renew(this) : supply;
            Periods periods = present.settings().periods();
            LocalDate date = periods.dateAt(clock.millis());
            Blocks blocks = present.blocksOf(periods.of(date));
            long number = blocks == null ? Blocks.NONE : blocks.take();
            if (blocks != null && number != Blocks.NONE) {
                View fresh = new View(present.format(), present.format().on(date), blocks);
                view = fresh;
                return result.apply(fresh, number);
            }
            long uptime = platform.uptimeMillis();
            StoreQueue queue = present.queue();
            boolean silent = silence.isTooLong(queue.progress(), uptime);
            // The first callers after a restore wait as long as the first build does.
            RuntimeException obstacle = present.obstacle();
            boolean starting =
                    (present.isStopped() || (queue.progress() == 0 && uptime - present.madeAt() < acquireMillis))
                            && !(obstacle instanceof IllegalArgumentException);
            long limit = starting ? acquireMillis : obstacle != null ? FAILING_MILLIS : STARVATION_MILLIS;
            boolean tooLong = uptime - start >= limit || (!starting && silent);
            if (registry.isClosed() || tooLong) {
                throw refuse(present);
            }
            queue.hurry(present);
            platform.park(Math.min(20_000_000, 200_000 + (uptime - start) * 250_000));
        }
    }

    /**
     * Waits until the counter has started or never will, or the time is up. A build that minds outages gives up as early as
     * a call does if the store fails or has fallen silent. It still waits through the pause after a loss.
     */
    void awaitStart(long timeoutMillis, boolean mindsOutages) {
        long start = platform.uptimeMillis();
        Silence silence = new Silence(start);
        platform.await(
                () -> {
                    if (hasStarted() || registry.isClosed()) {
                        return true;
                    }
                    BlockSupply present = registry.renew(this);
                    StoreQueue queue = present.queue();
                    long uptime = platform.uptimeMillis();
                    // A pause may begin or end while the obstacle is read, and must not be taken for an outage.
                    boolean paused = queue.isPaused();
                    RuntimeException obstacle = present.obstacle();
                    if (paused || queue.isPaused()) {
                        silence.restart(uptime);
                        return false;
                    }
                    boolean silent = silence.isTooLong(queue.progress(), uptime) && queue.progress() > 0;
                    boolean failing = obstacle != null && uptime - start >= SILENT_MILLIS;
                    return obstacle instanceof IllegalArgumentException || (mindsOutages && (silent || failing));
                },
                timeoutMillis);
    }

    /** A store that hangs reports no failure, so the caller records one, which the next good step clears. */
    private IdGenerationException refuse(BlockSupply present) {
        refusals.incrementAndGet();
        if (present.obstacle() == null) {
            present.report(silence());
            present.queue().hurry(present);
        }
        return refusal();
    }

    private IdGenerationException silence() {
        return new IdGenerationException(
                "None came in time from " + supply.queue().storeName() + ".",
                "Check the store. If it shares a connection pool that callers can fill, give it its own with @SnowflakeDataSource.",
                null);
    }

    IdGenerationException refusal() {
        String title = supply.settings().title();
        if (registry.isClosed()) {
            return new IdGenerationException(title + " is closed.", "Use it only before its IdCounters closes.", null);
        }
        if (supply.isStopped()) {
            return new IdGenerationException(
                    title + " gave up its numbers for a checkpoint of this JVM.",
                    "Take no number while a checkpoint is made.",
                    null);
        }
        RuntimeException failure = Objects.requireNonNullElseGet(supply.obstacle(), this::silence);
        String problem = title + " has no number in hand. ";
        return failure instanceof IdGenerationException known && known.fix().isPresent()
                ? new IdGenerationException(
                        problem + known.problem(), known.fix().get(), failure)
                : new IdGenerationException(problem + failure.getMessage(), failure);
    }

    /** The present supply must have stopped. */
    synchronized void goOnWith(BlockSupply next) {
        BlockSupply last = supply;
        issuedBefore += last.issued();
        failuresBefore +=
                last.failures() + last.queue().failures() - next.queue().failures();
        lossesBefore += last.queue().losses() - next.queue().losses();
        startedBefore |= last.hasStarted();
        supply = next;
    }

    synchronized CounterStatus status() {
        BlockSupply present = supply;
        Blocks blocks = present.blocksOf(present.settings().periods().at(clock.millis()));
        long inHand = blocks == null ? 0 : blocks.inHand();
        Optional<String> failure = Optional.ofNullable(present.isStopped() ? null : present.obstacle())
                .map(Throwable::getMessage);
        boolean refuses = registry.isClosed() || (inHand == 0 && failure.isPresent());
        return new CounterReading(
                issuedBefore + present.issued(),
                inHand,
                refusals.get(),
                failuresBefore + present.failures() + present.queue().failures(),
                lossesBefore + present.queue().losses(),
                failure,
                Optional.ofNullable(refuses ? refusal().getMessage() : null));
    }

    /** Times, for one waiting thread, how long the store has given no block to anyone. */
    private static final class Silence {

        private long progress;
        private long since;

        Silence(long uptime) {
            since = uptime;
        }

        void restart(long uptime) {
            since = uptime;
        }

        boolean isTooLong(long latestProgress, long uptime) {
            if (latestProgress != progress) {
                progress = latestProgress;
                restart(uptime);
            }
            return uptime - since >= SILENT_MILLIS;
        }
    }

    private record CounterReading(
            long issued,
            long inHand,
            long refusals,
            long storeFailures,
            long storeLosses,
            Optional<String> storeFailure,
            Optional<String> refusal)
            implements CounterStatus {}
}
