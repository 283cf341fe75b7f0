package io.github.snowflakeid.counter.internal;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The blocks that one instance holds for one period, as a chain in rising order. Any thread takes numbers, and only the
 * background thread adds blocks. Callers leave a block only once it is used up, so numbers rise.
 */
final class Blocks {

    static final long NONE = -1;

    private final Runnable wake;
    private final AtomicReference<Block> head = new AtomicReference<>(new Block(0, 0, 0));
    private volatile Block tail = Objects.requireNonNull(head.get());

    /** Null until the blocks are stopped. */
    private volatile @Nullable Unused unused;

    Blocks(Runnable wake) {
        this.wake = wake;
    }

    /** The next number, or {@link #NONE} if there is none in hand. */
    long take() {
        Block block = Objects.requireNonNull(head.get());
        while (true) {
            long offset = block.taken.getAndIncrement();
            if (offset < block.size) {
                // The background thread hears of the first use after a rest, and of the middle of each block.
                if (offset >= block.wakeAt) {
                    block.wakeAt = offset < block.size / 2 ? block.size / 2 : Long.MAX_VALUE;
                    wake.run();
                }
                return block.first + offset;
            }
            Block next = block.next;
            if (next == null) {
                return NONE;
            }
            head.compareAndSet(block, next);
            block = next;
        }
    }

    /** Only for numbers whose reservation the store has acknowledged. After a stop, they are merely given back too. */
    synchronized void add(long first, long size) {
        Unused found = unused;
        if (found != null) {
            unused = new Unused(found.issued(), first == found.end() ? found.from() : first, first + size);
            return;
        }
        Block last = tail;
        Block added = new Block(first, size, last.earlier + last.size);
        tail = added;
        last.next = added;
    }

    /** Has the next use wake the background thread. */
    void rest() {
        Objects.requireNonNull(head.get()).wakeAt = 0;
    }

    long issued() {
        Unused found = unused;
        Block block = Objects.requireNonNull(head.get());
        return found != null ? found.issued() : block.earlier + Math.min(block.size, block.taken.get());
    }

    long inHand() {
        long issued = issued();
        Block last = tail;
        return unused != null ? 0 : last.earlier + last.size - issued;
    }

    /** What stopping found: how many numbers were issued, and the unbroken run at the top of those that were not. */
    record Unused(long issued, long from, long end) {}

    /** After this, no number is issued. It may be called again, from any thread. */
    synchronized Unused stop() {
        Unused found = unused;
        if (found != null) {
            return found;
        }
        long count = 0;
        long from = 0;
        long end = NONE;
        for (Block block = head.get(); block != null; block = block.next) {
            long used = Math.min(block.size, block.taken.getAndSet(block.size));
            count += block.size - used;
            // A gap between two blocks is another instance's.
            if (used > 0 || block.first != end) {
                from = block.first + used;
            }
            end = block.first + block.size;
        }
        found = new Unused(tail.earlier + tail.size - count, from, end);
        unused = found;
        return found;
    }

    private static final class Block {
        final long first;
        final long size;

        /** How many numbers the blocks before this one hold. */
        final long earlier;

        final AtomicLong taken = new AtomicLong();
        volatile long wakeAt;
        volatile @Nullable Block next;

        Block(long first, long size, long earlier) {
            this.first = first;
            this.size = size;
            this.earlier = earlier;
        }
    }
}
