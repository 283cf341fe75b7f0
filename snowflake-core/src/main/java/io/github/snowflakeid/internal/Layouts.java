package io.github.snowflakeid.internal;

import io.github.snowflakeid.IdLayout;

/** The one rule by which a datacenter ID changes a layout. */
public final class Layouts {

    private Layouts() {}

    /** Splits 10 worker bits 5+5, and leaves any other layout as it is. */
    public static IdLayout withDatacenter(IdLayout layout) {
        return layout.datacenterBits() == 0 && layout.workerBits() == 10
                ? layout.toBuilder().datacenterBits(5).workerBits(5).build()
                : layout;
    }
}
