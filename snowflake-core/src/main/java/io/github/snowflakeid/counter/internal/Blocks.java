package io.github.snowflakeid.counter.internal;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The blocks that one instance holds for one period, as a chain in rising order. Any thread takes numbers, and only the
 * background thread adds blocks and stops them. Callers leave a block only once it is used up, so numbers rise.
 */
final class Blocks {

    static final long NONE = -1;

    private final Runnable wake;
    private final AtomicReference<Block> head = new AtomicReference<>(new Block(0, 0, 0));
    private volatile Block tail = Objects.requireNonNull(head.get());
    private volatile boolean stopped;

    Blocks(Runnable wake) {
        this.wake = wake;
    }

    /** The next number, or {@link #NONE} if there is none in hand. */
    long take() {
        Block block = Objects.requireNonNull(head.get());
        while (true) {
            long offset = block.taken.getAndIncrement();
            if (offset < block.size) {
                // At a high rate, the background thread's own schedule would come too late.
                if (offset == block.size / 2) {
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

    /** Only for numbers whose reservation the store has acknowledged. */
    void add(long first, long size) {
        Block last = tail;
        Block added = new Block(first, size, last.earlier + last.size);
        tail = added;
        last.next = added;
    }

    long reserved() {
        Block last = tail;
        return last.earlier + last.size;
    }

    long issued() {
        Block block = Objects.requireNonNull(head.get());
        return block.earlier + Math.min(block.size, block.taken.get());
    }

    long inHand() {
        long issued = issued();
        return reserved() - issued;
    }

    boolean isStopped() {
        return stopped;
    }

    /** What stopping found: how many numbers were never issued, and where the unbroken run of them at the top begins. */
    record Unused(long count, long from) {}

    /** After this, no number is issued. */
    Unused stop() {
        stopped = true;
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
        return new Unused(count, from);
    }

    private static final class Block {
        final long first;
        final long size;

        /** How many numbers the blocks before this one hold. */
        final long earlier;

        final AtomicLong taken = new AtomicLong();
        volatile @Nullable Block next;

        Block(long first, long size, long earlier) {
            this.first = first;
            this.size = size;
            this.earlier = earlier;
        }
    }
}
