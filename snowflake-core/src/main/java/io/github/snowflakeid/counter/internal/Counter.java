package io.github.snowflakeid.counter.internal;

import io.github.snowflakeid.IdGenerationException;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.counter.CounterStatus;
import io.github.snowflakeid.counter.IdCounter;
import io.github.snowflakeid.counter.IdCounters.Reset;
import io.github.snowflakeid.counter.internal.TextFormat.Day;
import io.github.snowflakeid.internal.run.Platform;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The callers' side of a counter. A call takes its number and its date from one view, so the two always belong together. */
public final class Counter implements IdCounter {

    /** How long a call waits while the store is failing, while no block arrives, and in all. */
    private static final long FAILING_MILLIS = 1_000;

    private static final long SILENT_MILLIS = 5_000;
    private static final long STARVATION_MILLIS = 30_000;

    private record View(Day day, @Nullable Blocks blocks) {}

    final CounterSettings settings;
    final BlockSupply supply;
    final TextFormat format;

    /** How many builds have asked for it and not given up. The job's lock guards it. */
    int builders;

    volatile boolean built;

    private final Platform platform;
    private final Runnable wake;
    private final boolean resets;
    private final boolean dated;
    private final AtomicLong refusals = new AtomicLong();
    private volatile View view;
    private volatile boolean closed;

    Counter(CounterSettings settings, MarkStore store, Platform platform, Runnable wake) {
        this.settings = settings;
        this.platform = platform;
        this.wake = wake;
        format = new TextFormat(settings);
        supply = new BlockSupply(settings, store, platform, wake);
        resets = settings.reset() != Reset.NEVER;
        dated = format.hasDate();
        view = new View(format.dayAt(settings.clock().millis()), null);
    }

    public boolean resets() {
        return resets;
    }

    @Override
    public long next() {
        long number = take(view(resets));
        return number != Blocks.NONE ? number : await((day, late) -> late);
    }

    @Override
    public String nextText() {
        View present = view(dated);
        long number = take(present);
        return number != Blocks.NONE ? format.text(present.day(), number) : await(format::text);
    }

    private static long take(View view) {
        Blocks blocks = view.blocks();
        return blocks == null ? Blocks.NONE : blocks.take();
    }

    private View view(boolean readsClock) {
        View known = view;
        Day day = known.day();
        if (readsClock) {
            long now = settings.clock().millis();
            day = now >= day.from() && now < day.until() ? day : format.dayAt(now);
        }
        Blocks blocks = known.blocks();
        if (blocks != null && !blocks.isStopped() && day.from() == known.day().from()) {
            return known;
        }
        View fresh = new View(day, supply.blocksOf(day.period()));
        view = fresh;
        return fresh;
    }

    private <T> T await(BiFunction<Day, Long, T> result) {
        long start = platform.uptimeMillis();
        long lastBlockAt = start;
        long reserved = 0;
        while (true) {
            View present = view(dated);
            long number = take(present);
            if (number != Blocks.NONE) {
                return result.apply(present.day(), number);
            }
            long uptime = platform.uptimeMillis();
            Blocks blocks = present.blocks();
            if (blocks != null && blocks.reserved() != reserved) {
                reserved = blocks.reserved();
                lastBlockAt = uptime;
            }
            long limit = supply.failure != null ? FAILING_MILLIS : SILENT_MILLIS;
            if (closed || uptime - lastBlockAt >= limit || uptime - start >= STARVATION_MILLIS) {
                refusals.incrementAndGet();
                throw refusal();
            }
            wake.run();
            platform.park(Math.min(20_000_000, 200_000 + (uptime - lastBlockAt) * 250_000));
        }
    }

    IdGenerationException refusal() {
        RuntimeException failure = supply.failure;
        if (closed) {
            return new IdGenerationException(
                    settings.title() + " is closed.", "Use it only before its IdCounters closes.", null);
        }
        String problem = settings.title() + " has no number in hand. ";
        if (failure instanceof IdGenerationException known && known.fix().isPresent()) {
            return new IdGenerationException(
                    problem + known.problem(), known.fix().get(), failure);
        }
        return failure != null
                ? new IdGenerationException(problem + failure.getMessage(), failure)
                : new IdGenerationException(problem + "Its store gave none in time.", "Check the store.", null);
    }

    void close() {
        closed = true;
        supply.retireAll();
    }

    CounterStatus status() {
        Blocks blocks = supply.blocksOf(supply.periodAt(settings.clock().millis()));
        long inHand = blocks == null ? 0 : blocks.inHand();
        Optional<String> failure = Optional.ofNullable(supply.failure).map(Throwable::getMessage);
        boolean refuses = closed || (inHand == 0 && failure.isPresent());
        return new CounterReading(
                supply.issued(),
                inHand,
                refusals.get(),
                supply.failures.get(),
                supply.losses.get(),
                failure,
                Optional.ofNullable(refuses ? refusal().getMessage() : null));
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
