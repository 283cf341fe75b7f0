package io.github.snowflakeid.counter.internal;

import io.github.snowflakeid.IdGenerationException;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.internal.Formats;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.internal.run.Platform;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/*
 * One period's entry in the store, as the background thread sees it. Stored format: snowflake-counter/1 next=<number>
 * token=<32 hex digits>.
 *
 * Invariant: the stored number is above every number that anyone has issued or may still issue.
 *
 * - Every write is conditional on the text last read, and has a new token. So no text is stored twice, and a give-back
 *   that a client sends again cannot free a block that someone else has reserved since.
 * - A block is used only if the store acknowledged its write. One that threw and landed is a gap.
 * - Only a give-back lowers the number: after issuing has stopped, and only over our own last write.
 */
final class Reserver {

    private static final String NAME = "snowflake-counter/";
    private static final Pattern ENTRY = Pattern.compile(NAME + "1 next=([0-9]{1,19}) token=[0-9a-f]{32}");

    /** After a loss, other instances may hold higher blocks than ours, and get this long to write them back. */
    static final long GRACE_MILLIS = 10_000;

    final Blocks blocks;

    private final CounterSettings settings;
    private final MarkStore store;
    private final Platform platform;
    private final String period;
    private final Runnable countLoss;

    private @Nullable String ourLastWrite;
    private long ourEnd;
    private boolean mending;
    private long graceEnds = Long.MIN_VALUE;

    Reserver(
            CounterSettings settings,
            MarkStore store,
            Platform platform,
            String period,
            Runnable wake,
            Runnable countLoss) {
        this.settings = settings;
        this.store = store;
        this.platform = platform;
        this.period = period;
        this.countLoss = countLoss;
        blocks = new Blocks(wake);
    }

    /** Checks the entry, and reserves this many numbers, which may be none. False if another instance wrote first. */
    boolean reserve(long wanted) {
        String text = store.read(settings.storeNamespace(), period);
        long stored = parse(text);
        if (stored < ourEnd) {
            return mend(text, stored);
        }
        mending = false;
        if (wanted == 0) {
            return true;
        }
        if (platform.uptimeMillis() < graceEnds) {
            throw new IdGenerationException(
                    settings.title() + " reserves nothing for " + GRACE_MILLIS + " ms, because its store lost writes.",
                    "Wait for that to pass, and find out why the store forgot.",
                    null);
        }
        long first = Math.max(stored, settings.start());
        long size = Math.min(wanted, Long.MAX_VALUE - first);
        if (size == 0) {
            throw new IdGenerationException(
                    settings.title() + " has reached the largest long.", "Use a counter with another name.", null);
        }
        String raised = format(first + size);
        if (!store.compareAndSet(settings.storeNamespace(), period, text, raised)) {
            return false;
        }
        ourLastWrite = raised;
        ourEnd = first + size;
        blocks.add(first, size);
        return true;
    }

    /** A give-back never goes below the end of someone else's block, so a lower number means that writes were lost. */
    private boolean mend(@Nullable String text, long stored) {
        if (!mending) {
            mending = true;
            countLoss.run();
            settings.log()
                    .error(Messages.of(
                            settings.title() + " went back from " + ourEnd + " to " + stored + " in "
                                    + store.description() + ", and is being raised again. Numbers that other instances"
                                    + " took since may repeat.",
                            "Raise snowflake." + settings.key("start") + " above every number in use, and find out why"
                                    + " the store forgot."));
        }
        graceEnds = platform.uptimeMillis() + GRACE_MILLIS;
        // Others may hold blocks above ours that the store no longer shows, so nothing is given back over this write.
        ourLastWrite = null;
        return store.compareAndSet(settings.storeNamespace(), period, text, format(ourEnd));
    }

    /** Issuing must have stopped. */
    void giveBack(Blocks.Unused unused) {
        if (ourLastWrite != null && unused.from() < ourEnd) {
            store.compareAndSet(settings.storeNamespace(), period, ourLastWrite, format(unused.from()));
        }
    }

    private long parse(@Nullable String text) {
        if (text == null) {
            return 0;
        }
        String where = "The entry " + period + " of " + settings.storeNamespace();
        Matcher entry = ENTRY.matcher(text);
        long next = entry.matches() ? Long.parseUnsignedLong(entry.group(1)) : -1;
        if (next >= 0) {
            return next;
        }
        throw Formats.isNewer(text, NAME)
                ? Formats.newer(where, text)
                : new SettingException(
                        where + " holds " + Messages.quote(text) + ", which is no counter.",
                        "Raise snowflake." + settings.key("start") + " above every number in use, then delete it.");
    }

    private static String format(long next) {
        return NAME + "1 next=" + next + " token=" + Formats.newToken();
    }
}
