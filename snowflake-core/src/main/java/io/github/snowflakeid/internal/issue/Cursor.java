package io.github.snowflakeid.internal.issue;

/** The last ID issued, which is all the state that uniqueness and order depend on. */
public final class Cursor extends PaddedLong {

    // Both are negative and have a used-up sequence, so no call continues from them.
    static final long UNUSED = ~(1L << 62);
    static final long STOPPED = -1;

    private final Bits bits;

    public Cursor(Bits bits) {
        super(UNUSED);
        this.bits = bits;
    }

    /** The tick of the last ID, or -1 before the first and after the generator has stopped. */
    public long lastTick() {
        return bits.tickOf(get());
    }
}
