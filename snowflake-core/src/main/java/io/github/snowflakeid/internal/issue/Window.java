package io.github.snowflakeid.internal.issue;

/** A node number and the ticks, both ends included, that a store has reserved for one generator alone. */
public record Window(int node, long firstTick, long lastTick) {

    /** Holds no tick, and matches no ID's node. */
    public static final Window NONE = new Window(-1, 0, -1);

    /** The whole ticks above one mark and up to another. */
    public static Window between(int node, long floor, long mark, Bits bits) {
        return new Window(node, firstTickAbove(floor, bits), bits.tickAt(mark + 1) - 1);
    }

    /** Window start: every earlier ID of this node lies at or below the mark. */
    public static long firstTickAbove(long mark, Bits bits) {
        return Math.max(0, bits.tickAt(mark) + 1);
    }
}
