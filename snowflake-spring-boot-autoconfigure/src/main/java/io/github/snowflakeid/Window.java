package io.github.snowflakeid;

/** A node number and the ticks, both ends included, that a store has reserved for one generator alone. */
record Window(int node, long firstTick, long lastTick) {

    /** Holds no tick, and matches no ID's node. */
    static final Window NONE = new Window(-1, 0, -1);

    /** The whole ticks above one mark and up to another. */
    static Window between(int node, long floor, long mark, IdLayout layout) {
        return new Window(node, firstTickAbove(floor, layout), layout.tickAt(mark + 1) - 1);
    }

    /** Window start: every earlier ID of this node lies at or below the mark. */
    static long firstTickAbove(long mark, IdLayout layout) {
        return Math.max(0, layout.tickAt(mark) + 1);
    }
}
