package io.github.snowflakeid.counter.internal;

import io.github.snowflakeid.IdGenerationException;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.internal.Chance;
import io.github.snowflakeid.internal.Formats;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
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
 * - A block is used only if the store acknowledged its write, and LossWatch found no loss afterwards. Any other is a gap.
 * - Only a give-back lowers the number: after issuing has stopped, and only over our own last write.
 */
final class Reserver {

    private static final String NAME = "snowflake-counter/";
    private static final Pattern ENTRY = Pattern.compile(NAME + "1 next=([0-9]{1,19}) token=[0-9a-f]{32}");

    private final String period;
    private final Blocks blocks;
    private final CounterSettings settings;
    private final MarkStore store;
    private final String namespace;
    private @Nullable String ourLastWrite;
    private long ourEnd;
    private long writtenAt = Long.MIN_VALUE;
    private @Nullable Reserved unconfirmed;

    private record Reserved(long first, long size, String text) {}

    Reserver(CounterSettings settings, MarkStore store, String period, Runnable wake) {
        this.settings = settings;
        this.store = store;
        this.period = period;
        namespace = settings.storeNamespace();
        blocks = new Blocks(wake);
    }

    String period() {
        return period;
    }

    Blocks blocks() {
        return blocks;
    }

    /** Whether the entry was last raised at this position of the witness, or later. */
    boolean wroteSince(long position) {
        return writtenAt >= position;
    }

    /** Checks the entry, and reserves this many numbers, which may be none. False if another instance wrote first. */
    boolean reserve(long wanted, LossWatch watch) {
        String text = store.read(namespace, period);
        long stored = parse(text);
        // A give-back never goes below the end of someone else's block, so a lower number means that writes were lost.
        if (stored < ourEnd) {
            watch.found(settings.title() + " went back from " + ourEnd + " to " + stored);
            // Others may hold blocks above ours that the store no longer shows, so we give nothing back later.
            ourLastWrite = null;
            return write(watch, text, format(ourEnd));
        }
        if (wanted == 0 || watch.isPaused()) {
            return true;
        }
        long first = Math.max(stored, settings.start());
        long size = Math.min(wanted, Long.MAX_VALUE - first);
        if (size == 0) {
            throw new IdGenerationException(
                    settings.title() + " has reached the largest long.", "Use a counter with another name.", null);
        }
        String raised = format(first + size);
        if (!write(watch, text, raised)) {
            return false;
        }
        unconfirmed = new Reserved(first, size, raised);
        return true;
    }

    private boolean write(LossWatch watch, @Nullable String expected, String value) {
        writtenAt = watch.position();
        return watch.write(namespace, period, expected, value);
    }

    /** The store may have lost the block just before the witness was written, which then proves nothing about it. */
    void reread(LossWatch watch) {
        Reserved block = unconfirmed;
        if (block != null && parse(store.read(namespace, period)) < block.first() + block.size()) {
            watch.found(settings.title() + " lost a reservation that it had just made");
        }
    }

    /** Hands the block that was just reserved to the callers, or skips it. */
    void settle(boolean kept) {
        Reserved block = unconfirmed;
        unconfirmed = null;
        if (block != null && kept) {
            blocks.add(block.first(), block.size());
            ourLastWrite = block.text();
            ourEnd = block.first() + block.size();
        }
    }

    /** Stops issuing first. After a loss it raises the entry instead, since nobody else will. */
    void giveBack(LossWatch watch) {
        long from = blocks.stop().from();
        if (watch.isPaused()) {
            reserve(0, watch);
        } else if (ourLastWrite != null && from < ourEnd) {
            store.compareAndSet(namespace, period, ourLastWrite, format(from));
        }
    }

    private long parse(@Nullable String text) {
        if (text == null) {
            return 0;
        }
        String where = "The entry " + period + " of " + namespace;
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
        return NAME + "1 next=" + next + " token=" + Chance.token();
    }
}
