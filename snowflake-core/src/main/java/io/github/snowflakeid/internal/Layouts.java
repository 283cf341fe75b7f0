package io.github.snowflakeid.internal;

import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.IdParts;

/** What several packages work out from a layout. */
public final class Layouts {

    private Layouts() {}

    /** Splits 10 worker bits 5+5, and leaves any other layout as it is. */
    public static IdLayout withDatacenter(IdLayout layout) {
        return layout.datacenterBits() == 0 && layout.workerBits() == 10
                ? layout.toBuilder().datacenterBits(5).workerBits(5).build()
                : layout;
    }

    /** Stored format: the start of the comment on PostgreSQL's sequence. It is equal for layouts that can share a table. */
    public static String sqlSignature(IdLayout layout) {
        return "snowflake-sql/1 epoch=" + layout.epoch().toEpochMilli() + " tick="
                + layout.tick().toMillis() + " bits=" + layout.timestampBits() + "+"
                + (layout.datacenterBits() + layout.workerBits()) + "+" + layout.sequenceBits() + "<<"
                + sequenceShift(layout);
    }

    public static int sequenceShift(IdLayout layout) {
        return Long.numberOfTrailingZeros(layout.encode(new IdParts(layout.epoch(), 0, 0, 1)));
    }
}
